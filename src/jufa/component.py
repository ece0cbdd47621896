"""What a pipeline asks of every trained part, and what a trainer is given."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from jufa.state import State
from jufa.text import Column, Sentence

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the steps done and the steps in all."""


def no_progress(stage: str, done: int, total: int) -> None:
    pass


@dataclass(frozen=True)
class Training:
    """What every trainer gets besides its sentences and its own options."""

    dev: Sequence[Sentence] = ()
    seed: int = 0
    threads: int = 1
    progress: Progress = no_progress


class Component(ABC):
    """A trained algorithm. It never changes once made, so threads can share it."""

    task: ClassVar[str]
    algorithm: ClassVar[str]

    @property
    @abstractmethod
    def fills(self) -> tuple[Column, ...]:
        """The columns that this component writes."""

    @classmethod
    @abstractmethod
    def train(cls, sentences: Sequence[Sentence], training: Training) -> Self:
        """Learn from `sentences`.

        An algorithm adds its options as keyword-only arguments with defaults. One that can
        continue a trained model takes that model as `base`.
        """

    @classmethod
    def checked_options(cls, **options: Any) -> dict[str, Any]:
        """Some of `train`'s options, ready for it. A pipeline asks before it trains anything."""
        return options

    @abstractmethod
    def to_state(self) -> State: ...

    @classmethod
    @abstractmethod
    def from_state(cls, state: State) -> Self: ...

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_state, (self.to_state(),)


class Annotator(Component):
    """A component that works on a sentence whose words are known."""

    @abstractmethod
    def annotate(self, sentence: Sentence, *, confidence: bool = False) -> None:
        """Fill this component's columns, keeping the cells that are fixed.

        With `confidence`, an algorithm that has probabilities also fills `sentence.confidence`.
        """
