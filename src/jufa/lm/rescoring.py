"""Reranking a speech or character recogniser's candidates with a language model."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import count

from jufa.errors import DataError, UsageError
from jufa.lm.decoder import Hypothesis, Lattice, decode
from jufa.lm.model import LanguageModel
from jufa.lm.vocabulary import MARKER_NAMES

Candidates = Sequence[tuple[str, float]]
"""Texts, each with the natural log of the recogniser's probability."""
LONGEST_WORD = 16
MOST_PIECES = 200_000
# A Latin word, a number or one other character, with the spaces around it.
_PIECE = re.compile(r"\s*(?:[A-Za-z]+|\d+(?:\.\d+)?|\S)\s*")


class Rescorer:
    """A word model needs no segmenter here: the lattice has every way to cut a candidate."""

    def __init__(self, model: LanguageModel, weight: float = 1.0, bonus: float = 0.0) -> None:
        """`weight` multiplies the model's log probability; `bonus` is added for each character."""
        if not (0 <= weight < math.inf and math.isfinite(bonus)):
            raise UsageError("the weight must be a number from 0, and the bonus a number")
        self.model, self.weight, self.bonus = model, weight, bonus
        names = model.vocabulary.names[len(MARKER_NAMES) :]
        self._words = {name for name in names if 1 < len(name) <= LONGEST_WORD}
        self._beginnings = {word[:end] for word in self._words for end in range(1, len(word))}

    def rerank(self, candidates: Candidates, n: int = 1) -> list[Hypothesis]:
        """The `n` best of these whole sentences. Their scores are natural logs too."""
        return self.combine([candidates], n)

    def combine(self, positions: Sequence[Candidates], n: int = 1) -> list[Hypothesis]:
        """The `n` best texts that take one candidate from each position. One may be empty."""
        if not all(positions):
            raise DataError("a list of candidates is empty; give at least one")
        if not positions:
            return [Hypothesis("", 0.0, [])]
        edges = list(self._edges(self._pieces(positions)))
        starts, ends, words, scores, texts = map(list, zip(*edges, strict=True))
        lattice = Lattice(starts, ends, words, [score / math.log(10) for score in scores], texts)
        best = decode(lattice, [(self.model, self.weight)], n)
        if not best:
            raise DataError("every candidate has probability 0; give one a higher score")
        return [found._replace(score=found.score * math.log(10)) for found in best]

    def _pieces(self, positions: Sequence[Candidates]) -> list[list[tuple[int, str, float]]]:
        """For each node, the pieces that leave it, as their end, text and score."""
        leaving: list[list[tuple[int, str, float]]] = []
        for candidates in positions:
            cut = [(_PIECE.findall(text) or [text], text, score) for text, score in candidates]
            start = len(leaving)
            end = start + 1 + sum(len(pieces) - 1 for pieces, _, _ in cut)
            if end > MOST_PIECES:
                raise DataError(f"has over {MOST_PIECES:,} characters; give a sentence at a time")
            leaving += [[] for _ in range(start, end)]
            inner = count(start + 1)
            for pieces, text, score in cut:
                if not score < math.inf:
                    raise DataError(f"{text[:30]!r} has the score {score}; give a number")
                score += self.bonus * len("".join(text.split()))
                nodes = [start, *(next(inner) for _ in pieces[1:]), end]
                for i, piece in enumerate(pieces):
                    leaving[nodes[i]].append((nodes[i + 1], piece, 0.0 if i else score))
        return leaving

    def _edges(
        self, leaving: list[list[tuple[int, str, float]]]
    ) -> Iterator[tuple[int, int, str, float, str]]:
        """Each piece, and each run of pieces that is a word of the model."""
        for start in range(len(leaving)):
            unfinished = {(start, ""): (0.0, "")}
            while unfinished:
                node, before = key = min(unfinished)
                total, written = unfinished.pop(key)
                for end, piece, score in leaving[node]:
                    word, reached = before + piece.strip(), (total + score, written + piece)
                    if not before or (word != before and word in self._words):
                        yield start, end, word, *reached
                    if word in self._beginnings and end < len(leaving):
                        unfinished[end, word] = max(reached, unfinished.get((end, word), reached))
