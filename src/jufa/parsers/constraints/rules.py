"""A file of rules: its classes of words, its labels, and its hard and weighted constraints."""

import keyword
import re
from collections.abc import Callable, Iterable, Iterator
from math import inf
from pathlib import Path
from typing import Any, NamedTuple, Self
from unicodedata import normalize

from jufa.errors import DataError, Place, blaming
from jufa.files import FilePath, display_name, read_lines
from jufa.parsers.constraints.conditions import (
    ARC_NAMES,
    FUNCTIONS,
    SECOND_NAMES,
    WORD_NAMES,
    Compiler,
)
from jufa.parsers.constraints.scope import Term
from jufa.text import Column

WRITTEN = "ud-chinese"
WEIGHT_STEP, MAX_WEIGHT = 0.01, 1000
_STATEMENT = re.compile(r"(?i)(class|label|hard|[-+]?[\d.,]+)\s+([\w:.-]+)\s*:(.*)")
_QUOTED = r"""(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')"""
_UNQUOTED = re.compile(rf"({_QUOTED})|[^ -~]")
_CODE = re.compile(rf"(?:{_QUOTED}|[^#])*+")
_IF = re.compile(rf"if\b((?:{_QUOTED}|(?!\bthen\b).)*+)then\b(.*)")
_FORMS = (
    "`hard NAME: ...`, `WEIGHT NAME: ...`, `class NAME: ...`, `label NAME: ...` or `projective`"
)


class Rule(NamedTuple):
    name: str
    weight: float
    """Infinite for a hard rule."""
    over_pairs: bool
    broken: Term


class Rules:
    """`Rules(text)` reads the rule language, and `str(rules)` gives the text back."""

    def __init__(self, text: str, name: str = "rules") -> None:
        self.text = text
        self.projective = False
        self.reads: set[str] = set()
        """The names and the columns that the rules use."""
        self.classes: dict[str, Term] = {}
        self.labels: list[tuple[str, Term]] = []
        self.constraints: dict[str, Rule] = {}
        for place, statement in _statements(text.split("\n"), name):
            with blaming(place):
                self._add(statement)
        if not self.constraints and not self.projective:
            raise DataError("holds no rules; write one like `hard NAME: never ...`", Place(name, 1))

    @classmethod
    def load(cls, path: FilePath = WRITTEN, encoding: str | None = None) -> Self:
        """The rules in a file or, by the name "ud-chinese", those that come with jufa."""
        if path == WRITTEN:
            return cls(Path(__file__).with_name("ud_chinese.txt").read_text("utf-8"), WRITTEN)
        return cls("".join(f"{line}\n" for line in read_lines(path, encoding)), display_name(path))

    def _add(self, statement: str) -> None:
        if statement.lower() == "projective":
            self.projective = True
            return
        if not (found := _STATEMENT.fullmatch(statement)):
            raise DataError(f"this line is not a rule; begin it with {_FORMS}")
        kind, name, body = found[1].lower(), found[2], found[3].strip()
        if kind == "class":
            if not name.isidentifier() or keyword.iskeyword(name) or name in FUNCTIONS:
                raise DataError(f"{name!r} cannot name a class; use letters, digits and _")
            _refuse_twice(name, self.classes)
            compiler = Compiler(WORD_NAMES, self.classes)
            self.classes[name] = compiler(body)
        elif kind == "label":
            compiler = Compiler(ARC_NAMES, self.classes)
            self.labels.append((name, compiler(body)))
        else:
            _refuse_twice(name, self.constraints)
            compiler = Compiler((*ARC_NAMES, "label", *SECOND_NAMES), self.classes)
            broken = _breach(body, compiler)
            if compiler.used & {"label", "label2"} and not self.labels:
                raise DataError("no label is defined; put `label NAME: ...` lines above this rule")
            over_pairs = not compiler.used.isdisjoint(SECOND_NAMES)
            self.constraints[name] = Rule(name, _weight(kind), over_pairs, broken)
        self.reads |= compiler.used

    def require_tags(self, present: Callable[[Column], bool], source: str) -> None:
        """Refuse a `source` that lacks a column of tags which the rules read."""
        for column in "upos", "xpos":
            if column in self.reads and not present(column):
                problem = f"the rules read {column.upper()} tags, but {source} has none"
                raise DataError(f"{problem}; use rules for its tags, or induce them")

    def __str__(self) -> str:
        return self.text

    def __reduce__(self) -> tuple[Any, ...]:
        return Rules, (self.text,)


def _statements(lines: Iterable[str], name: str) -> Iterator[tuple[Place, str]]:
    """Without comments, and with each indented line that opens nothing joined to the last."""
    found: list[tuple[Place, list[str]]] = []
    for number, line in enumerate(lines, 1):
        # Outside quotes, full-width punctuation and odd spaces count as the plain ones.
        plain = _UNQUOTED.sub(lambda found: found[1] or normalize("NFKC", found[0]), line)
        code = (_CODE.match(plain) or [""])[0].strip()
        opens = _STATEMENT.match(code) or code.lower() == "projective"
        if code and found and line[0].isspace() and not opens:
            found[-1][1].append(code)
        elif code:
            found.append((Place(name, number), [code]))
    return ((place, " ".join(pieces)) for place, pieces in found)


def _breach(body: str, compiler: Compiler) -> Term:
    if found := _IF.fullmatch(body):
        premise, conclusion = compiler(found[1]), compiler(found[2])
        return lambda scope: premise(scope) & ~conclusion(scope)
    if found := re.fullmatch(r"(never|always)\b(.*)", body):
        condition = compiler(found[2])
        return condition if found[1] == "never" else lambda scope: ~condition(scope)
    raise DataError("a rule must say `never ...`, `always ...` or `if ... then ...`")


def _weight(text: str) -> float:
    if text == "hard":
        return inf
    if re.fullmatch(r"\d*(\.\d{1,2}0*|\d\.?)", text) and 0 < float(text) <= MAX_WEIGHT:
        return float(text)
    allowed = f"from {WEIGHT_STEP} to {MAX_WEIGHT}, with a point and at most two decimals"
    raise DataError(f"the weight is {text}; give `hard`, or a number {allowed}")


def _refuse_twice(name: str, taken: dict[str, Any]) -> None:
    if name in taken:
        raise DataError(f"the name {name!r} is used twice; rename one")
