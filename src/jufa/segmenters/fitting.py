"""One run of CRF training for a segmenter, from nothing or on top of a trained one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from jufa.component import Training
from jufa.decode.chain import posterior
from jufa.errors import DataError, UsageError
from jufa.features.templates import Sequences, Templates
from jufa.formats.word_lists import Entry
from jufa.learn.crf import CRF
from jufa.learn.problem import Examples
from jufa.learn.settings import Settings
from jufa.learn.trainer import train_crf
from jufa.segmenters.base import Segmenter, run_offsets
from jufa.segmenters.columns import OWN_COLUMNS, Columns, LexiconRoles
from jufa.segmenters.corpus_columns import CorpusColumns, following_symbols
from jufa.segmenters.examples import MarkedText
from jufa.segmenters.kernels.cutter import Cutter
from jufa.segmenters.table import CharacterTable, keys_by_frequency, table_slot
from jufa.segmenters.tagsets import TagSet
from jufa.text.kernels.units import Scanner, Units

TRUSTS = (1.0, 0.8, 0.6, 0.45, 0.35, 0.25)
TRUST_PRIOR = 300.0
"""In nats for each squared log of the trust: a few sentences cannot lower it much."""


class Start(NamedTuple):
    """The model to continue."""

    segmenter: Segmenter
    weights: CharacterTable | CRF


@dataclass(frozen=True)
class Fitting:
    scanner: Scanner
    tagset: TagSet
    templates: Templates
    settings: Settings
    prune: float
    lexicons: Sequence[Iterable[Entry]] = ()
    start: Start | None = None

    def run(
        self, text: MarkedText, training: Training
    ) -> tuple[CharacterTable | CRF, NDArray[np.float32]]:
        """The compacted weights, and the transitions."""
        columns = Columns([LexiconRoles(entries, self.scanner) for entries in self.lexicons])
        if self.templates.columns > len(columns.spans):
            columns = CorpusColumns(columns.lexicons, text)
        tabular, trust = self._fits_table(columns), self._trust(text)
        transitions = np.zeros_like(self.tagset.transition_mask)
        transitions += trust * self.start.segmenter.transitions if self.start else 0
        dev = MarkedText(self.scanner, training.dev)

        def old_scores(units: Units) -> NDArray[np.float32] | float:
            return trust * self.start.segmenter.cutter.scores(units) if self.start else 0.0

        def examples() -> Examples:
            scores = self.tagset.masks(text.edges)
            scores += old_scores(text.units) if self.start else 0
            moves = transitions + self.tagset.transition_mask
            return Examples(
                _TrainingCells.of(columns, text), *text.tags(self.tagset), scores, moves
            )

        def dev_score(crf: CRF) -> float:
            def scorer(units: Units) -> NDArray[np.float32]:
                return crf_scores(crf, columns, units) + old_scores(units)

            cutter = Cutter(self.scanner, scorer, self.tagset, transitions + crf.transitions())
            return dev.f_score(cutter.spans(dev.text, None)[1])

        crf = train_crf(
            self.templates,
            self.tagset.labels,
            examples(),
            replace(self.settings, seed=training.seed, threads=training.threads),
            dev_score if dev.text else None,
            partial(training.progress, "segmenter"),
        ).crf
        weights: CharacterTable | CRF = crf
        if tabular:
            skips = any(table_slot(t, columns) == (2, -1) for t in self.templates.unigram)
            keys = keys_by_frequency(text.symbols, text.offsets, columns, skips)
            weights = CharacterTable.compile(crf, columns, keys)
        if self.start:
            weights = _scaled(self.start.weights, trust) + weights  # type: ignore[operator]
        return weights.compacted(self.prune * trust), transitions + crf.transitions()

    def _trust(self, text: MarkedText) -> float:
        """The factor on the old model's scores that makes the new text likeliest.

        A model that is sure and wrong, as under another standard, would otherwise take more
        undoing than its knowledge is worth.
        """
        if not self.start:
            return 1.0
        old, tagset = self.start.segmenter, self.tagset
        scores = old.cutter.scores(text.units)

        def loss(trust: float) -> float:
            moves = trust * old.transitions + tagset.transition_mask
            free, marked = (
                posterior(trust * scores + tagset.masks(edges), moves, text.offsets).log_z.sum()
                for edges in (text.edges, text.marks)
            )
            return float(free - marked + TRUST_PRIOR * np.log(trust) ** 2)

        return min(TRUSTS, key=loss) if text.complete else 1.0

    def _fits_table(self, columns: Columns) -> bool:
        """Whether the model will be a table. Refuses what neither form can hold."""
        templates = self.templates
        templates.require_columns(len(columns.spans))
        for template in templates.bigram:
            if template.references:
                problem = "a segmenter takes only the bare B; `jufa crf` takes any"
                raise DataError(problem, template.place)
        wide = [template for template in templates.unigram if not table_slot(template, columns)]
        if columns.lexicons and templates.columns <= OWN_COLUMNS:
            raise UsageError("these templates read no lexicon column; leave out one or the other")
        if self.start and isinstance(self.start.weights, CRF):
            if list(map(str, templates)) != list(map(str, self.start.weights.templates)):
                raise UsageError("this model can be continued only with its own templates")
        elif wide and (self.start or templates.columns > OWN_COLUMNS):
            raise UsageError(
                f"{wide[0]} reads more than two near symbols, which rules out --from and the "
                "columns past 1; narrow it"
            )
        return not wide


@dataclass(frozen=True)
class _TrainingCells(Sequences):
    """Hashes a shard when it is asked for. `cells` has only a shape, as all would be large."""

    columns: Columns
    text: MarkedText

    @classmethod
    def of(cls, columns: Columns, text: MarkedText) -> Self:
        shape = len(text.symbols), len(columns.spans), 2
        return cls(np.broadcast_to(np.uint64(0), shape), text.offsets, columns, text)

    def __getitem__(self, chosen: slice) -> Any:
        first, last, _ = chosen.indices(len(self))
        units = slice(self.offsets[first], self.offsets[last])
        symbols, offsets = self.text.symbols[units], self.offsets[first : last + 1] - units.start
        cells = self.columns.cells(symbols, following_symbols(symbols, offsets))
        if isinstance(self.columns, CorpusColumns):
            self.columns.hold_out(cells, units)
        return Sequences(cells, offsets)


def crf_scores(crf: CRF, columns: Columns, units: Units) -> NDArray[np.float32]:
    return crf.scores(sequences_of(columns, units))


def sequences_of(columns: Columns, units: Units) -> Sequences:
    symbols, _, _, edges = units.arrays()
    offsets = run_offsets(edges)
    return Sequences(columns.cells(symbols, following_symbols(symbols, offsets)), offsets)


def _scaled(weights: CharacterTable | CRF, factor: float) -> CharacterTable | CRF:
    if isinstance(weights, CRF):
        unigram = replace(weights.unigram, scale=weights.unigram.scale * factor)
        return replace(weights, unigram=unigram)
    shapes = tuple(replace(shape, scale=shape.scale * factor) for shape in weights.shapes)
    return CharacterTable(shapes, weights.bias * np.float32(factor))
