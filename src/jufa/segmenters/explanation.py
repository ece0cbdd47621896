"""Why a text is cut where it is."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from jufa.decode.chain import viterbi
from jufa.errors import DataError
from jufa.features.kernels.matcher import Matcher
from jufa.learn.crf import CRF
from jufa.segmenters.base import Lattice, Segmenter, run_offsets
from jufa.segmenters.columns import Columns
from jufa.segmenters.crf import CRFSegmenter
from jufa.segmenters.fitting import sequences_of
from jufa.segmenters.maxmatch import MaxMatchSegmenter
from jufa.segmenters.table import PLACES, padded, shape_keys
from jufa.segmenters.tagsets import CUT, GAP, JOIN
from jufa.text.kernels.units import STAND_INS

MAX_CHARACTERS = 2000
PRIOR = "(prior)"
"""The weights that read no character: how long words are, and which lengths follow which."""
Feature = tuple[str, NDArray[np.float32]]
"""A name, and what it adds to the score of each tag."""


@dataclass(frozen=True)
class Decision:
    offset: int
    """The place is just before this character."""
    around: str
    """The units on its two sides, with a bar between them if it is cut."""
    cut: bool
    probability: float
    cause: str
    """One of "model", "text rule" and "dictionary"."""
    detail: str = ""
    features: dict[str, float] = field(default_factory=dict)
    """Strongest first, what each adds to the lead over the best cutting that differs here."""


def explain(segmenter: Segmenter, text: str, matcher: Matcher | None = None) -> list[Decision]:
    """A decision for each place between units, and one for each unit of several characters."""
    if len(text) > MAX_CHARACTERS:
        raise DataError(f"explain takes at most {MAX_CHARACTERS} characters; give a shorter text")
    lattice, cuts = segmenter.lattice(text, matcher), segmenter.cut_probabilities(text, matcher)
    units = [text[start:end] for start, end in zip(lattice.starts, lattice.ends, strict=True)]
    kinds = [STAND_INS.get(chr(symbol)) for symbol in lattice.symbols.tolist()]
    ruled = segmenter.cutter.units(text, None).arrays()[3]
    words, starts, _ = segmenter.cutter.spans(text, matcher)
    rivalry, decisions = _Rivalry(segmenter, text, lattice, units), []
    for unit, start in enumerate(lattice.starts.tolist()):
        if unit:
            word = int(np.searchsorted(starts, start, "right")) - 1
            cut, edge = starts[word] == start, lattice.edges[unit]
            place = start, ("|" * cut).join(units[unit - 1 : unit + 1]), cut
            if edge != ruled[unit] and matcher:
                entries = [w for w in words[word - cut : word + 1] if matcher.get(w) is not None]
                decisions.append(Decision(*place, 1.0, "dictionary", ", ".join(entries)))
            elif edge:
                rule = "white space" if edge & GAP else "an emoji or an address stands alone"
                rule = "a number stays whole" if edge == JOIN else rule
                decisions.append(Decision(*place, 1.0, "text rule", rule))
            elif isinstance(segmenter, MaxMatchSegmenter):
                decisions.append(Decision(*place, 1.0, "model", f"took {words[word - cut]}"))
            else:
                chance = float(cuts[start] if cut else 1 - cuts[start])
                decisions.append(Decision(*place, chance, "model", "", rivalry.at(unit, cut)))
        if len(units[unit]) > 1:
            rule = f"one {kinds[unit] or 'sign'}"
            decisions.append(Decision(start + 1, units[unit], False, 1.0, "text rule", rule))
    return decisions


class _Rivalry:
    """Compares the best tags with the best ones that decide one place the other way."""

    def __init__(self, segmenter: Segmenter, text: str, lattice: Lattice, units: list[str]) -> None:
        self.segmenter, self.lattice = segmenter, lattice
        self.features: list[list[Feature]] = [[] for _ in units]
        for unit, feature in _features(segmenter, text, lattice, units):
            self.features[unit].append(feature)
        self.best = self._tags(lattice.edges)

    def at(self, unit: int, cut: bool) -> dict[str, float]:
        edges = self.lattice.edges.copy()
        edges[unit] = JOIN if cut else CUT
        rival = self._tags(edges)
        leads: dict[str, float] = defaultdict(float)
        for changed in np.flatnonzero(rival != self.best):
            for name, weights in self.features[changed]:
                leads[name] += float(weights[self.best[changed]] - weights[rival[changed]])
        ours, theirs = (self.segmenter.transitions[t[:-1], t[1:]] for t in (self.best, rival))
        leads[PRIOR] += float((ours - theirs)[edges[1:-1] & GAP == 0].sum())
        ranked = sorted(leads.items(), key=lambda item: -abs(item[1]))
        return {name: round(lead, 4) for name, lead in ranked if round(lead, 4)}

    def _tags(self, edges: NDArray[np.uint8]) -> NDArray[np.int32]:
        scores = self.lattice.scores + self.segmenter.tagset.masks(edges)
        return viterbi(scores, self.segmenter.legal_transitions, run_offsets(edges))


def _features(
    segmenter: Segmenter, text: str, lattice: Lattice, units: list[str]
) -> Iterator[tuple[int, Feature]]:
    """Every part of every unit's scores."""
    scanned = segmenter.cutter.units(text, None)
    if not isinstance(segmenter, CRFSegmenter):
        for unit, scores in enumerate(segmenter.cutter.scores(scanned)):
            yield unit, (units[unit], scores)
    elif isinstance(crf := segmenter.weights, CRF):
        keys = crf.templates.unigram.keys(sequences_of(Columns(), scanned))
        for column, template in enumerate(crf.templates.unigram):
            for unit, scores in enumerate(crf.unigram.sum(keys[:, [column]])):
                yield unit, (str(template), scores)
    else:
        offsets = run_offsets(lattice.edges)
        window = padded(lattice.symbols, offsets)
        places = np.arange(len(units)) + 4 * np.cumsum(lattice.edges[:-1] & GAP > 0) - 2
        names = dict(zip(places.tolist(), units, strict=True))
        for unit in range(len(units)):
            yield unit, (PRIOR, crf.bias)
        for shape, weights in enumerate(crf.shapes):
            rows = weights.values[weights.index.find_all(shape_keys(window, shape))] * weights.scale
            for slot, row in enumerate(np.split(rows, len(PLACES[shape]), axis=1)):
                for unit, first in enumerate((places + PLACES[shape][slot]).tolist()):
                    a, b = names.get(first, "␣"), names.get(first + shape, "␣")
                    yield unit, ((a, a + b, f"{a}_{b}")[shape], row[first])
