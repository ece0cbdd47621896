"""What is fuzzed. Whatever its bytes, a target may fail only with a JufaError."""

import random
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import model_files
import text_files as texts

from jufa.errors import JufaError


class Target(NamedTuple):
    use: Callable[[bytes, Path], None]
    """Takes the input and a folder to write in."""
    samples: list[str]
    """Sound files to start from. A target without them reads its bytes as choices."""

    def run(self, data: bytes, folder: Path) -> None:
        # NumPy may warn of overflow in a model with absurd weights.
        with suppress(JufaError), warnings.catch_warnings(action="ignore"):
            self.use(data, folder)

    def random_input(self, generator: random.Random) -> bytes:
        if not self.samples:
            return generator.randbytes(generator.choice([16, 16, 16, 32]))
        tokens = re.findall(r"\w+|\W", generator.choice(self.samples))
        for _ in range(generator.randint(1, 3)):
            at, other = (generator.randrange(len(tokens) + 1) for _ in range(2))
            new = [[], [generator.choice(texts.PIECES)], tokens[other : other + 1], tokens[other:]]
            tokens[at : at + generator.choice([0, 1, 1, 1, 20])] = generator.choice(new)
        return "".join(tokens).encode()


TARGETS = {
    "models": Target(model_files.damage_and_use, []),
    "conllu": Target(texts.read_conllu, [texts.CONLLU]),
    "arpa": Target(texts.read_arpa, [texts.ARPA]),
    "templates": Target(texts.read_templates, texts.TEMPLATES),
    "brackets": Target(texts.read_brackets, [texts.BRACKETS, texts.SINICA]),
    "crf-text": Target(texts.read_crf_text, [texts.CRF_TEXT]),
}
