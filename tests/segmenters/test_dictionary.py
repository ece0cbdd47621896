import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import jufa
from jufa.formats.word_lists import Entry, WordList, read_word_list


def spans(nlp, text):
    return {(token.start, token.end) for token in nlp.analyse(text, ())}


@settings(deadline=None)
@given(st.lists(st.text("研究生命", min_size=1, max_size=4)), st.text("研究生命的", max_size=16))
def test_longest_entries_win_then_leftmost(words, text):
    taken, expected = set(), set()
    for size in range(4, 0, -1):
        for start in range(len(text) - size + 1):
            if text[start : start + size] in words and taken.isdisjoint(range(start, start + size)):
                taken.update(range(start, start + size))
                expected.add((start, start + size))
    assert expected <= spans(jufa.load(user_words=words), text)


@pytest.mark.parametrize("word", ["Red Fox 2", "C++", "[笑]", "a  b", "🚀计划", "3.0版", "·"])
def test_any_string_can_be_a_word(word):
    assert jufa.load(user_words=[word]).cut(f"我们喜欢{word}。") == ["我们", "喜欢", word, "。"]


@pytest.mark.parametrize(
    ("word", "whole"), [("cat", "category"), ("10", "2010"), ("14", "3.14"), ("e", "e\u0301")]
)
def test_never_matches_inside_a_unit(word, whole):
    assert whole in jufa.load(user_words=[word]).cut(f"“{whole}”")


@pytest.mark.parametrize(("word", "longer"), [("km", "10km"), ("mail", "e-mail")])
def test_matches_beside_a_number_or_hyphen_unless_the_longer_form_is_listed(word, longer):
    assert word in jufa.load(user_words=[word]).cut(longer)
    assert jufa.load(user_words=[word, longer]).cut(longer) == [longer]


def test_the_neighbours_are_decoded_around_the_entry():
    assert jufa.load(user_words=["结合成"]).cut("原子结合成分子") == ["原子", "结合成", "分子"]


def test_each_pipeline_has_its_own_editable_words():
    text, nlp = "我们今天很高兴", jufa.load()
    nlp.user_words.add("今天很")
    assert "今天很" in nlp.cut(text)
    assert "今天很" not in jufa.cut(text) + jufa.load().cut(text)
    nlp.user_words.remove("今天很")
    assert nlp.cut(text) == jufa.cut(text)


def test_a_tag_goes_to_upos_or_else_xpos():
    nlp = jufa.load(user_words=[("云杉", "VERB"), ("青岚", "brand")])
    assert ("云杉", "VERB") in nlp.tag("云杉和青岚")
    token = nlp.parse("云杉和青岚").sentences[0][2]
    assert token.xpos == "brand"
    assert token.upos in {"NOUN", "PROPN"}


@pytest.mark.parametrize("words", [[""], [" "], [3], [("词", "two tags")]])
def test_bad_entries_are_refused(words):
    with pytest.raises(jufa.UsageError):
        jufa.load(user_words=words)


def test_words_can_be_added_while_another_thread_cuts():
    nlp, text = jufa.load(user_words=["今天很"]), "我们今天很高兴。" * 100
    expected = nlp.cut(text)
    editor = threading.Thread(
        target=nlp.user_words.update, args=[(f"{n}号" for n in range(50_000))]
    )
    editor.start()
    while editor.is_alive():
        assert nlp.cut(text) == expected
    assert len(nlp.user_words) == 50_001


@pytest.mark.parametrize(
    ("line", "entry"),
    [
        ("云杉", Entry("云杉")),
        ("云杉 15", Entry("云杉", 15)),
        ("云杉　PROPN", Entry("云杉", None, "PROPN")),
        ("云杉 15 nz", Entry("云杉", 15, "nz")),
        ("云杉 \t 15", Entry("云杉", 15)),
        ("Red Fox\t7\tbrand", Entry("Red Fox", 7, "brand")),
        ("Red Fox PROPN", Entry("Red Fox", None, "PROPN")),
        ("machine learning", Entry("machine learning")),
        ("Model 3", Entry("Model 3")),
        ("Phone 15 Pro", Entry("Phone 15 Pro")),
        ("青岚 SU7", Entry("青岚 SU7")),
        ("云杉 1.5", Entry("云杉", 2)),
        ("青岚 Mate", Entry("青岚 Mate")),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_word_list_lines(tmp_path, line, entry, encoding):
    (path := tmp_path / "词.txt").write_bytes(f"\r\n{line}  \r\n".encode(encoding))
    assert list(read_word_list(path)) == [entry]
    assert dict(jufa.load(user_words=path).user_words) == {entry.word: entry.tag}


def test_a_file_of_frequencies_has_them_after_latin_words_too(tmp_path):
    (path := tmp_path / "words.txt").write_text("云杉木材 15\n卡拉OK 3\n", "utf-8")
    assert list(read_word_list(path))[1] == Entry("卡拉OK", 3)


def test_the_jieba_dictionary_loads_whole(corpora):
    nlp = jufa.load(user_words=corpora / "lexicons/jieba/dict.txt")
    assert len(nlp.user_words) == 349_045
    assert nlp.cut("中华人民共和国") == ["中华人民共和国"]


FIELDS = st.sampled_from(["云杉", "Fox", "3", "0", "nz", "云 3", "卡拉OK", " ", " ", "\u3000"])


@settings(max_examples=30, deadline=None)
@given(st.lists(st.lists(FIELDS, max_size=5).map("".join), max_size=8), st.booleans())
def test_a_list_reads_as_its_lines_do_alone(lines, counted):
    opening = ("云杉 3\n" if counted else "云杉\n") * 1000
    alone = [e for line in lines for e in WordList.parse(f"{opening}{line}", "").entries()]
    together = list(WordList.parse(opening + "\n".join(lines), "").entries())
    assert [e for e in together if e.word != "云杉"] == [e for e in alone if e.word != "云杉"]


def test_a_later_line_overrules_an_earlier_one(tmp_path):
    (path := tmp_path / "words.txt").write_text(
        "云杉 0\n云杉 3 n\n青岚 3 n\n青岚 0\n云杉\n", "utf-8"
    )
    assert dict(jufa.load(user_words=path).user_words) == {"云杉": None}


def test_a_bad_line_is_named_and_nothing_is_added(tmp_path):
    (path := tmp_path / "words.txt").write_text("云杉\t3\n\n青岚\tn\t3\n", "utf-8")
    nlp = jufa.load()
    with pytest.raises(jufa.DataError, match=r"words\.txt:3"):
        nlp.user_words.update(path)
    assert not nlp.user_words
