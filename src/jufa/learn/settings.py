"""How a CRF is trained."""

from dataclasses import dataclass, replace
from math import inf
from typing import Any, Self

from jufa.errors import UsageError

OPTIMISERS = ("online", "lbfgs", "mira")
PENALTIES = ("none", "l2", "l1")
MIN_COST = 1e-6


def check_prune(threshold: float) -> None:
    if not 0 <= threshold < inf:
        raise UsageError(f"prune must be a finite number, 0 or more, not {threshold}")


@dataclass(frozen=True)
class Settings:
    optimiser: str = "online"
    epochs: int = 10
    """The most passes (online) or iterations (L-BFGS)."""
    min_count: int = 1
    """Features seen less often are dropped."""
    penalty: str = "none"
    cost: float = 1.0
    """C in the penalty `sum(w²) / 2C` or `sum(|w|) / C`."""
    tolerance: float = 1e-4
    """L-BFGS stops when the objective moves by less than this share three times running."""
    patience: int = 3
    """With a dev score, stop after this many checks that bring no gain."""
    rate: float = 0.2
    damping: float = 0.1
    """AdaGrad's starting sum of squares, which keeps a tiny first gradient from a full step."""
    dropout: float = 0.0
    """The online trainer hides each feature this often,"""
    rarity: float = 0.0
    """and one seen n times a further `rarity / (rarity + n)` of the time."""
    shrinking: int = 20
    """MIRA passes over a sequence that has been right this many times running."""
    seed: int = 0
    threads: int = 1

    def updated(self, **changes: Any) -> Self:
        """Choosing L-BFGS also brings CRF++'s defaults: an L2 penalty, run until it converges."""
        implied: dict[str, Any] = {}
        if changes.get("optimiser") == "lbfgs":
            implied = {"penalty": "l2", "epochs": 1000}
        if "cost" in changes and self.penalty == "none":
            implied["penalty"] = "l2"
        settings = replace(self, **implied | changes)
        if settings.optimiser == "mira":
            if changes.get("penalty", "none") != "none":
                raise UsageError("mira takes a cost but no penalty; leave the penalty out")
        elif "cost" in changes and settings.penalty == "none":
            raise UsageError("a cost weakens a penalty; choose l2 or l1, or leave the cost out")
        return settings

    def __post_init__(self) -> None:
        for name, choices in (("optimiser", OPTIMISERS), ("penalty", PENALTIES)):
            if getattr(self, name) not in choices:
                raise UsageError(f"{name} must be one of {', '.join(choices)}")
        for name in ("epochs", "min_count", "cost", "tolerance", "patience", "rate", "damping"):
            if not 0 < getattr(self, name) < inf:
                raise UsageError(f"{name} must be a finite number above 0")
        if self.cost < MIN_COST:
            raise UsageError(f"cost must be at least {MIN_COST:g}")
        if not (0 <= self.dropout < 1 and self.rarity >= 0):
            raise UsageError("dropout must be from 0 to below 1, and rarity not negative")
        if self.threads < 1:
            raise UsageError("threads must be above 0")
        if self.seed < 0:
            raise UsageError("seed must not be negative")
