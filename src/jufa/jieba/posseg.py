"""jieba's `posseg`: coarse words with jieba's tags."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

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

    def lcut(self, sentence: Text, HMM: bool = True, use_paddle: bool = False) -> list[pair]:
        words = self.tokenizer.lcut(sentence)
        flags = jieba_tags(words, self.tokenizer.vocabulary, self.tokenizer.user_words.tags)
        return list(map(pair, words, flags))

    def cut(self, sentence: Text, HMM: bool = True, use_paddle: bool = False) -> Iterator[pair]:
        yield from self.lcut(sentence)

    def __getattr__(self, name: str) -> Any:
        """As in jieba, `add_word`, `load_userdict` and the like are the tokenizer's."""
        if name.startswith("_") or name == "tokenizer":
            raise AttributeError(name)
        return getattr(self.tokenizer, name)


dt = POSTokenizer(jieba.dt)
cut = dt.cut
initialize = dt.initialize
lcut = dt.lcut
