"""Conditions on arcs. Python's parser reads them, and only the forms below have a meaning."""

import ast
import operator
from collections.abc import Callable, Collection, Mapping
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

from jufa.errors import DataError
from jufa.parsers.constraints.scope import Scope, Term, Texts
from jufa.text.folding import Folding

TRUTH, NUMBER, TEXT = "a condition", "a number", "text"
WORD_NAMES = ("word",)
ARC_NAMES = "dep", "head", "distance", "root"
SECOND_NAMES = "dep2", "head2", "distance2", "root2", "label2"
FUNCTIONS = "between", "next", "previous", "min", "max"
WORD_COLUMNS = "text", "first", "last"
COLUMNS = *WORD_COLUMNS, "upos", "xpos", "length"
LARGEST_NUMBER = 1_000_000
OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.And: operator.and_,
    ast.Or: operator.or_,
}


class Compiler:
    """Turns text into a term over a `Scope`, refusing any name but `names` and `classes`."""

    def __init__(self, names: Collection[str], classes: Mapping[str, Term]) -> None:
        self.names, self.classes = names, classes
        self.used: set[str] = set()

    def __call__(self, text: str, kind: str = TRUTH) -> Term:
        try:
            return self._expect(kind, ast.parse(text.strip(), mode="eval").body)
        except SyntaxError as error:
            remedy = 'write it like dep.upos == "NOUN" and head > dep, with ASCII quotes'
            raise DataError(f"cannot read the condition ({error.msg}); {remedy}") from None
        except DataError:
            raise
        except (RecursionError, MemoryError, ValueError):
            raise DataError("cannot read the condition; write a simpler one") from None

    def _expect(self, wanted: str, node: ast.expr) -> Term:
        kind, term = self._term(node)
        if kind != wanted:
            raise _refusal(node, f"is {kind}, where {wanted} is needed")
        return term

    def _term(self, node: ast.expr) -> tuple[str, Term]:
        kind, term = self._form(node)
        key = ast.unparse(node)

        def remembered(scope: Scope) -> Any:
            if (value := scope.known.get(key)) is None:
                value = scope.known[key] = term(scope)
            return value

        return kind, remembered

    def _form(self, node: ast.expr) -> tuple[str, Term]:
        match node:
            case ast.Constant(int(number)) if type(number) is int and number <= LARGEST_NUMBER:
                return NUMBER, lambda scope: np.intp(number)
            case ast.Name(name) if name in self.names:
                return self._name(name)
            case ast.Name():
                raise _refusal(
                    node, f"is unknown here; put it in quotes, or use {', '.join(self.names)}"
                )
            case ast.Attribute(word, column) if column in COLUMNS:
                self.used.add(column)
                at = self._expect(NUMBER, word)
                if column == "length":
                    return NUMBER, lambda s: s.sheet.lengths[s.sheet.row(at(s))]
                return TEXT, lambda s: Texts(s.sheet.columns[column], s.sheet.row(at(s)))
            case ast.Attribute():
                raise _refusal(node, f"reads no column; choose from {', '.join(COLUMNS)}")
            case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
                terms = [self._expect(NUMBER, side) for side in (left, right)]
                return NUMBER, _joined(OPERATORS[type(op)], terms)
            case ast.BoolOp(joint, [*parts, last]):
                # Grouped from the left, so that rules which open alike share the work.
                opening = ast.BoolOp(joint, parts) if parts[1:] else parts[0]
                terms = [self._expect(TRUTH, part) for part in (opening, last)]
                return TRUTH, _joined(OPERATORS[type(joint)], terms)
            case ast.UnaryOp(ast.Not(), operand):
                return TRUTH, _negated(self._expect(TRUTH, operand))
            case ast.Compare(left, ops, others):
                steps = zip(ops, pairwise([left, *others]), strict=True)
                terms = [self._comparison(op, *sides) for op, sides in steps]
                return TRUTH, _joined(operator.and_, terms)
            case ast.Call(ast.Name(name), arguments, []):
                return self._call(node, name, arguments)
        raise _refusal(node, "is not part of the rule language; see docs/constraints.md")

    def _name(self, name: str) -> tuple[str, Term]:
        self.used.add(name)
        stem = name.removesuffix("2")
        dep, head = (word + name.removeprefix(stem) for word in ("dep", "head"))
        if stem == "root":
            return TRUTH, lambda s: s.known[head] == 0
        if stem == "distance":
            return NUMBER, lambda s: abs(s.known[head] - s.known[dep]) * (s.known[head] > 0)
        return TEXT if stem == "label" else NUMBER, lambda s: s.known[name]

    def _comparison(self, op: ast.cmpop, left: ast.expr, right: ast.expr) -> Term:
        listed = isinstance(op, ast.In | ast.NotIn)
        if _is_text(left) and not _is_text(right) and not listed:
            left, right = right, left
        kind, one = self._term(left)
        if kind == NUMBER and listed:
            same = [self._comparison(ast.Eq(), left, item) for item in _items(right)]
            term = _joined(operator.or_, same)
        elif kind == NUMBER and type(op) in OPERATORS:
            return _joined(OPERATORS[type(op)], [one, self._expect(NUMBER, right)])
        elif kind != TEXT or not (listed or isinstance(op, ast.Eq | ast.NotEq)):
            raise _refusal(left, "cannot be compared in that way; text takes ==, !=, in and not in")
        elif listed or _is_text(right):
            wanted = _literals(left, _items(right))
            term = lambda s: one(s).among(wanted)  # noqa: E731
        else:
            other = self._expect(TEXT, right)
            term = lambda s: np.equal(one(s).spelt(), other(s).spelt())  # noqa: E731
        return _negated(term) if isinstance(op, ast.NotEq | ast.NotIn) else term

    def _call(self, node: ast.expr, name: str, arguments: list[ast.expr]) -> tuple[str, Term]:
        match name, arguments:
            case _, [word] if name in self.classes:
                own, at = self.classes[name], self._expect(NUMBER, word)
                return TRUTH, lambda s: s.sheet.members(own)[s.sheet.row(at(s))]
            case "min" | "max", [_, _]:
                terms = [self._expect(NUMBER, argument) for argument in arguments]
                return NUMBER, _joined(np.minimum if name == "min" else np.maximum, terms)
            case "between", [ast.Name(kind)] if kind in self.classes:
                count = self(f"between({kind}, dep, head)", NUMBER)
                return NUMBER, lambda s: count(s) * (s.known["head"] > 0)
            case "between", [ast.Name(kind), first, last] if kind in self.classes:
                own, a, b = self.classes[kind], *(self._expect(NUMBER, x) for x in (first, last))
                return NUMBER, lambda s: s.sheet.between(own, a(s), b(s))
            case "next" | "previous", [ast.Name(kind), word] if kind in self.classes:
                own, at = self.classes[kind], self._expect(NUMBER, word)
                if name == "next":
                    return NUMBER, lambda s: s.sheet.following(own, at(s))
                return NUMBER, lambda s: s.sheet.preceding(own, at(s))
        forms = "CLASS(dep), between(CLASS), next(CLASS, dep) or previous(CLASS, dep)"
        raise _refusal(node, f"is not a known call; write {forms}, with the class defined above")


def _joined(function: Callable[[Any, Any], Any], terms: list[Term]) -> Term:
    return lambda scope: reduce(function, [term(scope) for term in terms])


def _negated(term: Term) -> Term:
    return lambda scope: ~term(scope)


def _is_text(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _items(node: ast.expr) -> list[ast.expr]:
    return (isinstance(node, ast.Tuple | ast.List | ast.Set) and node.elts) or [node]


def _literals(column: ast.expr, items: list[ast.expr]) -> frozenset[str]:
    """Words are folded as the sentence's are; tags and labels stay as they are."""
    for item in items:
        if not _is_text(item):
            raise _refusal(item, "is not text; put it in quotes")
    texts = map(ast.literal_eval, items)
    is_word = isinstance(column, ast.Attribute) and column.attr in WORD_COLUMNS
    return frozenset(map(Folding.standard(), texts) if is_word else texts)


def _refusal(node: ast.expr, problem: str) -> DataError:
    return DataError(f"`{ast.unparse(node)[:60]}` {problem}")
