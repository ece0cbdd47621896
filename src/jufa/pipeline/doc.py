"""An analysed text."""

from collections.abc import Iterator
from dataclasses import dataclass

from jufa.text import Sentence, Token


@dataclass(repr=False)
class Doc:
    """`text` is the input, untouched, and every token's offsets slice back into it."""

    text: str
    sentences: list[Sentence]

    def __iter__(self) -> Iterator[Token]:
        return (token for sentence in self.sentences for token in sentence)

    def __len__(self) -> int:
        return sum(map(len, self.sentences))

    def to_conllu(self) -> str:
        from jufa.formats import format_sentence

        return "".join(format_sentence(s, "conllu", n) for n, s in enumerate(self.sentences, 1))

    def __repr__(self) -> str:
        opening = self.text if len(self.text) <= 40 else self.text[:40] + "…"
        return f"Doc({opening!r}, sentences={len(self.sentences)}, words={len(self)})"
