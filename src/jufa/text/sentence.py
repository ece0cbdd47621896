"""The one data type: every reader yields sentences, and every component fills their columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any, Literal, Self, overload

from jufa.errors import DataError, Place

Column = Literal["words", "upos", "xpos", "heads", "deprels"]
TAGS: tuple[Column, ...] = ("upos", "xpos")
ANNOTATIONS: tuple[Column, ...] = (*TAGS, "heads", "deprels")
UPOS_TAGS = frozenset({
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM",
    "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
})  # fmt: skip


@dataclass(slots=True, repr=False)
class Sentence:
    """Words with their offsets into `source`, and a column for each kind of annotation.

    A cell that is not known holds None. Heads count from 1, and 0 is the root.
    """

    source: str
    words: list[str]
    starts: list[int]
    ends: list[int]
    upos: list[str | None] = field(default_factory=list)
    xpos: list[str | None] = field(default_factory=list)
    heads: list[int | None] = field(default_factory=list)
    deprels: list[str | None] = field(default_factory=list)
    fixed: dict[Column, set[int]] = field(default_factory=dict)
    """The 0-based cells of each column that no component may change."""
    confidence: dict[Column, list[float]] = field(default_factory=dict)
    extras: dict[str, Any] = field(default_factory=dict)
    """For writers: what a file held that jufa does not predict, and a parser's "notes"."""
    place: Place | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        size = len(self.words)
        for name in ANNOTATIONS:
            column = getattr(self, name)
            if not column:
                setattr(self, name, [None] * size)
            elif len(column) != size:
                raise DataError(f"{size} words but {len(column)} {name}", self.place)

    @classmethod
    def from_words(cls, words: Sequence[str], **columns: Any) -> Self:
        """A sentence whose text is its words with nothing between them."""
        edges = [0, *accumulate(map(len, words))]
        return cls("".join(words), list(words), edges[:-1], edges[1:], **columns)

    @property
    def text(self) -> str:
        return self.source[self.starts[0] : self.ends[-1]] if self.words else ""

    def column(self, name: Column) -> list[Any]:
        cells: list[Any] = getattr(self, name)
        return cells

    def has(self, name: Column) -> bool:
        """Whether any cell of the column is known."""
        return any(cell is not None for cell in self.column(name))

    def fix(self, name: Column, index: int, value: str | int) -> None:
        """Set the cell at a 0-based index, and have every component keep it."""
        self.column(name)[index] = value
        self.fixed.setdefault(name, set()).add(index % len(self))

    def fix_known(self, *names: Column) -> None:
        """Fix every known cell of these columns."""
        for name in names:
            self.fixed[name] = {i for i, cell in enumerate(self.column(name)) if cell is not None}

    def fixed_cells(self, name: Column) -> dict[int, Any]:
        cells = self.column(name)
        return {index: cells[index] for index in self.fixed.get(name, ())}

    def fill(self, name: Column, values: list[Any]) -> None:
        """Take `values` as the column, except where a cell is fixed."""
        for index, value in self.fixed_cells(name).items():
            values[index] = value
        setattr(self, name, values)

    def copy(self, *, without: Sequence[Column] = ()) -> Self:
        """An independent copy, with the columns named in `without` emptied."""
        columns: dict[str, Any] = {
            name: [] if name in without else list(self.column(name)) for name in ANNOTATIONS
        }
        return replace(
            self,
            words=list(self.words),
            starts=list(self.starts),
            ends=list(self.ends),
            fixed={k: set(v) for k, v in self.fixed.items() if k not in without},
            confidence={k: list(v) for k, v in self.confidence.items() if k not in without},
            extras=dict(self.extras),
            **columns,
        )

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator["Token"]:
        return (Token(self, index) for index in range(len(self)))

    @overload
    def __getitem__(self, index: int) -> "Token": ...
    @overload
    def __getitem__(self, index: slice) -> list["Token"]: ...
    def __getitem__(self, index: int | slice) -> "Token | list[Token]":
        chosen = range(len(self))[index]
        return Token(self, chosen) if isinstance(chosen, int) else [Token(self, i) for i in chosen]

    def __repr__(self) -> str:
        return f"Sentence({' '.join(self.words)!r})"


class Token:
    """A view of one row of a sentence."""

    __slots__ = ("index", "sentence")

    def __init__(self, sentence: Sentence, index: int) -> None:
        self.sentence = sentence
        self.index = index

    @property
    def id(self) -> int:
        """The 1-based position, which is what `head` refers to."""
        return self.index + 1

    @property
    def text(self) -> str:
        return self.sentence.words[self.index]

    @property
    def start(self) -> int:
        return self.sentence.starts[self.index]

    @property
    def end(self) -> int:
        return self.sentence.ends[self.index]

    @property
    def upos(self) -> str | None:
        return self.sentence.upos[self.index]

    @property
    def xpos(self) -> str | None:
        return self.sentence.xpos[self.index]

    @property
    def head(self) -> int | None:
        return self.sentence.heads[self.index]

    @property
    def deprel(self) -> str | None:
        return self.sentence.deprels[self.index]

    @property
    def confidence(self) -> dict[Column, float]:
        """The probability of each of this token's cells, for the columns that carry one."""
        return {name: cells[self.index] for name, cells in self.sentence.confidence.items()}

    def __repr__(self) -> str:
        cells = (self.upos or self.xpos, self.head, self.deprel)
        return f"Token({', '.join(repr(c) for c in (self.text, *cells) if c is not None)})"
