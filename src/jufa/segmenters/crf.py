"""Segmentation as tagging, by a CRF."""

from collections.abc import Iterable, Sequence
from functools import partial as bind
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from jufa.component import Training
from jufa.errors import DataError, UsageError
from jufa.features.templates import Templates
from jufa.formats.word_lists import Entry
from jufa.learn.crf import CRF
from jufa.learn.settings import Settings, check_prune
from jufa.segmenters.base import Segmenter
from jufa.segmenters.columns import OWN_COLUMNS, Columns
from jufa.segmenters.discovery import discover
from jufa.segmenters.examples import MarkedText
from jufa.segmenters.fitting import Fitting, Start, crf_scores
from jufa.segmenters.kernels.table import TableScorer
from jufa.segmenters.listed_words import in_contexts, in_raw_text
from jufa.segmenters.table import CharacterTable
from jufa.segmenters.tagsets import TagSet
from jufa.segmenters.template_sets import corpus_templates, default_templates, local_templates
from jufa.state import State, require
from jufa.text import Sentence
from jufa.text.folding import Folding
from jufa.text.kernels.units import Scanner

FROM_CORPUS = Settings(epochs=5, rate=0.15, rarity=0.3)
WITH_LEXICON = Settings(epochs=10, rate=0.1, dropout=0.1, rarity=1.0)
LOCAL = Settings(epochs=10, rate=0.4, rarity=0.3)
FEW_WORDS = 500
"""A smaller corpus says too little about a standard, so only its own pairs are learnt."""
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
        plain = isinstance(weights, CRF) and bind(crf_scores, weights, Columns())
        super().__init__(folding, tagset, plain or TableScorer(weights), transitions)

    @classmethod
    def train(
        cls,
        sentences: Sequence[Sentence],
        training: Training,
        *,
        base: Self | None = None,
        templates: Templates | None = None,
        tags: int | None = None,
        lexicons: Sequence[Iterable[Entry]] = (),
        partial: Sequence[Sentence] = (),
        words: Iterable[Entry] | None = None,
        raw: Sequence[str] = (),
        prune: float = PRUNE,
        **settings: Any,
    ) -> Self:
        """Learn from sentences and from the fixed words of `partial` ones; then learn `words`.

        Those are learnt where they occur in the `raw` lines, if any. Given `raw` alone, it
        discovers them. `settings` are fields of `jufa.learn.settings.Settings`.
        """
        check_prune(prune)
        if base and tags not in (None, len(base.tagset)):
            raise UsageError(f"the model to continue has {len(base.tagset)} tags, not {tags}")
        if not sentences and not base:
            raise UsageError("give a segmented corpus too, or a model to continue (--from default)")
        if base and not sentences and not partial:
            if templates or lexicons:
                raise UsageError("templates and lexicons need a corpus or partly marked text")
            return base._with_words(words, raw, training, prune=prune, **settings)
        folding = base.folding if base else Folding.standard()
        tagset = base.tagset if base else TagSet(4 if tags is None else tags)
        scanner = Scanner(folding)
        text = MarkedText(scanner, sentences, partial)
        if base and not sentences:
            text.assume_sure_cuts(base)
        own_templates, defaults = _defaults(base, len(lexicons), sum(map(len, sentences)))
        start = Start(base, base.weights) if base else None
        chosen = templates or own_templates, defaults.updated(**settings)
        fitting = Fitting(scanner, tagset, *chosen, prune, lexicons, start)
        model = cls(folding, tagset, *fitting.run(text, training))
        if words is None and not raw:
            return model
        return model._with_words(words, raw, training, prune=prune)

    def _with_words(
        self, words: Iterable[Entry] | None, raw: Sequence[str], training: Training, **options: Any
    ) -> Self:
        if not isinstance(self.weights, CharacterTable):
            raise UsageError("to learn words, every template must read at most two near symbols")
        if words is None:  # Nobody reviews these, so they must keep to the model's standard.
            listed = [new.word for new in discover(self, raw, compounds=False)]
        else:
            listed = list(dict.fromkeys(entry.word for entry in words if entry.frequency != 0))
        if not listed:
            raise DataError("there are no new words to learn; give more raw text, or list some")
        marked = [
            *in_contexts(listed, self.weights.shapes[0].keys, training.seed),
            *in_raw_text(listed, raw, self),
        ]
        return self.train((), training, base=self, partial=marked, **options)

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


def _defaults(base: CRFSegmenter | None, lexicons: int, words: int) -> tuple[Templates, Settings]:
    """For a corpus of this many words."""
    if base and isinstance(base.weights, CRF):
        return base.weights.templates, FROM_CORPUS
    if base and words < FEW_WORDS and not lexicons:
        return local_templates(), LOCAL
    if base:  # Fewer steps must be longer ones.
        rate = min(max(0.8 / max(words, 1) ** 0.25, 0.05), 0.15)
        return default_templates(lexicons), Settings(epochs=8, rate=rate, rarity=0.3)
    if lexicons:
        return default_templates(lexicons), WITH_LEXICON
    return corpus_templates(), FROM_CORPUS
