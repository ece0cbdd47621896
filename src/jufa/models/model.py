"""A pipeline's trained components, in the order they run, with its card."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

from jufa.component import Component
from jufa.errors import ModelError, Place, blaming
from jufa.files import FilePath, atomic_write
from jufa.model_file import read_state, state_bytes
from jufa.models.algorithms import TASKS, find_algorithm
from jufa.state import State, require
from jufa.text import Column

DEFAULT_PATH = Path(__file__).with_name("default.jufa")


@dataclass
class Part:
    """A component, which stays in its stored form until first used: `cut` builds no parser."""

    task: str
    algorithm: str
    fills: tuple[Column, ...]
    content: Component | State
    place: Place | None = None

    @property
    def component(self) -> Component:
        if isinstance(content := self.content, State):
            with blaming(self.place):
                content = find_algorithm(self.task, self.algorithm).from_state(content)
                require(content.fills == self.fills, "a component fills other columns than it says")
            self.content = content
        return content

    def to_state(self) -> State:
        content = self.content
        about = {"task": self.task, "algorithm": self.algorithm, "fills": list(self.fills)}
        return State(about).with_parts(
            state=content if isinstance(content, State) else content.to_state()
        )

    @classmethod
    def from_state(cls, state: State, place: Place) -> Self:
        task, algorithm = state.setting("task", str), state.setting("algorithm", str)
        if algorithm not in TASKS.get(task, ()):
            raise ModelError(f"its {task} is {algorithm!r}, which needs a newer jufa; upgrade it")
        fills: tuple[Any, ...] = tuple(state.strings("fills"))
        return cls(task, algorithm, fills, state.part("state"), place)


class Model:
    def __init__(
        self, parts: Iterable[Component | Part], card: dict[str, Any] | None = None
    ) -> None:
        self.parts = tuple(
            part if isinstance(part, Part) else Part(part.task, part.algorithm, part.fills, part)
            for part in parts
        )
        self.card = card or {}
        """What the model was trained on and how, and its scores."""

    def filling(self, *columns: Column) -> list[Component]:
        """The components that fill any of these columns."""
        return [part.component for part in self.parts if set(part.fills) & set(columns)]

    def fills(self, column: Column) -> bool:
        return any(column in part.fills for part in self.parts)

    def save(self, path: FilePath) -> None:
        with atomic_write(path, binary=True) as file:
            file.write(self.to_bytes())

    def to_bytes(self) -> bytes:
        parts = {str(number): part.to_state() for number, part in enumerate(self.parts)}
        state = State({"card": self.card, "parts": len(parts)}).with_parts(**parts)
        return state_bytes("pipeline", state)

    @staticmethod
    def load(path: FilePath | None = None) -> "Model":
        """None or "default" is the model in the package, which is read once a process."""
        return _default() if path in (None, "default") else _read(path)


def _read(path: Any) -> Model:
    state, place = read_state(path, "pipeline"), Place(str(path))
    with blaming(place):
        numbers = range(state.setting("parts", int))
        parts = [Part.from_state(state.part(str(number)), place) for number in numbers]
        return Model(parts, state.setting("card", dict))


@cache
def _default() -> Model:
    return _read(DEFAULT_PATH)
