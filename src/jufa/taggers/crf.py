"""Part-of-speech tagging by a CRF."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from jufa.component import Training
from jufa.errors import UsageError
from jufa.features.templates import Sequences, Templates, offsets_of
from jufa.formats.word_lists import Entry
from jufa.learn.crf import CRF
from jufa.learn.problem import Examples
from jufa.learn.settings import Settings, check_prune
from jufa.learn.trainer import train_crf
from jufa.state import State, require
from jufa.taggers.base import Chain, Tagger
from jufa.taggers.continuing import in_own_column, starting_crf
from jufa.taggers.kernels.columns import WordColumns
from jufa.taggers.kernels.paths import PathFinder
from jufa.taggers.labels import Labels, Marks, tag_pairs
from jufa.taggers.lexicon import Lexicon, corpus_entries
from jufa.taggers.settled import LEAD, SettledWords
from jufa.taggers.template_sets import WORD, corpus_templates, default_templates
from jufa.text import Sentence
from jufa.text.folding import Folding

DEFAULTS = Settings(epochs=10, rate=0.1, dropout=0.1, rarity=1.0)
FOR_MANY_WORDS = Settings(epochs=5, rate=0.15, rarity=1.0, min_count=2)
MANY_WORDS = 300_000
PRUNE = 0.1
BEAM = 3.0
"""A label this far behind the best, in log-probability, is not followed further."""


class CRFTagger(Tagger):
    algorithm = "crf"

    def __init__(self, folding: Folding, lexicon: Lexicon, crf: CRF, settled: SettledWords) -> None:
        self.folding, self.lexicon, self.crf, self.settled = folding, lexicon, crf, settled
        self.labels = Labels(crf.labels)
        self.columns = WordColumns(folding, lexicon)
        require(crf.templates.columns <= self.columns.count, "a template reads a missing column")
        plain = not crf.templates.bigram.columns
        self._finder = PathFinder(self.columns, crf, settled, BEAM) if plain else None

    def chain(self, words: list[str]) -> Chain:
        sequences = Sequences(self.columns.cells(words), offsets_of([len(words)]))
        scores, settled = self.crf.scores(sequences), self.settled(_word_keys(sequences))
        scores[settled >= 0, settled[settled >= 0]] += LEAD
        return scores, self.crf.transitions(sequences)

    def best(self, words: list[str]) -> list[int]:
        return self._finder.best(words) if self._finder else super().best(words)

    @classmethod
    def train(
        cls,
        sentences: Sequence[Sentence],
        training: Training,
        *,
        base: "CRFTagger | None" = None,
        templates: Templates | None = None,
        lexicons: Sequence[Iterable[Entry]] = (),
        prune: float = PRUNE,
        **settings: Any,
    ) -> Self:
        """`settings` are fields of `jufa.learn.settings.Settings`."""
        check_prune(prune)
        if base and (templates or lexicons or base.crf.templates.bigram.columns):
            raise UsageError(
                "a tagger is continued with its own templates and lexicons, and only if its one "
                "B template is bare"
            )
        many_words = sum(map(len, sentences)) > MANY_WORDS
        large = many_words and not lexicons
        if large and not base and not templates:
            lexicons, templates = [corpus_entries(sentences)], corpus_templates()
        folding = base.folding if base else Folding.standard()
        lexicon = base.lexicon if base else Lexicon.of(lexicons, folding)
        templates = base.crf.templates if base else templates or default_templates(len(lexicons))
        sentences = in_own_column(base.labels, sentences) if base else sentences
        start = starting_crf(base, base.crf, sentences) if base else None
        labels = Labels(start.labels) if start else Labels.collect(sentences)
        defaults = FOR_MANY_WORDS if large else DEFAULTS
        columns = WordColumns(folding, lexicon)

        def examples(sentences: Sequence[Sentence], marks: Marks) -> Examples:
            sequences = _sequences(columns, sentences)
            scores = (start.scores(sequences), start.transitions()) if start else (None, None)
            return Examples(sequences, *marks, *scores)

        held_out = in_own_column(labels, training.dev)
        # With no known tag, every pass would score alike and training would stop too soon.
        telling = any(labels.knows(pair) for s in held_out for pair in tag_pairs(s))
        dev = examples(held_out, labels.encode(held_out)) if telling else None
        gold, allowed = labels.encode(sentences)
        crf = train_crf(
            templates,
            labels.names,
            examples(sentences, (gold, allowed)),  # Unnamed, so the trainer can free its cells.
            defaults.updated(**settings, seed=training.seed, threads=training.threads),
            dev.accuracy if dev else None,
            partial(training.progress, "tagger"),
        ).crf
        settled = SettledWords()
        if base and labels.names[: len(base.labels.names)] == base.labels.names:
            settled = base.settled.without_contradicted(
                _word_keys(_sequences(columns, sentences)), gold
            )
        elif many_words:
            settled = SettledWords.of(_word_keys(_sequences(columns, sentences)), gold)
        return cls(folding, lexicon, (start + crf if start else crf).compacted(prune), settled)

    def to_state(self) -> State:
        return State().with_parts(
            folding=self.folding.to_state(),
            lexicon=self.lexicon.to_state(),
            crf=self.crf.to_state(),
            settled=self.settled.to_state(),
        )

    @classmethod
    def from_state(cls, state: State) -> Self:
        crf = CRF.from_state(state.part("crf"))
        settled = SettledWords()
        if "settled" in state.settings:  # The first stored form has none.
            settled = SettledWords.from_state(state.part("settled"), len(crf.labels))
        folding, lexicon = state.part("folding"), state.part("lexicon")
        return cls(Folding.from_state(folding), Lexicon.from_state(lexicon), crf, settled)


def _sequences(columns: WordColumns, sentences: Sequence[Sentence]) -> Sequences:
    words = [word for sentence in sentences for word in sentence.words]
    return Sequences(columns.cells(words), offsets_of(filter(None, map(len, sentences))))


def _word_keys(sequences: Sequences) -> NDArray[np.uint64]:
    return sequences.cells[:, WORD, 0].copy()  # A view would keep all the cells.
