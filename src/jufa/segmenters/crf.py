"""Segmentation as tagging, by a CRF."""

from collections.abc import Iterable, Sequence
from functools import partial as bind
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from jufa.component import Training
from jufa.errors import DataError, UsageError
from jufa.features.templates import Sequences, Templates
from jufa.formats.word_lists import Entry
from jufa.learn.crf import CRF
from jufa.learn.problem import Examples
from jufa.learn.settings import Settings
from jufa.learn.trainer import train_crf
from jufa.segmenters.base import Segmenter, run_offsets
from jufa.segmenters.columns import OWN_COLUMNS, Columns, LexiconRoles
from jufa.segmenters.examples import MarkedText
from jufa.segmenters.kernels.cutter import Cutter
from jufa.segmenters.kernels.table import PADDING, TableScorer
from jufa.segmenters.table import CharacterTable, keys_by_frequency, table_slot
from jufa.segmenters.tagsets import TagSet
from jufa.segmenters.template_sets import default_templates
from jufa.state import State, require
from jufa.text import Sentence
from jufa.text.folding import Folding
from jufa.text.kernels.units import Scanner, Units

DEFAULTS = Settings(epochs=10, rate=0.1, dropout=0.1, rarity=1.0)
PRUNE = 0.1


class CRFSegmenter(Segmenter):
    """Templates over one or two near symbols compile to a table; others stay a plain CRF."""

    algorithm = "crf"

    def __init__(
        self,
        folding: Folding,
        tagset: TagSet,
        weights: CharacterTable | CRF,
        transitions: NDArray[np.float32],
    ) -> None:
        self.weights = weights
        scorer = (
            bind(_scores, weights, Columns()) if isinstance(weights, CRF) else TableScorer(weights)
        )
        super().__init__(folding, tagset, scorer, transitions)

    @classmethod
    def train(
        cls,
        sentences: Sequence[Sentence],
        training: Training,
        *,
        base: "CRFSegmenter | None" = None,
        templates: Templates | None = None,
        tags: int | None = None,
        lexicons: Sequence[Iterable[Entry]] = (),
        partial: Sequence[Sentence] = (),
        prune: float = PRUNE,
        **settings: Any,
    ) -> Self:
        """`settings` are fields of `jufa.learn.settings.Settings`."""
        folding = base.folding if base else Folding.standard()
        tagset = base.tagset if base else TagSet(tags or 4)
        if base and isinstance(base.weights, CRF):
            templates = templates or base.weights.templates
        scanner = Scanner(folding)
        columns = Columns([LexiconRoles(entries, scanner) for entries in lexicons])
        templates = templates or default_templates(len(lexicons))
        tabular = _fits_table(templates, columns, tags, base)
        text = MarkedText(scanner, sentences, partial)
        scores, transitions = tagset.masks(text.edges), np.zeros_like(tagset.transition_mask)
        if base:
            scores += base.cutter.scores(text.units)
            transitions = base.transitions
        sequences = _sequences(columns, text.units)
        examples = Examples(
            sequences, *text.tags(tagset), scores, transitions + tagset.transition_mask
        )
        dev = MarkedText(scanner, training.dev)

        def dev_score(crf: CRF) -> float:
            def scorer(units: Units) -> NDArray[np.float32]:
                return _scores(crf, columns, units) + (base.cutter.scores(units) if base else 0)

            cutter = Cutter(scanner, scorer, tagset, transitions + crf.transitions())
            return dev.f_score(cutter.spans(dev.text, None)[1])

        crf = train_crf(
            templates,
            tagset.labels,
            examples,
            DEFAULTS.updated(**settings, seed=training.seed, threads=training.threads),
            dev_score if dev.text else None,
            bind(training.progress, "segmenter"),
        ).crf
        del examples, sequences
        weights: Any = crf
        if tabular:
            skips = any(table_slot(t, columns) == (2, -1) for t in templates.unigram)
            keys = keys_by_frequency(text.symbols, text.offsets, columns, skips)
            weights = CharacterTable.compile(crf, columns, keys)
        weights = base.weights + weights if base else weights
        return cls(folding, tagset, weights.compacted(prune), transitions + crf.transitions())

    def to_state(self) -> State:
        part = "crf" if isinstance(self.weights, CRF) else "table"
        state = State({"tags": len(self.tagset)}, {"transitions": self.transitions})
        return state.with_parts(folding=self.folding.to_state(), **{part: self.weights.to_state()})

    @classmethod
    def from_state(cls, state: State) -> Self:
        tags = state.setting("tags", int)
        require(tags in (4, 6), "a segmenter has 4 or 6 tags")
        weights: CharacterTable | CRF
        if "crf" in state.settings:
            weights = CRF.from_state(state.part("crf"))
            fits = len(weights.labels) == tags and weights.templates.columns <= OWN_COLUMNS
            require(fits, "the CRF does not fit the segmenter")
        else:
            weights = CharacterTable.from_state(state.part("table"), tags)
        transitions = state.array("transitions", np.float32, tags, tags)
        return cls(Folding.from_state(state.part("folding")), TagSet(tags), weights, transitions)


def _fits_table(
    templates: Templates, columns: Columns, tags: int | None, base: CRFSegmenter | None
) -> bool:
    """Whether the model will be a table. Refuses what neither form can hold."""
    templates.require_columns(len(columns.spans))
    for template in templates.bigram:
        if template.references:
            raise DataError(
                "a segmenter takes only the bare B; `jufa crf` takes any", template.place
            )
    tabular = all(table_slot(template, columns) for template in templates.unigram)
    if columns.lexicons and templates.columns <= OWN_COLUMNS:
        raise UsageError("these templates read no lexicon column; leave out one or the other")
    if columns.lexicons and not tabular:
        raise UsageError("with a lexicon, each template must read at most two neighbouring symbols")
    if base and tags not in (None, len(base.tagset)):
        raise UsageError(f"the model to continue has {len(base.tagset)} tags, not {tags}")
    if base and isinstance(base.weights, CRF):
        if list(map(str, templates)) != list(map(str, base.weights.templates)):
            raise UsageError("this model can be continued only with its own templates")
    elif base and not tabular:
        raise UsageError("to continue this model, templates must read at most two near symbols")
    return tabular


def _sequences(columns: Columns, units: Units) -> Sequences:
    symbols, _, _, edges = units.arrays()
    offsets = run_offsets(edges)
    following = np.roll(symbols, -1)
    following[offsets[1:] - 1] = PADDING[2]
    return Sequences(columns.cells(symbols, following), offsets)


def _scores(crf: CRF, columns: Columns, units: Units) -> NDArray[np.float32]:
    return crf.scores(_sequences(columns, units))
