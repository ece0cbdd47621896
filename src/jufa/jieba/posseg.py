"""jieba's `posseg`: coarse words with jieba's tags."""

from collections.abc import Iterator
from dataclasses import dataclass

from jufa import jieba
from jufa.jieba.tokenizer import Text, Tokenizer
from jufa.pipeline.jieba_tags import jieba_tags


@dataclass(order=True, unsafe_hash=True, slots=True, repr=False)
class pair:
    word: str
    flag: str

    def __iter__(self) -> Iterator[str]:
        return iter((self.word, self.flag))

    def __str__(self) -> str:
        return f"{self.word}/{self.flag}"

    def __repr__(self) -> str:
        return f"pair({self.word!r}, {self.flag!r})"

    def encode(self, encoding: str) -> bytes:
        return str(self).encode(encoding)


class POSTokenizer:
    def __init__(self, tokenizer: Tokenizer | None = None) -> None:
        self.tokenizer = tokenizer or Tokenizer()

    def initialize(self, dictionary: str | None = None) -> None:
        self.tokenizer.initialize(dictionary)

    def lcut(self, sentence: Text, HMM: bool = True, use_paddle: bool = False) -> list[pair]:
        words = self.tokenizer.lcut(sentence)
        return list(map(pair, words, self.flags(words)))

    def cut(self, sentence: Text, HMM: bool = True, use_paddle: bool = False) -> Iterator[pair]:
        yield from self.lcut(sentence)

    def flags(self, words: list[str]) -> list[str]:
        return jieba_tags(words, self.tokenizer.vocabulary, self.tokenizer.user_words.tags)


dt = POSTokenizer(jieba.dt)
cut = dt.cut
initialize = dt.initialize
lcut = dt.lcut
