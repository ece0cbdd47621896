"""jieba's `analyse`: keywords by tf-idf and TextRank."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import repeat
from typing import Any

from jufa import jieba
from jufa.files import FilePath, read_lines
from jufa.jieba import posseg
from jufa.jieba.tokenizer import Text
from jufa.keywords import Ranking, Rarity, by_textrank, by_tfidf, open_rarity, read_rarity
from jufa.keywords.extraction import STOP_WORDS, as_set, candidates
from jufa.keywords.ranking import WINDOW


class KeywordExtractor:
    def __init__(self) -> None:
        self.tokenizer, self.postokenizer = jieba.dt, posseg.dt
        self.stop_words = set(STOP_WORDS)

    def set_stop_words(self, stop_words_path: FilePath) -> None:
        """Add the words of a file, one a line."""
        self.stop_words.update([line.strip().lower() for line in read_lines(stop_words_path)])

    def _keywords(
        self,
        rank: Callable[[list[str | None]], Ranking],
        sentence: Text,
        topK: int | None,
        withWeight: bool,
        allowPOS: Iterable[str],
        withFlag: bool,
    ) -> list[Any]:
        if allowed := as_set(allowPOS or ()):
            pairs = self.postokenizer.lcut(sentence)
            words, kept = [p.word for p in pairs], [p.flag in allowed for p in pairs]
        else:
            words = self.tokenizer.lcut(sentence)
        chosen = candidates(words, kept if allowed else repeat(True), self.stop_words)
        ranking: list[tuple[Any, float]] = rank(chosen)[: topK or None]
        if allowed and withFlag:
            # A word has one weight, so it goes under the commonest of its allowed tags.
            uses = Counter(pair for pair, word in zip(pairs, chosen, strict=True) if word)
            flagged = {pair.word: pair for pair, _ in reversed(uses.most_common())}
            ranking = [(flagged[word], weight) for word, weight in ranking]
        return ranking if withWeight else [word for word, _ in ranking]


class TFIDF(KeywordExtractor):
    def __init__(self, idf_path: FilePath | None = None) -> None:
        super().__init__()
        self._rarity: Rarity | None = read_rarity(idf_path) if idf_path else None

    def set_idf_path(self, idf_path: FilePath) -> None:
        self._rarity = read_rarity(idf_path)

    def extract_tags(
        self,
        sentence: Text,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Iterable[str] = (),
        withFlag: bool = False,
    ) -> list[Any]:
        def rank(words: list[str | None]) -> Ranking:
            return by_tfidf(words, self._rarity or open_rarity())

        return self._keywords(rank, sentence, topK, withWeight, allowPOS, withFlag)


class TextRank(KeywordExtractor):
    span = WINDOW

    def textrank(
        self,
        sentence: Text,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Iterable[str] = ("ns", "n", "vn", "v"),
        withFlag: bool = False,
    ) -> list[Any]:
        def rank(words: list[str | None]) -> Ranking:
            return by_textrank(words, self.span)

        return self._keywords(rank, sentence, topK, withWeight, allowPOS, withFlag)

    extract_tags = textrank


default_tfidf = TFIDF()
default_textrank = TextRank()
extract_tags = tfidf = default_tfidf.extract_tags
set_idf_path = default_tfidf.set_idf_path
textrank = default_textrank.textrank


def set_stop_words(stop_words_path: FilePath) -> None:
    default_tfidf.set_stop_words(stop_words_path)
    default_textrank.stop_words |= default_tfidf.stop_words
