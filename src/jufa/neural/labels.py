"""The tags and relations that a network chooses among."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import mode
from typing import Self

import numpy as np
from numpy.typing import NDArray

from jufa.state import State, require
from jufa.text import Column, Sentence


@dataclass(frozen=True)
class Labels:
    """Tag i is the pair (upos[i], xpos[i]), so the two always agree. An absent column holds ""."""

    upos: list[str]
    xpos: list[str]
    root: str
    relations: list[str]
    """Every relation but the root's."""

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> Self:
        tokens = [token for sentence in sentences for token in sentence]
        pairs = {(token.upos or "", token.xpos or "") for token in tokens}
        # A word with one tag of the two needs no pair of its own if a full pair fits it.
        partial = {half for u, x in pairs if u and x for half in ((u, ""), ("", x))} | {("", "")}
        upos, xpos = zip(*sorted(pairs - partial or pairs), strict=True)
        root = mode([t.deprel for t in tokens if t.head == 0 and t.deprel] or ["root"])
        relations = {token.deprel for token in tokens if token.deprel} - {root}
        return cls(list(upos), list(xpos), root, sorted(relations) or ["dep"])

    @cached_property
    def _pairs(self) -> NDArray[np.str_]:
        return np.array([self.upos, self.xpos])

    @cached_property
    def tags(self) -> dict[Column, NDArray[np.str_]]:
        """The columns that the training data had."""
        both: dict[Column, NDArray[np.str_]] = {"upos": self._pairs[0], "xpos": self._pairs[1]}
        return {column: tags for column, tags in both.items() if any(tags)}

    def allowed(self, upos: Sequence[str | None], xpos: Sequence[str | None]) -> NDArray[np.bool_]:
        """[words, tags]: the pairs that agree best with the tags that are known."""
        known = np.array([[tag or "" for tag in column] for column in (upos, xpos)])[:, :, None]
        agreement = ((known == self._pairs[:, None]) & (known != "")).sum(axis=0)
        best: NDArray[np.bool_] = agreement == agreement.max(axis=1, keepdims=True)
        return best

    def to_state(self) -> State:
        names = "upos", "xpos", "root", "relations"
        return State({name: getattr(self, name) for name in names})

    @classmethod
    def from_state(cls, state: State) -> Self:
        upos, xpos, relations = map(state.strings, ("upos", "xpos", "relations"))
        require(0 < len(upos) == len(xpos) and bool(relations), "its labels are missing")
        return cls(upos, xpos, state.setting("root", str), relations)
