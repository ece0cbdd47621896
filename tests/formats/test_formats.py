import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jufa.errors import DataError, UsageError
from jufa.formats import (
    FORMATS,
    format_sentence,
    format_tree,
    read_columns,
    read_sentences,
    sentences_from_blocks,
    starts_as_conll,
)
from jufa.formats.blocks import paragraphs
from jufa.text import Sentence

SENTENCE = Sentence(
    "前文。他 爱New York/纽约",
    ["他", "爱", "New York", "/", "纽约"],
    [3, 5, 6, 14, 15],
    [4, 6, 14, 15, 17],
    upos=["PRON", "VERB", "PROPN", "SYM", "PROPN"],
    heads=[2, 0, 2, 5, 3],
    deprels=["nsubj", "root", "obj", "cc", "conj"],
    confidence={"heads": [0.5, 1.0, 0.25, 0.75, 0.125]},
)


def read(text, format=None):
    return list(sentences_from_blocks([text], "in", format))


@pytest.mark.parametrize("format", FORMATS)
def test_each_format_is_detected_and_reads_back(format):
    first, second = read(format_sentence(SENTENCE, format) * 2)
    assert first.words == second.words == SENTENCE.words
    assert [first.source[token.start : token.end] for token in first] == SENTENCE.words
    assert first.place.line == 1 < second.place.line
    assert first.upos == ([None] * 5 if format in ("words", "chars") else SENTENCE.upos)
    if format in ("conllu", "conllx", "jsonl"):
        assert (first.heads, first.deprels) == (SENTENCE.heads, SENTENCE.deprels)


@given(
    st.lists(st.text('中a/_[]#|\\ \t\n\u3000"', min_size=1).map(str.strip).filter(bool), min_size=1)
)
def test_any_words_survive_every_format_but_for_the_kind_of_space(words):
    sentence = Sentence.from_words(words, xpos=["n"] * len(words))
    for format in FORMATS:
        (back,) = read(format_sentence(sentence, format), format)
        assert [word.split() for word in back.words] == [word.split() for word in words]


@given(st.lists(st.sampled_from(["", " ", "a", " b"])), st.integers(1, 4))
def test_paragraphs_do_not_depend_on_blocks(lines, size):
    expected = []
    for number, line in enumerate(lines, 1):
        if line.strip() and number > 1 and lines[number - 2].strip():
            expected[-1] = (expected[-1][0], f"{expected[-1][1]}\n{line}")
        elif line.strip():
            expected.append((number, line))
    blocks = ["\n".join(lines[i : i + size]) + "\n" for i in range(0, len(lines), size)]
    assert list(paragraphs(blocks)) == expected


@pytest.mark.parametrize("format", [None, *FORMATS])
def test_nothing_reads_as_no_sentences(format):
    assert read("\n \n", format) == []


def test_an_unknown_format():
    with pytest.raises(UsageError, match="choose from conllu"):
        read("好\n", "xml")


def test_spaced_words():
    assert format_sentence(SENTENCE, "words") == "他 爱 New\xa0York / 纽约\n"
    first, second = read(" 他\u3000爱  她\t\n\n1/2 http://a.cn/b\n")
    assert (first.words, first.source) == (["他", "爱", "她"], "他爱她")
    assert (second.words, second.place.line) == (["1/2", "http://a.cn/b"], 3)


def test_peoples_daily_ids_and_brackets():
    (sentence,) = read(
        "19980101-01-001-001/m  [中央/n  [人民/n  电台/n]nz]/nt  [/w  1/2/m  ]/w  [北京/ns]ns  \n"
        "19980101-01-001-002/m\n"
    )
    assert sentence.words == ["中央", "人民", "电台", "[", "1/2", "]", "北京"]
    assert sentence.xpos == ["n", "n", "n", "w", "m", "w", "ns"]


def test_the_tag_column_is_chosen_for_the_whole_file():
    assert read("他/PN 来/VV 了/AS\n啊/X\n")[1].xpos == ["X"]
    assert read("他/PRON 来/VERB 了/AUX 吗/PART\n啊/INTJJ\n")[1].upos == ["INTJJ"]


@pytest.mark.parametrize(
    "labels", ["B M M E S B E", "B B2 B3 E S B E", "B I I I B B I", "b i i e s b e"]
)
@pytest.mark.parametrize("separator", ["\t", " ", "\tHan\t"])
def test_character_labels(labels, separator):
    rows = zip("乌鲁木齐很漂亮", labels.split(), strict=True)
    (sentence,) = read("".join(f"{character}{separator}{label}\n" for character, label in rows))
    assert sentence.words == ["乌鲁木齐", "很", "漂亮"]


def test_generic_columns(tmp_path):
    path = tmp_path / "in"
    path.write_text("他 r B-NP\n\u3000\tw\tO\n\n\n \tw\tO\n来 v\n", "utf-8")
    sentences = read_columns(path)
    assert next(sentences).rows == [["他", "r", "B-NP"], ["\u3000", "w", "O"]]
    with pytest.raises(DataError, match="in:6: 2 columns, but the first row has 3"):
        next(sentences)


def test_json_lines():
    record = json.loads(line := format_sentence(SENTENCE, "jsonl"))
    assert (record["text"], record["offset"]) == ("他 爱New York/纽约", 3)
    assert record["tokens"][1] == {
        "id": 2, "text": "爱", "start": 2, "end": 3,
        "upos": "VERB", "head": 0, "deprel": "root", "confidence": {"head": 1.0},
    }  # fmt: skip
    assert format_sentence(read(line)[0], "jsonl") == line
    assert read('{"tokens": ["他", {"text": "来", "head": 0.0}]}\n')[0].heads == [None, 0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("他/r 来/v\n她/r 走\n", "in:2: '走' has no tag"),
        ("他\tS\n来\tS\n了\tQ\n", "in:3: 'Q' is not a label"),
        ('{"tokens": []}\n{"tokens": [\n', "in:2: not JSON"),
        ('```json\n{"tokens": ["好"]}\n```\n', "in:1: not JSON"),
        ('{"text": "好"}\n', 'in:1: no "tokens"'),
        ('{"tokens": [{"upos": "X"}]}\n', 'in:1: a token has no "text"'),
        ('{"tokens": [{"text": "好", "head": "a"}]}\n', "in:1: .*give a whole number"),
        ('{"text": "你好", "tokens": ["好"]}\n', "in:1: the tokens do not spell"),
        ("今天天气很好，我们去散步。\n", "in: this is raw text"),
        ("你,B\n好,E\n", "in: these columns"),
        ("北 B-LOC\n京 I-LOC\n好 O\n", "in: these columns"),
        ("他\xa0来\xa0了\xa0。\n" * 5, "in: no-break spaces"),
    ],
)
def test_bad_input_is_named(text, message):
    with pytest.raises(DataError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("blocks", "is_conll"),
    [
        (["# sent_id = 1\n"], True),
        (["\n", "# source = 好\n", "1\t好\t_\t_\t_\t_\t_\t_\t_\t_\n"], True),
        (["# a note\n1\t好\t_\ta\ta\t_\t0\t核心\n"], True),
        (["#话题# 今天很好\n"], False),
        (["# 标题\n正文\n"], False),
        (["1\t第一条\t正文\n"], False),
    ],
)
def test_conll_is_told_from_raw_text_without_reading_ahead(blocks, is_conll):
    source = iter([*blocks, "unread\n"])
    assert starts_as_conll(source)[0] == is_conll
    assert list(source) == ["unread\n"]
    assert list(starts_as_conll(iter([*blocks, "more\n"]))[1]) == [*blocks, "more\n"]


def test_the_terminal_tree():
    assert format_tree(SENTENCE).splitlines() == [
        "2  爱           root   VERB",
        "1  ├─ 他        nsubj  PRON",
        "3  └─ New York  obj    PROPN",
        "5     └─ 纽约   conj   PROPN",
        "4        └─ /   cc     SYM",
    ]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("bakeoff2005/pku_test_gold.txt", 104_372),
        ("bakeoff2005/as_testing_gold.utf8", 122_610),
        ("bakeoff2005/msr_test_gold.utf8", 106_873),
        ("domains/medical-forum/*[nvt].txt", 71_319),
        ("pd1998/*.txt", 1_121_447),
    ],
)
def test_corpora_have_their_published_sizes(corpora, name, words):
    assert sum(len(s) for path in corpora.glob(name) for s in read_sentences(path)) == words
