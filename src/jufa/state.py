"""The stored form of anything trained: JSON settings and named arrays."""

from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from jufa.errors import ModelError, Place

Scalar = TypeVar("Scalar", bound=np.generic)
Setting = TypeVar("Setting")
LARGEST = 1e12
"""No trained weight comes near this, and no sum of smaller ones overflows a float32."""


@dataclass
class State:
    """Kernels trust their arrays, so a loader reads everything through the checks here."""

    settings: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)

    def setting(self, name: str, kind: type[Setting]) -> Setting:
        value = self.settings.get(name)
        require(isinstance(value, kind), f"setting {name!r} is missing or of the wrong type")
        return value  # type: ignore[return-value]

    def strings(self, name: str) -> list[str]:
        values = self.setting(name, list)
        require(all(isinstance(value, str) for value in values), f"{name!r} must hold text")
        return values

    def array(
        self, name: str, dtype: type[Scalar], *shape: int | None, below: int | None = None
    ) -> NDArray[Scalar]:
        """The array `name`. None in `shape` allows any size; `below` bounds an array of indices."""
        require(name in self.arrays, f"array {name!r} is missing")
        array = self.arrays[name]
        require(
            array.dtype == dtype
            and array.ndim == len(shape)
            and all(
                wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=True)
            ),
            f"array {name!r} has the wrong type or shape",
        )
        if array.dtype.kind == "f":
            sane = -LARGEST < array.min(initial=0) <= array.max(initial=0) < LARGEST
            require(bool(sane), f"array {name!r} is not finite, or is out of range")
        if below is not None and array.size:
            require(0 <= array.min() <= array.max() < below, f"array {name!r} is out of range")
        return array

    def with_parts(self, **parts: "State") -> "State":
        """This state with others nested in it, each under its name."""
        settings, arrays = dict(self.settings), dict(self.arrays)
        for name, part in parts.items():
            settings[name] = part.settings
            arrays |= {f"{name}.{key}": array for key, array in part.arrays.items()}
        return State(settings, arrays)

    def part(self, name: str) -> "State":
        prefix = f"{name}."
        arrays = {k.removeprefix(prefix): v for k, v in self.arrays.items() if k.startswith(prefix)}
        return State(self.setting(name, dict), arrays)


def require(condition: bool, problem: str) -> None:
    """Refuse a stored model unless `condition` holds."""
    if not condition:
        raise damaged(problem)


def damaged(problem: str, place: Place | None = None) -> ModelError:
    return ModelError(f"the model is damaged ({problem}); copy or train it again", place)
