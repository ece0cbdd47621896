"""The state of an unfinished training run, in one safetensors file."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save

from jufa.errors import ModelError, Place, UsageError
from jufa.files import atomic_write

AFRESH = "name another checkpoint, or delete this one to start afresh"


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    settings: dict[str, Any]
    """Everything that decides the course of the run."""

    def steps_done(self) -> int:
        """0 if there is no file yet. One that another run wrote is refused."""
        if not self.path.exists():
            if not self.path.parent.is_dir():
                raise UsageError(f"there is no folder {self.path.parent} for the checkpoint")
            return 0
        try:
            with safe_open(self.path, "pt") as file:
                settings = json.loads(file.metadata()["settings"])
                steps = int(file.metadata()["steps"])
        except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
            raise ModelError(f"not a checkpoint; {AFRESH}", Place(str(self.path))) from error
        if changed := [name for name, now in self.settings.items() if settings.get(name) != now]:
            differences = ", ".join(changed).replace("_", " ")
            raise UsageError(f"{self.path} is from a run with other {differences}; {AFRESH}")
        return steps

    def save(
        self, steps: int, parameters: Mapping[str, torch.Tensor], optimizer: torch.optim.Optimizer
    ) -> None:
        tensors = {name: parameter.detach() for name, parameter in parameters.items()}
        for name, parameter in parameters.items():
            tensors |= {f"{name}/{k}": v for k, v in optimizer.state.get(parameter, {}).items()}
        with atomic_write(self.path, binary=True) as file:
            file.write(save(tensors, {"settings": json.dumps(self.settings), "steps": str(steps)}))

    def restore(
        self, parameters: Mapping[str, torch.Tensor], optimizer: torch.optim.Optimizer
    ) -> int:
        """Load the weights and the optimiser's moments, and say how many steps were done."""
        if steps := self.steps_done():
            for key, tensor in load_file(self.path).items():
                name, _, moment = key.partition("/")
                parameter = parameters[name]
                if moment:
                    optimizer.state[parameter][moment] = tensor.to(parameter.device, copy=True)
                else:
                    parameter.data.copy_(tensor)
        return steps
