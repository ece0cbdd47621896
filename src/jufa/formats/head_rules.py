"""Which child heads each phrase of the Penn Chinese Treebank, and what the others are to it."""

from collections.abc import Sequence

from jufa.formats.phrases import Node

_VERBS = "VV VA VC VE VCD VCP VNV VPT VRD VSB"
_NOUNS = "NP NN NR NT PN"
HEAD_RULES = {
    "ADJP": ("last", "ADJP JJ", "AD NN CS"),
    "ADVP": ("last", "ADVP AD", "CS JJ"),
    "CLP": ("last", "CLP M"),
    "CP": ("last", "CP IP VP"),
    "DNP": ("last", "DNP DEG", "DEC"),
    "DP": ("first", "DP DT"),
    "DVP": ("last", "DVP DEV"),
    "FRAG": ("last", "VV VP IP", _NOUNS),
    "INTJ": ("last", "INTJ IJ"),
    "IP": ("last", "VP", "IP", "CP"),
    "LCP": ("last", "LCP LC"),
    "LST": ("first", "LST CD OD"),
    "NP": ("last", _NOUNS, "QP DP CP DNP"),
    "PP": ("first", "P", "PP"),
    "PRN": ("last", f"IP VP {_NOUNS}"),
    "QP": ("last", "QP CLP", "CD OD"),
    "VCD": ("first", _VERBS),
    "VCP": ("first", _VERBS),
    "VNV": ("first", _VERBS),
    "VP": ("first", f"{_VERBS} BA LB", "VP"),
    "VPT": ("first", _VERBS),
    "VRD": ("first", _VERBS),
    "VSB": ("last", _VERBS),
}
"""The end to search from, then the groups of categories to look for, one group at a time."""
_GRAMMATICAL = "SBJ OBJ IO PRD TPC FOC APP EXT VOC LGS ADV BNF CND DIR IJ LOC MNR PRP TMP"
FUNCTIONS = frozenset(_GRAMMATICAL.split())
"""The function tags that name a relation. Others, such as PN and TTL, describe the phrase."""
_MODIFIERS = {"NP": "NMOD", "PP": "PMOD", "LCP": "PMOD"}
_MODIFIERS |= dict.fromkeys(["IP", "VP", "CP", *_VERBS.split()], "VMOD")
_MODIFIERS |= dict.fromkeys(["ADJP", "ADVP", "QP", "CLP", "DP"], "AMOD")


def find_head(category: str, children: Sequence[Node]) -> Node:
    end, *groups = HEAD_RULES.get(category, ("last",))
    ordered = children if end == "first" else children[::-1]
    # A subject, an object or an adverbial heads its phrase only if nothing else can.
    plain = [child for child in ordered if not child.role]
    for candidates in plain, ordered:
        for group in map(str.split, groups):
            if found := next((child for child in candidates if child.category in group), None):
                return found
    return next((child for child in [*plain, *ordered] if child.category != "PU"), ordered[0])


def relation(category: str, child: Node) -> str:
    """Of a child that is not the head, in a phrase of this category."""
    return child.role or ("P" if child.category == "PU" else _MODIFIERS.get(category, "DEP"))
