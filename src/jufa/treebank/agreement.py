"""How far two annotations of one text agree, and where they do not."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jufa.errors import DataError, Place
from jufa.evaluate.alignment import align, first_difference
from jufa.evaluate.comparison import percent, same_heads
from jufa.evaluate.corpus import NO_HEAD, ROOT, Corpus, Indices
from jufa.formats.conll import word_places
from jufa.text import Sentence
from jufa.treebank.faults import place_fields
from jufa.treebank.forms import fold_variants, folded_text


class Reading(NamedTuple):
    """What one annotation says at a disagreement."""

    value: str | None
    sentence: int
    """The sentence's position in its annotation, counted from 1 like `word`."""
    word: int
    place: Place | None

    def to_dict(self) -> dict[str, Any]:
        fields = {"value": self.value, "sentence": self.sentence, "word": self.word}
        return fields | place_fields(self.place)


class Disagreement(NamedTuple):
    kind: str
    """words, upos, xpos, head or relation"""
    text: str
    first: Reading
    second: Reading

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"first": self.first.to_dict(), "second": self.second.to_dict()}


@dataclass(frozen=True)
class Agreement:
    """Percentages, for the columns that both annotations have. Their order does not matter."""

    scores: dict[str, float]
    """F1 over all words: words, upos, xpos, uas, las, and las_with_subtypes."""
    on_shared_words: dict[str, float]
    """The same measures, over just the words that both cut alike."""
    kappa: dict[str, float]
    """Cohen's kappa on the shared words, from -1 to 1: upos, xpos and relation."""
    disagreements: list[Disagreement]
    left_out: tuple[int, int] = (0, 0)
    """With `shared_only`, the sentences of each side that the other lacks."""

    def to_dict(self) -> dict[str, Any]:
        return _rounded(self.scores, 2) | {
            "on_shared_words": _rounded(self.on_shared_words, 2),
            "kappa": _rounded(self.kappa, 4),
            "left_out": list(self.left_out),
            "disagreements": [found.to_dict() for found in self.disagreements],
        }


def _rounded(figures: dict[str, float], digits: int) -> dict[str, Any]:
    return {name: round(value, digits) for name, value in figures.items()}


class _Side:
    """One annotation: folded for the alignment, and as written for the report."""

    def __init__(self, numbered: list[tuple[int, Sentence]]) -> None:
        self.numbered = numbered
        self.corpus = corpus = Corpus(_folded(sentence) for _, sentence in numbered)
        self.words = [word for _, sentence in numbered for word in sentence.words]
        self.places = [place for _, sentence in numbered for place in word_places(sentence)]
        deprels = np.array([cell for s in corpus.sentences for cell in s.deprels], object)
        self.labels = {"upos": corpus.upos, "xpos": corpus.xpos, "relation": deprels}

    def reading(self, index: int, value: str | None) -> Reading:
        number, _ = self.numbered[self.corpus.sentence_of[index]]
        return Reading(value, number, self._number(index), self.places[index])

    def cell(self, kind: str, index: int) -> Reading:
        if kind != "head":
            return self.reading(index, self.labels[kind][index])
        head = self.corpus.heads[index]
        if head < 0:
            return self.reading(index, "root" if head == ROOT else None)
        return self.reading(index, f"{self.words[head]} ({self._number(head)})")

    def _number(self, index: int) -> int:
        return int(index - self.corpus.firsts[self.corpus.sentence_of[index]]) + 1


def agree(
    first: Iterable[Sentence], second: Iterable[Sentence], *, shared_only: bool = False
) -> Agreement:
    """Words, sentence ends, script and width may differ; the text may not.

    With `shared_only`, the sentences that both have are compared, in whatever order they come.
    """
    sides = [[(n, s) for n, s in enumerate(side, 1) if s.words] for side in (first, second)]
    compared = _shared(*sides) if shared_only else sides
    if not all(compared):
        raise DataError("there are no sentences to compare; give two annotations of one text")
    left, right = map(_Side, compared)
    try:
        ours, theirs = align(left.corpus, right.corpus)
    except DataError:
        raise _parting(left, right) from None

    same = _same_cells(left, right, ours, theirs)
    right_by = {"words": np.ones(len(ours), bool)}
    right_by |= {kind: same[kind] for kind in ("upos", "xpos") if kind in same}
    if "head" in same:
        right_by["uas"] = same["head"]
    if "head" in same and "relation" in same:
        universal = left.corpus.relations[ours] == right.corpus.relations[theirs]
        right_by["las"] = same["head"] & universal
        right_by["las_with_subtypes"] = same["head"] & same["relation"]
    counts = {name: int(marks.sum()) for name, marks in right_by.items()}

    found = list(_cut_differently(left, right, ours, theirs))
    for kind, marks in same.items():
        for i, j in zip(ours[~marks].tolist(), theirs[~marks].tolist(), strict=True):
            found.append(Disagreement(kind, left.words[i], left.cell(kind, i), right.cell(kind, j)))
    return Agreement(
        {name: percent(2 * n, len(left.words) + len(right.words)) for name, n in counts.items()},
        {name: percent(n, len(ours)) for name, n in counts.items() if name != "words"},
        {
            kind: _kappa(left.labels[kind][ours], right.labels[kind][theirs])
            for kind in same
            if kind != "head" and len(ours)
        },
        sorted(found, key=lambda each: (each.first.sentence, each.first.word)),
        (len(sides[0]) - len(compared[0]), len(sides[1]) - len(compared[1])),
    )


def _parting(left: _Side, right: _Side) -> DataError:
    (first, first_place), (second, place) = first_difference(left.corpus, right.corpus)
    where = f" ({first_place})" if first_place else ""
    problem = f"the texts differ: the second {second} where the first{where} {first}"
    remedy = "give two annotations of one text, or compare the --shared sentences"
    return DataError(f"{problem}; {remedy}", place)


def _folded(sentence: Sentence) -> Sentence:
    multiwords = [
        (i, j, fold_variants(form)) for i, j, form in sentence.extras.get("multiword", ())
    ]
    return replace(
        sentence, words=list(map(fold_variants, sentence.words)), extras={"multiword": multiwords}
    )


def _shared(
    first: list[tuple[int, Sentence]], second: list[tuple[int, Sentence]]
) -> list[list[tuple[int, Sentence]]]:
    waiting: defaultdict[str, deque[tuple[int, Sentence]]] = defaultdict(deque)
    for item in second:
        waiting[folded_text(item[1])].append(item)
    pairs = [(item, twins.popleft()) for item in first if (twins := waiting[folded_text(item[1])])]
    return [[pair[side] for pair in pairs] for side in (0, 1)]


def _same_cells(
    left: _Side, right: _Side, ours: Indices, theirs: Indices
) -> dict[str, NDArray[np.bool_]]:
    """For each column that both sides have, whether they agree on each shared word."""
    same = {}
    for kind in "upos", "xpos", "head", "relation":
        if kind != "head":
            if left.labels[kind].any() and right.labels[kind].any():
                same[kind] = left.labels[kind][ours] == right.labels[kind][theirs]
        elif all((side.corpus.heads != NO_HEAD).any() for side in (left, right)):
            same[kind] = same_heads(left.corpus, right.corpus, ours, theirs)
    return same


def _cut_differently(
    left: _Side, right: _Side, ours: Indices, theirs: Indices
) -> Iterator[Disagreement]:
    """Each stretch between two shared words."""
    ours, theirs = np.r_[-1, ours, len(left.words)], np.r_[-1, theirs, len(right.words)]
    for gap in np.flatnonzero((np.diff(ours) > 1) | (np.diff(theirs) > 1)):
        readings = []
        for side, shared in (left, ours), (right, theirs):
            start, stop = shared[gap] + 1, shared[gap + 1]
            words = " ".join(side.words[start:stop])
            readings.append(side.reading(min(start, len(side.words) - 1), words))
        yield Disagreement("words", "".join(left.words[ours[gap] + 1 : ours[gap + 1]]), *readings)


def _kappa(first: NDArray[Any], second: NDArray[Any]) -> float:
    counts, others = Counter(first), Counter(second)
    chance = sum(count * others[label] for label, count in counts.items()) / len(first) ** 2
    return float(((first == second).mean() - chance) / (1 - chance)) if chance < 1 else 1.0
