"""The phrase structure that a PMT dependency tree determines (Qiu, Zhang, Jin and Wang 2014)."""

from collections import Counter
from typing import NamedTuple

from jufa.errors import DataError
from jufa.formats.brackets import escape
from jufa.text import Sentence
from jufa.text.tree import check_tree, dependents_of, top_down
from jufa.treebank.faults import sentence_faults
from jufa.treebank.forest import Forest
from jufa.treebank.schemes import Scheme, load_scheme

# The paper's classes: of two dependents, a head first absorbs the one whose class is lower.
_CLASSES = (
    ("both", "COS RED"),
    ("right", "ACT CMP DEI IOB MT POB VOB"),
    ("left", "ADV APP ATT DE DI FOC NUM QUN SBV TPC VV PUN IS"),
    ("both", "QUCC RADC ISC"),
    ("both", "COO LAD"),
    ("right", "QUC RAD PUN IS"),
    ("both", "IC"),
    ("outside", "ADV SBV LAD TPC IS"),
    ("both", "PUS"),
)
_RANKS = {
    (side, relation): rank
    for rank, (sides, relations) in enumerate(_CLASSES, 1)
    for side in (("left", "right") if sides == "both" else (sides,))
    for relation in relations.split()
}
_UNLISTED = {"left": 3, "right": 2}
"""For a relation on a side where the paper does not list it."""
# A word's own phrase, by its tag or else its tag's first letter.
_PROJECTIONS = {
    **dict.fromkeys(["n", "r", "s", "t", "j", "k", "vn", "an"], "NP"),
    **dict.fromkeys(["v", "i", "l"], "VP"),
    **dict.fromkeys(["a", "b", "z"], "ADJP"),
    **dict.fromkeys(["d", "ad", "vd"], "ADVP"),
    **dict.fromkeys(["m", "q"], "QP"),
    "f": "LCP",
    "p": "PP",
}


class _Phrase(NamedTuple):
    category: str
    first: int
    last: int


def to_brackets(sentence: Sentence) -> str:
    """Binary phrases on one line, each word with its tag."""
    _check(sentence)
    relations: list[str] = sentence.column("deprels")
    tags = [token.xpos or token.upos or "x" for token in sentence]
    dependents = dependents_of(sentence)
    phrases = [_Phrase(_projection(tag), word, word) for word, tag in enumerate(tags)]
    opened: list[list[str]] = [[] for _ in tags]
    closed: Counter[int] = Counter()
    for number in reversed(top_down(dependents)):
        head, below = number - 1, [word - 1 for word in dependents[number]]
        for word in _absorption_order(head, below, relations):
            own, other = phrases[head], phrases[word]
            category = _category(relations[word], own.category, other.category)
            phrases[head] = _Phrase(
                category, min(own.first, other.first), max(own.last, other.last)
            )
            opened[phrases[head].first].append(f"({category} ")
            closed[phrases[head].last] += 1
    if len(sentence) == 1:
        opened[0], closed[0] = [f"({phrases[0].category} "], 1
    return " ".join(
        f"{''.join(reversed(opened[i]))}({escape(tags[i])} {escape(word)}){')' * closed[i]}"
        for i, word in enumerate(sentence.words)
    )


def _check(sentence: Sentence) -> None:
    check_tree(sentence)
    for fault in sentence_faults(sentence, Scheme("PMT", relations=load_scheme("pmt").relations)):
        if sentence.heads[(fault.word or 1) - 1]:
            raise DataError(fault.message, fault.place)
    if (crossing := Forest([sentence.heads]).crossing()).any():
        problem = f"the arc of word {crossing.argmax() + 1} crosses another, which phrases cannot"
        raise DataError(f"{problem}; attach it elsewhere", sentence.place)


def _absorption_order(head: int, dependents: list[int], relations: list[str]) -> list[int]:
    left = _ranked([word for word in reversed(dependents) if word < head], "left", relations)
    right = _ranked([word for word in dependents if word > head], "right", relations)
    order = []
    while left or right:
        side = left if not right or (left and left[-1][0] <= right[-1][0]) else right
        order.append(side.pop()[1])
    return order


def _ranked(outward: list[int], side: str, relations: list[str]) -> list[tuple[int, int]]:
    """The class of each of one side's dependents, and the dependent; the nearest comes last."""
    labels = [relations[word] for word in outward]
    bound = max((i for i, label in enumerate(labels) if label in ("COS", "RED")), default=-1)
    clause = labels.index("IC") if side == "left" and "IC" in labels else len(labels)
    ranked = []
    for index, (word, label) in enumerate(zip(outward, labels, strict=True)):
        rank = _RANKS.get((side, label), _UNLISTED[side])
        if index > clause:
            rank = _RANKS.get(("outside", label), rank)
        ranked.append((1 if index <= bound else rank, word))
    return ranked[::-1]


def _projection(tag: str) -> str:
    return _PROJECTIONS.get(tag) or _PROJECTIONS.get(tag[0].lower(), "XP")


def _category(relation: str, head: str, dependent: str) -> str:
    """The rules that the paper prints, and otherwise the head's category."""
    if relation in ("SBV", "IC", "PUS"):
        return "IP"
    if relation == "POB":
        return "PP"
    if relation == "DE":
        return "CP" if dependent in ("VP", "IP") else "DNP"
    return head
