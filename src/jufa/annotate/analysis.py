"""The fields that are added to each record."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from jufa.errors import ModelError, UsageError
from jufa.formats.jsonl import json_value
from jufa.formats.offsets import locate
from jufa.pipeline import Pipeline
from jufa.pipeline.json_words import counted_json_words
from jufa.text.sentence import ANNOTATIONS, TAGS

LEVELS = {"words": (), "tags": TAGS, "trees": ANNOTATIONS}
NUMBERS = ("starts", "ends", "sentences", "heads")


@dataclass(frozen=True)
class Analysis:
    """Each field is a list with a cell for every word of the text."""

    nlp: Pipeline
    level: str = "trees"
    offsets: bool = False
    prefix: str = ""
    coarse: bool = False

    def __post_init__(self) -> None:
        if self.level not in LEVELS:
            raise UsageError(f"unknown level {self.level!r}; choose from {', '.join(LEVELS)}")
        if self.coarse and self.level != "words":
            raise UsageError("tags and trees are of fine words; give --level words with --coarse")
        fills = self.nlp.model.fills
        if self.level == "trees" and not fills("heads"):
            raise ModelError("this model has no parser; give --level words or --level tags")
        if self.level == "tags" and not any(map(fills, TAGS)):
            raise ModelError("this model has no tagger; give --level words")

    def fields(self) -> dict[str, type]:
        """Each field's name, and the type of its cells."""
        names = ["words", *(("starts", "ends") if self.offsets else ())]
        names += [column for column in LEVELS[self.level] if self.nlp.model.fills(column)]
        names += [] if self.level == "words" else ["sentences"]
        return {self.prefix + name: int if name in NUMBERS else str for name in names}

    def __call__(self, text: str) -> list[list[Any]]:
        """The fields' values. Heads and sentences count from 1 through the whole text."""
        if self.level == "words":
            words = self.nlp.cut(text, self.coarse)
            return [words, *(locate(words, text) or ())] if self.offsets else [words]
        columns: dict[str, list[Any]] = {n.removeprefix(self.prefix): [] for n in self._names}
        for number, sentence in enumerate(self.nlp.analyse(text, LEVELS[self.level]).sentences, 1):
            before = len(columns["words"])
            for name, cells in columns.items():
                if name == "sentences":
                    cells += [number] * len(sentence)
                elif name == "heads":
                    cells += [head and head + before for head in sentence.heads]
                else:
                    cells += getattr(sentence, name)
        return list(columns.values())

    def with_count(self, text: str) -> tuple[list[list[Any]], int]:
        """The values, and the number of words."""
        values = self(text)
        return values, len(values[0])

    def as_json(self, text: str) -> tuple[str, int]:
        """The fields as a JSON object, and the number of words."""
        if self._names == ["words"]:
            return counted_json_words(self.nlp, text, self.coarse)
        values, count = self.with_count(text)
        return json_value(dict(zip(self._names, values, strict=True))), count

    @cached_property
    def _names(self) -> list[str]:
        return list(self.fields())

    def settings(self) -> dict[str, Any]:
        """All that the result depends on."""
        words = repr(sorted(self.nlp.user_words.items())).encode()
        return {
            "model": hashlib.sha256(self.nlp.model.to_bytes()).hexdigest(),
            "user words": hashlib.sha256(words).hexdigest(),
            "fields": list(self.fields()),
            "coarse": self.coarse,
        }
