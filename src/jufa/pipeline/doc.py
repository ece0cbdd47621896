"""An analysed text."""

from collections.abc import Iterator
from dataclasses import dataclass

from jufa.files import FilePath, atomic_write
from jufa.text import Sentence, Token

NOTEBOOK_SENTENCES = 20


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

    def to_svg(self) -> str:
        """A picture of the trees, one under another."""
        from jufa.formats.svg import format_svg

        return format_svg(self.sentences)

    def save_svg(self, path: FilePath) -> None:
        with atomic_write(path) as file:
            file.write(self.to_svg())

    def _repr_html_(self) -> str:
        """For Jupyter. A long sentence scrolls, where a bare SVG would be shrunk to fit."""
        from jufa.formats.svg import format_svg

        trees = "".join(
            f'<div style="overflow-x: auto"><div style="width: max-content">{svg}</div></div>'
            for svg in map(format_svg, self.sentences[:NOTEBOOK_SENTENCES])
        )
        if len(self.sentences) > NOTEBOOK_SENTENCES:
            trees += f"<p>The first {NOTEBOOK_SENTENCES} of {len(self.sentences)} sentences.</p>"
        return trees

    def __repr__(self) -> str:
        opening = self.text if len(self.text) <= 40 else self.text[:40] + "…"
        return f"Doc({opening!r}, sentences={len(self.sentences)}, words={len(self)})"
