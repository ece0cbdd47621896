"""A model and a user dictionary, ready to analyse text."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice, pairwise
from typing import TYPE_CHECKING, Any

from jufa.component import Annotator
from jufa.errors import ModelError, UsageError
from jufa.models import Model
from jufa.models.vocabulary import default_vocabulary
from jufa.pipeline.doc import Doc
from jufa.pipeline.given import Given, as_doc
from jufa.segmenters.base import Segmenter
from jufa.segmenters.dictionary import Dictionary, UserWords
from jufa.segmenters.kernels.joiner import Joiner
from jufa.state import require
from jufa.text import UPOS_TAGS, Column, Sentence
from jufa.text.kernels.sentence_ends import sentence_ends
from jufa.text.sentence import ANNOTATIONS, TAGS

if TYPE_CHECKING:
    from jufa.segmenters.discovery import NewWord
    from jufa.segmenters.explanation import Decision

MAX_BEST = 1000
BATCH_CHARACTERS = 4096


class Pipeline:
    """Threads can share one, and it can be forked and pickled."""

    def __init__(self, model: Model, user_words: UserWords | None = None) -> None:
        self.model = model
        self._user_words = Dictionary(() if user_words is None else user_words)
        self._matcher = self._user_words.matcher
        found = model.filling("words") or Model.load().filling("words")
        require(isinstance(found[0], Segmenter), "its first component is not a segmenter")
        assert isinstance(found[0], Segmenter)
        self.segmenter = found[0]
        """The model's own or, if it has none, the default model's."""
        self.cutter = self.segmenter.cutter

    @property
    def user_words(self) -> Dictionary:
        """This pipeline's own dictionary, which can be edited at any time."""
        return self._user_words

    def cut(self, text: str | Given, coarse: bool = False) -> list[str]:
        """The words of a text. White space is never a word, and given words stay as they are.

        Coarse words are runs of those, with affixes, dates and the parts of names joined.
        """
        if type(text) is not str:
            if not isinstance(text, str):
                return [token.text for token in self.analyse(text, ())]
            text = str.__str__(text)
        return self.cutter.cut(text, self._matcher, self._joiner if coarse else None)

    def cut_for_search(self, text: str) -> list[tuple[str, int, int]]:
        """(word, start, end) for each coarse word, then for its fine words if it has several."""
        return self.cutter.nested(str.__str__(text), self._matcher, self._joiner)

    def cut_lines(self, text: str, coarse: bool = False) -> str:
        """The same lines, with a space between words and U+00A0 for a word's own spaces."""
        return self.cutter.spaced(text, self._matcher, self._joiner if coarse else None)

    def tag(self, text: str | Given) -> list[tuple[str, str]]:
        """Each word with its UPOS or, if the model knows no UPOS, its XPOS."""
        column, tagger = self._quick_tagger
        if type(text) is str and tagger and not self._user_words.tags:
            words, starts, ends = self.cutter.spans(text, self._matcher)
            return tagger.pairs(words, sentence_ends(text, words, starts, ends), column)
        sentences = self.analyse(text, TAGS).sentences
        return [pair for s in sentences for pair in zip(s.words, s.column(column), strict=True)]

    def parse(
        self, text: str | Given, *, keep: Sequence[Column] = TAGS, confidence: bool = False
    ) -> Doc:
        """Words, tags and a tree for each sentence.

        Given words always stay. So do cells marked fixed, and the known cells of the columns in
        `keep`. The argument itself is never changed.
        """
        if not self.model.fills("heads"):
            raise ModelError("this model has no parser; train one, or train with --from default")
        return self.analyse(text, ANNOTATIONS, keep=keep, confidence=confidence)

    def analyse(
        self,
        text: str | Given,
        columns: Sequence[Column] = ANNOTATIONS,
        *,
        keep: Sequence[Column] = TAGS,
        confidence: bool = False,
    ) -> Doc:
        """As `parse`, running only those of the model's components that fill `columns`."""
        doc = self._split(text, confidence) if isinstance(text, str) else as_doc(text, keep)
        annotators = [c for c in self.model.filling(*columns) if isinstance(c, Annotator)]
        for sentence in doc.sentences:
            if self._user_words.tags:
                self._fix_user_tags(sentence)
            for annotator in annotators:
                annotator.annotate(sentence, confidence=confidence)
        return doc

    def pipe(self, texts: Iterable[str | Given], workers: int = 1, **options: Any) -> Iterator[Doc]:
        """`analyse` each text, lazily and in order, reading only a little ahead."""
        from jufa.parallel import ordered_map

        if isinstance(texts, str):
            raise UsageError("pipe takes many texts; use parse for one")
        batches = _batches(texts) if workers > 1 else ([text] for text in texts)
        return chain.from_iterable(
            ordered_map(lambda batch: [self.analyse(t, **options) for t in batch], batches, workers)
        )

    def best_cuts(self, text: str, n: int) -> list[tuple[list[str], float]]:
        """The `n` likeliest segmentations, each with its probability."""
        return list(islice(self.segmenter.ranked_cuts(text, self._matcher), _checked_count(n)))

    def best_tags(self, text: str | Given, n: int) -> list[tuple[list[tuple[str, str]], float]]:
        """The `n` likeliest results of `tag`, each with its probability given the words."""
        column, tagger = self._quick_tagger
        if tagger is None:
            raise UsageError("this model's tagger cannot rank taggings; use confidence instead")
        n = _checked_count(n)
        best: list[tuple[list[tuple[str, str]], float]] = [([], 1.0)]
        for sentence in self.analyse(text, ()).sentences:
            ranked = [
                (list(zip(sentence.words, tags, strict=True)), probability)
                for tags, probability in tagger.best_tags(sentence, column, n)
            ]
            # The i-th of one list with the j-th of the other has i * j results at least as good.
            pairs = [(a, b) for i, a in enumerate(best, 1) for b in ranked[: n // i]]
            pairs.sort(key=lambda pair: -pair[0][1] * pair[1][1])
            best = [(a + b, p * q) for (a, p), (b, q) in pairs[:n]]
        return best

    def explain(self, text: str) -> list["Decision"]:
        """Why the text is, or is not, cut at each place."""
        from jufa.segmenters.explanation import explain

        return explain(self.segmenter, text, self._matcher)

    def discover(self, lines: Iterable[str], **options: Any) -> list["NewWord"]:
        """The words of a raw text that this pipeline misses; see `segmenters.discovery`."""
        from jufa.segmenters.discovery import discover

        lines = lines.splitlines() if isinstance(lines, str) else lines
        return discover(self.segmenter, lines, self._matcher, **options)

    def cut_probabilities(self, text: str) -> list[float]:
        """For each offset from 0 to `len(text)`, the probability of a word's edge there."""
        return self.segmenter.cut_probabilities(text, self._matcher).tolist()

    def _split(self, text: str, confidence: bool) -> Doc:
        text = str.__str__(text)
        words, starts, ends = self.cutter.spans(text, self._matcher)
        edges = [*pairwise([0, *sentence_ends(text, words, starts, ends)])]
        doc = Doc(text, [Sentence(text, words[a:b], starts[a:b], ends[a:b]) for a, b in edges])
        if confidence and words:
            chances = self.segmenter.word_confidence(text, starts, ends, self._matcher)
            for sentence, (a, b) in zip(doc.sentences, edges, strict=True):
                sentence.confidence["words"] = chances[a:b]
        return doc

    def _fix_user_tags(self, sentence: Sentence) -> None:
        for index, word in enumerate(sentence.words):
            if tag := self._user_words.get(word):
                column: Column = "upos" if tag in UPOS_TAGS and self.model.fills("upos") else "xpos"
                if index not in sentence.fixed.get(column, ()):
                    sentence.fix(column, index, tag)

    @cached_property
    def _joiner(self) -> Joiner:
        return default_vocabulary().joiner

    @cached_property
    def _quick_tagger(self) -> tuple[Column, Any]:
        """The column that `tag` gives, and its tagger if that can work on bare lists of words."""
        from jufa.taggers.base import Tagger

        for column in TAGS:
            if found := self.model.filling(column):
                alone = len(found) == 1 and isinstance(found[0], Tagger)
                return column, found[0] if alone else None
        raise ModelError("this model has no tagger; train one, or train with --from default")

    def __reduce__(self) -> tuple[Any, ...]:
        return Pipeline, (self.model, self._user_words)


def _checked_count(n: int) -> int:
    if not 1 <= n <= MAX_BEST:
        raise UsageError(f"ask for 1 to {MAX_BEST} results, not {n}")
    return n


def _batches(texts: Iterable[str | Given]) -> Iterator[list[str | Given]]:
    batch: list[str | Given] = []
    size = 0
    try:
        for text in texts:
            batch.append(text)
            size += 16 + (len(text) if hasattr(text, "__len__") else 0)
            if size >= BATCH_CHARACTERS:
                yield batch
                batch, size = [], 0
    except Exception:
        yield batch  # The texts before a failure are still analysed.
        raise
    yield batch
