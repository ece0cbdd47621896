import inspect
import io
import pickle
import subprocess
import sys
from collections import ChainMap
from concurrent.futures import ThreadPoolExecutor
from operator import attrgetter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import jufa
import jufa.jieba as jieba

CALLS = """cut lcut cut_for_search lcut_for_search tokenize load_userdict add_word del_word
    suggest_freq set_dictionary initialize get_FREQ setLogLevel enable_parallel disable_parallel
    Tokenizer posseg.cut posseg.lcut posseg.POSTokenizer posseg.pair analyse.extract_tags
    analyse.tfidf analyse.textrank analyse.set_stop_words analyse.set_idf_path analyse.TFIDF
    analyse.TextRank"""
TEXTS = st.lists(st.sampled_from([*" \r\n\t\u3000，a1𠀀😀\ud800", "加速度", "清华大学"])).map(
    "".join
)


@pytest.mark.parametrize("name", CALLS.split())
def test_arguments_are_named_as_in_jieba(original, name):
    def arguments(module):
        parameters = inspect.signature(attrgetter(name)(module)).parameters.values()
        return [(p.name, p.default) for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD]

    theirs = arguments(original)
    assert arguments(jieba)[: len(theirs) or None] == theirs or not theirs


@settings(deadline=None)
@given(TEXTS)
def test_pieces_join_to_give_the_text(text):
    pieces = jieba.lcut(text)
    assert "".join(pieces) == text
    assert [piece for piece in pieces if not piece.isspace()] == jufa.cut(text, coarse=True)
    assert pieces.count("\r\n") == text.count("\r\n")
    assert all(len(piece) == 1 or piece == "\r\n" for piece in pieces if piece.isspace())
    assert list(jieba.cut(text)) == pieces == [word for word, _, _ in jieba.tokenize(text)]
    assert all(text[a:b] == word for word, a, b in jieba.tokenize(text, "search"))
    assert set(text) == set("".join(jieba.lcut(text, cut_all=True)))
    assert [pair.word for pair in jieba.posseg.lcut(text)] == pieces


@pytest.mark.parametrize("text", ["清华大学", "中华人民共和国", "图书馆 \r\n有限公司", ""])
def test_search_mode_agrees_with_jieba(original, text):
    assert list(jieba.tokenize(text, "search")) == list(original.tokenize(text, "search"))
    assert jieba.lcut_for_search(text) == original.lcut_for_search(text)


def test_search_mode_keeps_the_fine_words():
    assert jieba.lcut_for_search("2031年") == ["2031", "2031年"]


@pytest.mark.parametrize("text", ["南京市长江大桥很长", "他在图书馆研究生命的起源"])
def test_full_mode_agrees_with_jieba(original, text):
    assert jieba.lcut(text, cut_all=True) == original.lcut(text, cut_all=True)


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_bytes_are_decoded(encoding):
    for kind in (bytes, bytearray):
        assert jieba.lcut(kind("我喜欢音乐", encoding)) == ["我", "喜欢", "音乐"]


def test_what_is_not_text_is_refused():
    with pytest.raises(jufa.UsageError, match="float"):
        jieba.lcut(float("nan"))
    with pytest.raises(ValueError, match="str"):
        list(jieba.tokenize(b"abc"))


def test_words_are_added_and_deleted(tokenizer):
    tokenizer.add_word("喜欢音", tag="nz")
    tokenizer.add_word("喜欢音", 70_000)
    assert tokenizer.lcut("我喜欢音乐") == ["我", "喜欢音", "乐"]
    assert (tokenizer.user_words["喜欢音"], tokenizer.get_FREQ("喜欢音")) == ("nz", 70_000)
    assert "喜欢音" not in jieba.lcut("我喜欢音乐")
    for word in ("喜欢音", "音乐", "清华大学", "iPhone"):
        tokenizer.del_word(word)
    assert tokenizer.lcut("我喜欢音乐，iPhone") == ["我", "喜欢", "音", "乐", "，", "iPhone"]
    assert tokenizer.lcut("清华大学") == ["清华", "大学"]
    assert "音乐" not in tokenizer.lcut_for_search("音乐家") + tokenizer.lcut(
        "音乐家", cut_all=True
    )
    tokenizer.add_word("音乐")
    assert tokenizer.lcut("音乐") == ["音乐"]


def test_suggest_freq_joins_a_string_and_splits_a_sequence(tokenizer, original):
    assert tokenizer.suggest_freq(("音", "乐")) == original.suggest_freq(("音", "乐"))
    assert tokenizer.suggest_freq("喜欢音乐") == original.suggest_freq("喜欢音乐")
    assert tokenizer.lcut("我喜欢音乐") == ["我", "喜欢", "音乐"]
    tokenizer.suggest_freq("喜欢音乐", True)
    assert tokenizer.lcut("我喜欢音乐") == ["我", "喜欢音乐"]
    tokenizer.suggest_freq(("喜欢", "音乐"), True)
    tokenizer.suggest_freq(["音", "乐"], True)
    assert pickle.loads(pickle.dumps(tokenizer)).lcut("我喜欢音乐") == ["我", "喜欢", "音", "乐"]


@pytest.mark.parametrize("form", ["path", "text", "bytes", "gbk", "lines"])
def test_a_user_dictionary_is_a_path_a_file_or_lines(tokenizer, tmp_path, form):
    content = "青岚茶具 3 nz\r\n\r\n喜欢音\t5\r\n图书馆 0\r\nRed Fox nz\r\n"
    (path := tmp_path / "words.txt").write_text(content, "utf-8-sig")
    tokenizer.load_userdict(
        {
            "path": path,
            "text": io.StringIO(f"\ufeff{content}"),
            "bytes": io.BytesIO(path.read_bytes()),
            "lines": set(content.splitlines()),
            "gbk": io.BytesIO(content.encode("gbk")),
        }[form]
    )
    assert dict(tokenizer.user_words) == {"青岚茶具": "nz", "喜欢音": None, "Red Fox": "nz"}
    assert "图书馆" not in tokenizer.lcut("我去图书馆")


@pytest.mark.parametrize(
    ("word", "frequency", "text"),
    [
        ("台中", None, "他在平台中找到了舞台中央"),
        ("台中", None, "我在台中学习"),
        ("美的", None, "完美的一天"),
        ("人民", 10, "中国人民银行"),
        ("北京", None, "北京大学在北京"),
        ("人", None, "人民"),
        ("好用", 300, "你最好用这个"),
        ("江大桥", 1, "南京市长江大桥"),
        ("江大桥", 20_000, "南京市长江大桥"),
        ("京都大学", None, "京都大学"),
    ],
)
def test_a_user_word_competes_as_in_jieba(tokenizer, original, word, frequency, text):
    theirs = original.Tokenizer()
    original.initialize()
    theirs.FREQ, theirs.total = ChainMap({}, original.dt.FREQ), original.dt.total
    theirs.initialized = True
    for each in (tokenizer, theirs):
        each.add_word(word, frequency)
    expected = [span for span in theirs.tokenize(text) if span[0] == word]
    for each in (tokenizer, pickle.loads(pickle.dumps(tokenizer))):
        assert [span for span in each.tokenize(text) if span[0] == word] == expected


def test_a_user_word_never_loses_to_its_parts_or_to_a_phrase(tokenizer):
    tokenizer.load_userdict(["我们的 1", "京都大学 1"])
    assert tokenizer.lcut("我们的日本京都大学") == ["我们的", "日本", "京都大学"]


def test_a_deleted_word_is_no_rival(tokenizer):
    tokenizer.add_word("台中")
    assert "台中" not in tokenizer.lcut("平台中") + tokenizer.lcut("舞臺中")
    tokenizer.del_word("平台")
    assert tokenizer.lcut("平台中") == ["平", "台中"]
    tokenizer.add_word("平台")
    assert tokenizer.lcut("平台中") == ["平台", "中"]


@settings(deadline=None)
@given(TEXTS, st.lists(st.tuples(TEXTS, st.none() | st.integers(0, 10**20)), max_size=4))
def test_any_user_words_leave_the_text_whole(text, words):
    tokenizer = jieba.Tokenizer()
    for word, frequency in words:
        tokenizer.add_word(word[:4], frequency)
    assert "".join(tokenizer.lcut(text)) == text
    assert all(text[a:b] == word for word, a, b in tokenizer.tokenize(text, "search"))


def test_words_are_added_while_other_threads_cut(tokenizer):
    text = "他在平台中买了青岚茶具。" * 50
    with ThreadPoolExecutor(3) as pool:
        cuts = pool.map(tokenizer.lcut, [text] * 300)
        for number in range(1000):
            tokenizer.add_word("青岚茶具", number + 1)
    assert all("".join(words) == text for words in cuts)
    assert tokenizer.lcut(text).count("青岚茶具") == 50


@pytest.mark.parametrize("frequency", ["nz", -1, float("nan"), [3]])
def test_a_bad_frequency_is_refused(tokenizer, frequency):
    with pytest.raises(jufa.UsageError, match="frequency"):
        tokenizer.add_word("青岚", frequency)


def test_a_main_dictionary_replaces_the_joins(tokenizer, tmp_path):
    (path := tmp_path / "main.txt").write_text("喜欢音乐 5 l\n", "utf-8")
    tokenizer.add_word("我喜")
    with pytest.raises(jufa.DataError, match="missing"):
        tokenizer.set_dictionary(tmp_path / "missing.txt")
    assert "我喜" in tokenizer.user_words
    tokenizer.set_dictionary(path)
    for each in (tokenizer, jieba.Tokenizer(path)):
        assert each.lcut("我喜欢音乐，清华大学") == ["我", "喜欢音乐", "，", "清华", "大学"]


def test_jiebas_own_dictionary_changes_nothing(corpora):
    lines = (corpora / "raw/dialogue.txt").read_text("utf-8")[:20_000]
    assert jieba.Tokenizer(corpora / "lexicons/jieba/dict.txt").lcut(lines) == jieba.lcut(lines)


def test_the_vocabulary_is_read_only_for_coarse_words():
    program = """import jufa, jufa.jieba.analyse; jufa.cut('今天')
assert jufa.models.vocabulary.default_vocabulary.cache_info().misses == 0"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_search_mode_follows_edits_made_after_a_search():
    tokenizer = jieba.Tokenizer()
    tokenizer.add_word("魑魅科技园")
    assert "魅科" not in tokenizer.lcut_for_search("魑魅科技园")
    tokenizer.add_word("魅科")
    assert "魅科" in tokenizer.lcut_for_search("魑魅科技园")
    tokenizer.del_word("魅科")
    assert "魅科" not in tokenizer.lcut_for_search("魑魅科技园")
