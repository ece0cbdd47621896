"""What is wrong with one sentence: the shape of its tree, and its labels under a scheme."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from jufa.errors import Place
from jufa.formats.conll import word_places
from jufa.text import Sentence
from jufa.text.tree import cycles
from jufa.treebank.schemes import Scheme

SHAPE_FAULTS = frozenset({"missing-head", "unknown-head", "multiple-roots", "own-head", "cycle"})
_Finding = tuple[int, str, str]
"""A word's 1-based number, the kind of fault, and what to say after naming the word."""


class Fault(NamedTuple):
    kind: str
    message: str
    place: Place | None = None
    word: int | None = None
    """Counted from 1."""

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message

    def to_dict(self) -> dict[str, Any]:
        return place_fields(self.place) | {"kind": self.kind, "message": self.message}


def place_fields(place: Place | None) -> dict[str, Any]:
    """A place as reports give it."""
    return place._asdict() if place else dict.fromkeys(Place._fields)


def sentence_faults(sentence: Sentence, scheme: Scheme | None = None) -> list[Fault]:
    """Every fault, in the order of the words. Without a scheme, labels are not checked."""
    findings = list(_shape(sentence.heads))
    if scheme:
        findings += [*_tags(sentence, scheme), *_relations(sentence, scheme)]
    if not findings:
        return []
    places = word_places(sentence)
    return [
        Fault(kind, f"word {word} {sentence.words[word - 1][:30]!r} {said}", places[word - 1], word)
        for word, kind, said in sorted(findings, key=lambda finding: finding[0])
    ]


def _shape(given: list[int | None]) -> Iterator[_Finding]:
    size, root = len(given), 0
    heads = [0]
    for word, head in enumerate(given, 1):
        if head is None:
            yield word, "missing-head", "has no head; give a word's number, or 0 for the root"
        elif not 0 <= head <= size:
            yield word, "unknown-head", f"has head {head}; give a number from 0 to {size}"
            head = None
        elif not head and root:
            yield word, "multiple-roots", f"is a root, and so is word {root}; attach one of them"
        elif not head:
            root = word
        heads.append(head or 0)

    yield from map(_cycle, cycles(heads))


def _cycle(cycle: list[int]) -> _Finding:
    first, *others = sorted(cycle)
    if not others:
        return first, "own-head", "is its own head; attach it to another word"
    listed = ", ".join(map(str, others[:10])) + (", ..." if others[10:] else "")
    return first, "cycle", f"is in a cycle with {listed}; attach one of them elsewhere"


def _tags(sentence: Sentence, scheme: Scheme) -> Iterator[_Finding]:
    allowed = scheme.tags.keys()
    if not allowed or allowed >= set(tags := sentence.column(scheme.tag_column)):
        return
    if scheme.tag_column == "xpos" and not sentence.has("xpos"):
        tags = sentence.upos
    for word, tag in enumerate(tags, 1):
        if tag is None:
            yield word, "missing-tag", f"has no tag; give one of {scheme.name}'s"
        elif tag not in allowed:
            yield word, "unknown-tag", f"has the tag {tag[:30]!r}; give one of {scheme.name}'s"


def _relations(sentence: Sentence, scheme: Scheme) -> Iterator[_Finding]:
    allowed, root, remedy = scheme.relations, scheme.root, f"give one of {scheme.name}'s"
    for word, (head, relation) in enumerate(zip(sentence.heads, sentence.deprels, strict=True), 1):
        if relation is None:
            if allowed:
                yield word, "missing-relation", f"has no relation; {remedy}"
        elif allowed and relation not in allowed and scheme.explain(relation) is None:
            yield word, "unknown-relation", f"has the relation {relation[:30]!r}; {remedy}"
        elif root and head == 0 and relation != root:
            yield (
                word,
                "root-relation",
                f"is the root, but has the relation {relation}; give {root}",
            )
        elif head and relation == root:
            yield word, "root-relation", f"has a head, but the relation {root}; change one of them"
