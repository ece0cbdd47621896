"""A rough PMT analysis from a UD one, for a project that has no model of its own yet.

It covers the regular differences: in PMT, prepositions, localisers, 的, 地 and the copula head
their phrases, and so does the last conjunct.
"""

from jufa.text import Sentence
from jufa.treebank.coordination import head_coordination


def _inverted(table: dict[str, str]) -> dict[str, str]:
    return {source: target for target, sources in table.items() for source in sources.split()}


TAG_OF_UPOS = _inverted({
    "a": "ADJ", "c": "CCONJ SCONJ", "d": "ADV", "e": "INTJ", "m": "NUM", "n": "NOUN", "nx": "X",
    "nz": "PROPN", "p": "ADP", "r": "DET PRON", "u": "PART", "v": "AUX VERB", "w": "PUNCT SYM",
})  # fmt: skip
TAG_OF_XPOS = _inverted({"h": "PFA", "k": "SFN", "q": "NNB", "u": "AS DEC DEV", "y": "UH"})
RELATIONS = _inverted({
    "ADV": "advcl advmod aux mark nmod:tmod obl",
    "APP": "appos",
    "ATT": "acl amod compound det flat nmod",
    "CMP": "advmod:df compound:dir compound:ext compound:vv",
    "COO": "conj",
    "HED": "root",
    "IC": "parataxis",
    "IOB": "iobj",
    "LAD": "cc",
    "MT": "discourse",
    "NUM": "nummod",
    "PUN": "punct",
    "QUN": "clf",
    "RAD": "case",
    "SBV": "csubj nsubj",
    "TPC": "dislocated",
    "VOB": "ccomp obj xcomp",
})  # fmt: skip
PARTICLES = {"的": ("DE", "ATT"), "之": ("DE", "ATT"), "地": ("DI", "ADV")}
"""The relation of a particle's dependent, and its own."""


def pmt_tags(ud: Sentence) -> list[str | None]:
    tags = [TAG_OF_XPOS.get(t.xpos or "") or TAG_OF_UPOS.get(t.upos or "") for t in ud]
    follows = ((token.head or token.id) < token.id for token in ud)
    return ["f" if tag == "p" and after else tag for tag, after in zip(tags, follows, strict=True)]


def pmt_tree(ud: Sentence) -> tuple[list[int], list[str | None]]:
    """The heads and the relations."""
    ud = head_coordination(ud, "last")
    heads = {token.id: token.head or 0 for token in ud}
    old = {token.id: token.deprel or "" for token in ud}
    kinds = {word: label.partition(":")[0] for word, label in old.items()}
    new = {word: RELATIONS.get(old[word]) or RELATIONS.get(kinds[word]) for word in old}

    def promote(word: int, relation: str, own: str | None = None) -> None:
        """Put the word above its head. It takes the dependents on its far side along."""
        head = heads[word]
        for other in heads:
            outside = (other - word) * (word - head) > 0
            if heads[other] == head and (outside or (relation == "VOB" and new[other] == "PUN")):
                heads[other] = word
        heads[word], heads[head] = heads[head], word
        new[word], new[head] = own if own and heads[word] else new[head], relation

    # Inner words first, so that each outer one ends up above them.
    for word in sorted(heads, key=lambda word: abs(heads[word] - word)):
        text, after = ud.words[word - 1], heads[word] < word
        if not heads[word]:
            continue
        if kinds[word] in ("case", "mark") and after and text in PARTICLES:
            promote(word, *PARTICLES[text])
        elif kinds[word] == "case":
            promote(word, "ATT" if after else "POB")
        elif kinds[word] == "cop":
            promote(word, "VOB")
        elif kinds[word] == "aux" and after:
            new[word] = "MT"
    return list(heads.values()), list(new.values())
