"""The same phrase annotated in different ways, after Dickinson and Meurers (2003).

A phrase is a word, a word with all that hangs from it, or a head with one dependent's subtree and
the words between. Each occurrence is two hashes, of its characters and of its analysis. They go to
a temporary file with the trees, so memory does not grow with the treebank.
"""

import json
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jufa.errors import Place
from jufa.evaluate.corpus import Indices
from jufa.formats.conll import word_places
from jufa.text import Sentence
from jufa.text.tree import tree_fault
from jufa.treebank.faults import place_fields
from jufa.treebank.forest import Forest, batches
from jufa.treebank.spill import Records, Spill

MAX_ANALYSES = 5
CANDIDATES_PER_PHRASE = 20
"""Longer phrases that only repeat a shorter one's difference are dropped, so spares are kept."""
_BASE = 0x9E3779B97F4A7C15
_RECORD = np.dtype(
    [
        ("key", np.uint64),
        ("analysis", np.uint64),
        ("offset", np.int64),  # of its first occurrence's tree, in the file of trees
        ("first", np.int32),
        ("size", np.int32),
        ("count", np.int64),
    ]
)
Hashes = NDArray[np.uint64]


class Analysis(NamedTuple):
    count: int  # type: ignore[assignment]
    place: Place | None
    """Of the first occurrence."""
    words: list[str]
    tags: list[str | None]
    heads: list[int]
    """Counted from 1 within the phrase; 0 for its main word, whose relation is left out."""
    deprels: list[str | None]

    def __str__(self) -> str:
        rows = zip(self.words, self.tags, self.heads, self.deprels, strict=True)
        return " ".join("/".join(str(cell) for cell in row if cell) for row in rows)

    def to_dict(self) -> dict[str, Any]:
        return {k: v for k, v in self._asdict().items() if k != "place"} | place_fields(self.place)

    def claims(self) -> set[tuple[str | None, ...]]:
        """What it says of each word, in terms that hold in any longer phrase."""
        heads = [self.words[head - 1] if head else None for head in self.heads]
        arcs = zip(self.words, heads, self.deprels, strict=True)
        return {*zip(self.words, self.tags, strict=True), *(arc for arc in arcs if arc[1])}


class Variation(NamedTuple):
    text: str
    analyses: list[Analysis]
    """The commonest first."""

    def to_dict(self) -> dict[str, Any]:
        return {"text": self.text, "analyses": [analysis.to_dict() for analysis in self.analyses]}


def variations(sentences: Iterable[Sentence], limit: int = 20) -> list[Variation]:
    """The most frequent phrases that have several analyses. Broken trees are passed over."""
    return find_variations((s for s in sentences if s.words and not tree_fault(s)), limit)


def find_variations(trees: Iterable[Sentence], limit: int) -> list[Variation]:
    """As `variations`, for trees known to be sound. It reads them all, whatever `limit` is."""
    if not limit:
        deque(trees, 0)
        return []
    with TemporaryFile() as tree_file, TemporaryFile() as record_file:
        spill = Spill(record_file, _RECORD)
        for batch in batches(trees):
            offsets = np.array([_store(tree, tree_file) for tree in batch])
            spill.add(_totalled(_occurrences(batch, offsets)))
        best = np.empty(0, _RECORD)
        for part in spill.parts():
            best = _commonest(
                np.concatenate([best, _totalled(part)]), limit * CANDIDATES_PER_PHRASE
            )
        groups = pairwise([*_starts(best["key"]), len(best)])
        found = (_variation(best[start:stop], tree_file) for start, stop in groups)
        return list(islice(_novel(found), limit))


def _store(tree: Sentence, file: IO[bytes]) -> int:
    offset = file.tell()
    lines = tree.extras.get("lines") or [place and place.line for place in word_places(tree)]
    columns = lines, tree.words, tree.upos, tree.xpos, tree.heads, tree.deprels
    file.write(json.dumps([tree.place and tree.place.file, *columns]).encode() + b"\n")
    return offset


def _occurrences(trees: list[Sentence], offsets: Indices) -> Records:
    forest = Forest([tree.heads for tree in trees])
    first, last, main = _phrases(forest)
    words, upos, xpos, deprels = (
        list(chain.from_iterable(getattr(tree, name) for tree in trees))
        for name in ("words", "upos", "xpos", "deprels")
    )
    edges = np.r_[0, np.fromiter(map(len, words), np.intp).cumsum()]
    characters = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), np.uint32)
    tags = _hashes(zip(words, upos, xpos, strict=True))
    arcs = _hashes(zip((forest.heads - forest.words).tolist(), deprels, strict=True))

    records = np.empty(len(first), _RECORD)
    records["key"] = _span_hashes(characters.astype(np.uint64) + 1, edges[first], edges[last + 1])
    # The main word's own arc leaves the phrase. A lone word shows only its cut, not its tag.
    analyses = _span_hashes(tags + arcs, first, last + 1)
    analyses -= arcs[main] * _powers(_BASE, len(words))[main - first]
    records["analysis"] = np.where(first == last, 0, analyses)
    records["offset"] = offsets[forest.sentence_of[main]]
    records["first"], records["size"] = first - forest.first[main], last - first + 1
    records["count"] = 1
    return records


def _phrases(forest: Forest) -> tuple[Indices, Indices, Indices]:
    """Each phrase's first, last and main word."""
    words, heads, roots = forest.words, forest.heads, forest.is_root
    left, right = forest.extents()
    before, after, around = words < heads, words > heads, (left < words) & (words < right)
    first = np.concatenate([words, left[before], heads[after], left[around]])
    last = np.concatenate([words, heads[before], right[after], right[around]])
    main = np.concatenate([words, heads[before], heads[after], words[around]])
    # Under a crossing arc, a span may hold words whose heads lie outside it.
    crossing = forest.crossing()
    crossed = np.r_[0, crossing.cumsum()]
    closed = crossed[last + 1] - crossed[first] == crossing[main]
    whole = roots[main] & (first == left[main]) & (last == right[main])
    kept = closed | whole
    return first[kept], last[kept], main[kept]


def _hashes(items: Iterable[object]) -> Hashes:
    return np.fromiter(map(hash, items), np.int64).view(np.uint64)


def _powers(base: int, count: int) -> Hashes:
    """base, base², ... modulo 2⁶⁴"""
    return np.full(count, base, np.uint64).cumprod()


def _span_hashes(values: Hashes, starts: Indices, stops: Indices) -> Hashes:
    """A polynomial hash of each span, the same wherever the span lies."""
    sums = np.zeros(len(values) + 1, np.uint64)
    np.cumsum(values * _powers(_BASE, len(values)), out=sums[1:])
    inverses = _powers(pow(_BASE, -1, 1 << 64), len(values)) * np.uint64(_BASE)
    return (sums[stops] - sums[starts]) * inverses[starts]


def _starts(*columns: NDArray[Any]) -> Indices:
    """Where each run of equal rows starts."""
    changes = np.any([column[1:] != column[:-1] for column in columns], axis=0)
    return np.flatnonzero(np.r_[len(columns[0]) > 0, changes])


def _totalled(records: Records) -> Records:
    """One record for each analysis of each phrase, in the order of their keys."""
    records = records[np.lexsort([records[name] for name in ("offset", "analysis", "key")])]
    starts = _starts(records["key"], records["analysis"])
    totals = records[starts]
    totals["count"] = np.add.reduceat(records["count"], starts)
    return totals


def _commonest(records: Records, limit: int) -> Records:
    """The records of `limit` phrases that have several, from the most frequent phrase down."""
    starts = _starts(records["key"])
    sizes = np.diff(starts, append=len(records))
    records, sizes = records[np.repeat(sizes > 1, sizes)], sizes[sizes > 1]
    starts = sizes.cumsum() - sizes
    ties = [np.minimum.reduceat(records[name], starts) for name in ("first", "offset", "size")]
    order = np.lexsort([*ties, -np.add.reduceat(records["count"], starts)])
    ranks = np.repeat(order.argsort(), sizes)
    return records[ranks.argsort()[: np.count_nonzero(ranks < limit)]]


def _variation(group: Records, tree_file: IO[bytes]) -> Variation:
    analyses: list[Analysis] = []
    for record in group[np.lexsort([group["first"], group["offset"], -group["count"]])]:
        if len(analyses) == MAX_ANALYSES:
            break
        _, _, offset, first, size, count = record.tolist()
        tree_file.seek(offset)
        file, *columns = json.loads(tree_file.readline())
        lines, words, upos, xpos, heads, deprels = (c[first : first + size] for c in columns)
        tags = [":".join(filter(None, pair)) or None for pair in zip(upos, xpos, strict=True)]
        heads = [head - first if first < head <= first + size else 0 for head in heads]
        deprels = [deprel if head else None for head, deprel in zip(heads, deprels, strict=True)]
        analyses.append(
            Analysis(count, file and Place(file, lines[0]), words, tags, heads, deprels)
        )
    return Variation("".join(analyses[0].words), analyses)


def _novel(found: Iterable[Variation]) -> Iterator[Variation]:
    """Those that do more than repeat the difference of a phrase within them."""
    shown: dict[int, dict[str, set[Any]]] = {}  # what each phrase disputes, by its length
    for variation in found:
        claims = [analysis.claims() for analysis in variation.analyses]
        disputed = set.union(*claims) - set.intersection(*claims)
        text = variation.text
        inner = [
            phrases[piece]
            for size, phrases in shown.items()
            for start in range(len(text) - size + 1)
            if (piece := text[start : start + size]) in phrases
        ]
        if not inner or disputed.difference(*inner):
            shown.setdefault(len(text), {})[text] = disputed
            yield variation
