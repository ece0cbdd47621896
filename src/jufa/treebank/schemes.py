"""Annotation schemes: the tags and relations that a treebank may use, and what they mean."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from jufa.errors import DataError, Place
from jufa.files import FilePath, display_name, read_blocks
from jufa.formats.tags import are_universal

BUILT_IN = ("ud", "pmt")
_SUBTYPED = re.compile(r"([^:]+):[a-z]+")
_KEYS = {"name": str, "root": str, "any_subtype": bool, "tags": object, "relations": object}
_EXAMPLE = 'write TOML such as relations = ["SBV", "VOB"]'


class Explanation(NamedTuple):
    en: str = ""
    zh: str = ""


@dataclass(frozen=True)
class Scheme:
    """A scheme with no tags, or no relations, allows any."""

    name: str
    tags: Mapping[str, Explanation] = field(default_factory=dict)
    relations: Mapping[str, Explanation] = field(default_factory=dict)
    root: str | None = None
    """The relation that the root has, and no other word."""
    any_subtype: bool = False
    """Whether `relation:subtype` is allowed for every listed relation."""

    @property
    def tag_column(self) -> Literal["upos", "xpos"]:
        return "upos" if are_universal(self.tags) else "xpos"

    def explain(self, relation: str) -> Explanation | None:
        """What a relation means, or None if the scheme does not have it."""
        if relation not in self.relations and self.any_subtype:
            relation = match[1] if (match := _SUBTYPED.fullmatch(relation)) else relation
        return self.relations.get(relation)


def load_scheme(source: FilePath | Scheme = "ud") -> Scheme:
    """The scheme "ud" or "pmt", or the one in a TOML file."""
    if isinstance(source, Scheme):
        return source
    if isinstance(source, str) and source.lower() in BUILT_IN:
        return _built_in(source.lower())
    if not os.access(source, os.F_OK):
        problem = f"is neither a file nor a scheme; choose from {', '.join(BUILT_IN)}"
        raise DataError(problem, Place(display_name(source)))
    return _read(source, None)


@cache
def _built_in(name: str) -> Scheme:
    return _read(Path(__file__).with_name(f"{name}.toml"), "utf-8")


def _read(path: FilePath, encoding: str | None) -> Scheme:
    place = Place(display_name(path))
    text = "".join(read_blocks(path, encoding))
    try:
        fields = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        spaces = ", with no full-width space (U+3000) outside quotes" * ("\u3000" in text)
        raise DataError(f"not a scheme ({error}); {_EXAMPLE}{spaces}", place) from None
    for key, value in fields.items():
        if key not in _KEYS:
            raise DataError(f"unknown key {key!r}; choose from {', '.join(_KEYS)}", place)
        if not isinstance(value, _KEYS[key]):
            wanted = "true or false" if _KEYS[key] is bool else "a string in quotes"
            raise DataError(f"{key} is {value!r}; give {wanted}", place)
    labels = {key: _labels(fields.get(key, []), key, place) for key in ("tags", "relations")}
    if not any(labels.values()):
        raise DataError(f"lists neither tags nor relations; {_EXAMPLE}", place)
    fields.update(labels, name=fields.get("name") or Path(path).stem)
    scheme = Scheme(**fields)
    if scheme.root and scheme.relations and scheme.root not in scheme.relations:
        raise DataError(f"the root {scheme.root!r} is not among the relations; add it", place)
    return scheme


def _labels(listed: Any, key: str, place: Place) -> dict[str, Explanation]:
    if isinstance(listed, list) and all(isinstance(label, str) for label in listed):
        return dict.fromkeys(listed, Explanation())
    if not isinstance(listed, dict):
        raise DataError(f"{key} must be a list of strings or a table; {_EXAMPLE}", place)
    labels = {}
    for label, about in listed.items():
        texts = about if isinstance(about, dict) else {"en": about, "zh": about}
        if not texts.keys() <= {"en", "zh"} or not all(isinstance(t, str) for t in texts.values()):
            remedy = 'give it a string, or { en = "...", zh = "..." }'
            raise DataError(f"{label!r} in {key} has no explanation; {remedy}", place)
        labels[label] = Explanation(**texts)
    return labels
