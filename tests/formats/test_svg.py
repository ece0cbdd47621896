import re
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jufa import Doc, Sentence
from jufa.formats.svg import format_svg


def sentence():
    return Sentence.from_words(
        ["他", "昨天", "读", "了", "书"],
        upos=["PRON", "NOUN", "VERB", "AUX", "NOUN"],
        heads=[3, 3, 0, 3, 3],
        deprels=["nsubj", "nmod:tmod", "root", "aux", "obj"],
    )


def shapes(svg, kind):
    return ElementTree.fromstring(svg.encode()).findall(f".//*[@class='{kind}']")


def texts(svg, kind):
    return [shape.text for shape in shapes(svg, kind)]


def test_arrows_run_from_the_head_to_the_dependent():
    svg = format_svg(tree := sentence())
    assert (texts(svg, "word"), texts(svg, "tag")) == (tree.words, tree.upos)
    assert texts(svg, "relation") == tree.deprels
    centres = [float(word.get("x")) for word in shapes(svg, "word")]

    def word_under(x):
        return 1 + min(range(5), key=lambda i: abs(centres[i] - float(x)))

    paths = [arc.get("d") for arc in shapes(svg, "arc")]
    ends = [re.match(r"M(\S+) [^H]*(?:H(.+)q(\S+))?", path).groups() for path in paths]
    drawn = [(word_under(a), word_under(float(b) + float(turn))) for a, b, turn in ends if b]
    assert drawn == [(3, 1), (3, 2), (3, 4), (3, 5)]


@settings(deadline=None)
@given(st.lists(st.none() | st.integers(-1, 9), min_size=1, max_size=8))
def test_any_heads_are_drawn_without_labels_overlapping(heads):
    heads = [None if head == 0 and 0 in heads[:i] else head for i, head in enumerate(heads)]
    size = len(heads)
    svg = format_svg(Sentence.from_words(["的"] * size, heads=heads, deprels=["nmod:tmod"] * size))
    places = [(float(t.get("x")), t.get("y")) for t in shapes(svg, "relation")]
    assert len(places) == sum(h in range(size + 1) and h != i for i, h in enumerate(heads, 1))
    assert all(y != v or abs(x - u) > 55 for (x, y), (u, v) in combinations(places, 2))


@pytest.mark.parametrize(
    ("word", "shown"),
    [
        ("<b>&amp;\"']]>", "<b>&amp;\"']]>"),
        ("a\x00\x1b\n", "a␀␛␊"),
        ("\ud800\uffff\x85", "\ufffd" * 3),
    ],
)
def test_text_stays_text(word, shown):
    svg = format_svg(Sentence.from_words([word], xpos=[word], heads=[0], deprels=[word]))
    assert texts(svg, "word") == texts(svg, "tag") == texts(svg, "relation") == [shown]


def test_a_doc_saves_all_its_trees_and_shows_the_first(tmp_path):
    doc = Doc("", [sentence() for _ in range(25)])
    doc.save_svg(tmp_path / "trees.svg")
    assert len(texts((tmp_path / "trees.svg").read_text("utf-8"), "word")) == 125
    assert doc._repr_html_().count("<svg") == 20
    assert "first 20 of 25" in doc._repr_html_()
    assert texts(Doc("", []).to_svg(), "word") == []
