"""The size and shape of a treebank, and its distance from others (Qiu, Shi and Wang 2015)."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from jufa.evaluate.comparison import percent
from jufa.text import Sentence
from jufa.text.tree import tree_fault
from jufa.treebank.forest import Forest, batches
from jufa.treebank.forms import fold

_FOLDED_WORDS = 1 << 16


@dataclass
class Stats:
    """Counts. Those of arcs are over sound trees, with punctuation and without the root."""

    sentences: int = 0
    words: int = 0
    characters: int = 0
    longest_sentence: int = 0
    trees: int = 0
    broken_trees: int = 0
    arcs: int = 0
    total_distance: int = 0
    crossing_arcs: int = 0
    crossing_trees: int = 0
    unseen_words: dict[str, int] = field(default_factory=dict)
    """By the name of the reference."""
    upos: Counter[str] = field(default_factory=Counter)
    xpos: Counter[str] = field(default_factory=Counter)
    relations: Counter[str] = field(default_factory=Counter)

    @property
    def mean_sentence_length(self) -> float:
        return self.words / (self.sentences or 1)

    @property
    def mean_dependency_distance(self) -> float | None:
        """1 for neighbours; None without arcs."""
        return self.total_distance / self.arcs if self.arcs else None

    @property
    def unseen_rate(self) -> dict[str, float]:
        """For each reference, the percentage of running words that it lacks."""
        return {name: percent(count, self.words) for name, count in self.unseen_words.items()}

    def to_dict(self) -> dict[str, Any]:
        distance = self.mean_dependency_distance
        return {
            "sentences": self.sentences,
            "words": self.words,
            "characters": self.characters,
            "mean_sentence_length": round(self.mean_sentence_length, 2),
            "longest_sentence": self.longest_sentence,
            "trees": self.trees,
            "broken_trees": self.broken_trees,
            "mean_dependency_distance": distance and round(distance, 2),
            "crossing_arcs": self.crossing_arcs,
            "crossing_trees": self.crossing_trees,
            "unseen_rate": {name: round(rate, 2) for name, rate in self.unseen_rate.items()},
            "upos": dict(self.upos.most_common()),
            "xpos": dict(self.xpos.most_common()),
            "relations": dict(self.relations.most_common()),
        }


def vocabulary(sentences: Iterable[Sentence]) -> set[str]:
    """The words, with script and width folded. It can stand for them as a reference."""
    words: set[str] = set()
    for sentence in sentences:
        words.update(sentence.words)
    return set(map(fold, words))


def stats(
    sentences: Iterable[Sentence],
    references: Mapping[str, Iterable[Sentence] | Set[str]] | None = None,
    on_broken: Callable[[Sentence], object] | None = None,
) -> Stats:
    """Count in one pass. `on_broken` is given each sentence whose heads are not a tree."""
    known = {
        name: reference if isinstance(reference, Set) else vocabulary(reference)
        for name, reference in (references or {}).items()
    }
    found = Stats(unseen_words=dict.fromkeys(known, 0))
    folded = lru_cache(_FOLDED_WORDS)(fold)

    def sound_trees() -> Iterator[list[int | None]]:
        for sentence in filter(None, sentences):
            _count_words(found, sentence)
            for name, words in known.items():
                seen = sum(map(words.__contains__, map(folded, sentence.words)))
                found.unseen_words[name] += len(sentence) - seen
            if not tree_fault(sentence):
                yield sentence.heads
            elif sentence.has("heads"):
                found.broken_trees += 1
                if on_broken:
                    on_broken(sentence)

    for trees in batches(sound_trees()):
        _count_arcs(found, trees)
    for labels in found.upos, found.xpos, found.relations:
        del labels[None]
    return found


def _count_words(found: Stats, sentence: Sentence) -> None:
    found.sentences += 1
    found.words += len(sentence)
    found.characters += len("".join(sentence.words))
    found.longest_sentence = max(found.longest_sentence, len(sentence))
    found.upos.update(sentence.column("upos"))
    found.xpos.update(sentence.column("xpos"))
    found.relations.update(sentence.column("deprels"))


def _count_arcs(found: Stats, trees: list[list[int | None]]) -> None:
    forest = Forest(trees)
    crossing = forest.crossing()
    found.trees += len(trees)
    found.arcs += len(forest.words) - len(trees)
    found.total_distance += int(abs(forest.heads - forest.words).sum())
    found.crossing_arcs += int(crossing.sum())
    found.crossing_trees += len(set(forest.sentence_of[crossing].tolist()))
