"""These trees in the style of the Penn Chinese Treebank were written for the tests."""

import re
import zipfile

import pytest

from jufa.errors import DataError
from jufa.formats import sentences_from_blocks
from jufa.formats.phrases import MAX_DEPTH
from jufa.text.tree import tree_fault

PENN = """( (IP (NP-SBJ (DNP (NP-PN (NR 北京))
                   (DEG 的))
              (NP (NN 学生)))
      (VP (PP-LOC (P 在)
                  (LCP (NP (NN 教室)) (LC 里)))
          (VP (VV 读) (AS 了)
              (NP-OBJ-1 (CP (WHNP-2 (-NONE- *OP*))
                            (CP (IP (NP-SBJ (-NONE- *pro*)) (VP (VV 借) (NP-OBJ (-NONE- *T*-2))))
                                (DEC 的)))
                        (NP (NN 书)))))
      (PU 。)) )
"""
PENN_ARCS = """北京/2/DEP 的/3/NMOD 学生/7/SBJ 在/7/LOC 教室/6/PMOD 里/4/PMOD 读/0/root 了/7/VMOD
借/11/NMOD 的/9/VMOD 书/7/OBJ 。/7/P"""
SINICA = (
    "#1:1.[7] S(agent:NP(DUMMY1:Nh:你|Head:Caa:和|DUMMY2:Nh:我)|Head:VC2:看|goal:Na:書)"
    "#。(PERIOD)\n"
)


def read(text, format=None, on_error=None):
    return list(sentences_from_blocks([text], "a", format, on_error))


def arcs(sentence):
    return [f"{token.text}/{token.head}/{token.deprel}" for token in sentence]


@pytest.mark.parametrize(
    "text",
    [
        PENN,
        " ".join(PENN.split()) + "\n",
        " ".join(PENN.split())[2:-2] + "\n",
        re.sub(r"\n +", "\n", PENN),
        re.sub(r"(?m)^(?=.)", "    ", PENN),
        PENN.replace("( (IP", "(ROOT\n  (IP"),
        f"<DOC>\n<S ID=1>\n{PENN}</S>\n</DOC>\n",
    ],
    ids=["indented", "one line", "bare", "flush", "shifted", "root", "markup"],
)
def test_penn_brackets_in_any_layout(text):
    assert list(map(arcs, read(text * 2))) == [PENN_ARCS.split()] * 2


def test_brackets_as_words():
    (sentence,) = read("(NP (PU () (NN 注) (PU )) (PU -LRB-))\n")
    assert (sentence.words, sentence.xpos[1]) == (["(", "注", ")", "("], "NN")


def test_sinica_follows_the_marked_heads():
    marked, unmarked = read(SINICA + "NP(property:N‧的(head:Nh:我|Head:DE:的))#\n")
    assert (
        " ".join(arcs(marked))
        == "你/2/DUMMY1 和/4/agent 我/2/DUMMY2 看/0/root 書/4/goal 。/4/punct"
    )
    assert arcs(unmarked) == ["我/2/head", "的/0/root"]


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        (PENN, PENN.replace("(DEG 的)", "(DEG 的")),
        (PENN, PENN.replace("(PU 。)", "(PU 。))")),
        (PENN, PENN.replace("(NN 书)", "(NN 书")),
        (PENN, "(IP (-NONE- *))\n"),
        (PENN, "A title\n"),
        (SINICA, SINICA.replace("我)", "我")),
        (SINICA, SINICA.replace("我)", "我))")),
        (SINICA, SINICA.replace("Na:書", "書")),
        (SINICA, SINICA.replace("(PERIOD)", "")),
    ],
    ids=range(9),
)
def test_a_bad_tree_is_reported_by_line_and_spoils_no_other(good, bad):
    errors = []
    assert (
        list(map(arcs, read(good + bad + good, None, errors.append))) == [arcs(read(good)[0])] * 2
    )
    assert [error.place.line for error in errors] == [good.count("\n") + 1]
    with pytest.raises(DataError, match=r"a:\d+: .*; "):
        read(good + bad + good)


@pytest.mark.parametrize(("opening", "word"), [("(NP ", "(NN 书)"), ("Head:NP(", "Head:Na:書")])
def test_the_limit_of_nesting(opening, word):
    format = "brackets" if word[0] == "(" else "sinica"
    assert len(read(opening * MAX_DEPTH + word + ")" * MAX_DEPTH + "\n", format)) == 1
    for ending in "", word + ")" * (MAX_DEPTH + 1):
        with pytest.raises(DataError, match=r"a:1: .*limit of 1,000"):
            read(opening * (MAX_DEPTH + 1) + ending + "\n", format, print)


def test_every_sinica_tree_converts_with_all_its_words(corpora):
    with zipfile.ZipFile(corpora / "treebanks/sinica/sinica_treebank.zip") as archive:
        text = archive.read("sinica_treebank/parsed").decode().replace("\r", "")
    sentences = read(text)
    assert len(sentences) == 10_000 and not any(map(tree_fault, sentences))
    words = [
        word
        for s in sentences
        for word, rel in zip(s.words, s.deprels, strict=True)
        if rel != "punct"
    ]
    assert words == re.findall(r":([^:()|]+)(?=[|)])", text)
