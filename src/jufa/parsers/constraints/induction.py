"""Rules read off a treebank, as text that people can edit.

For each tag of a dependent and each side of its head, a few terms are tabulated. A value's weight
says how much rarer it is among the treebank's arcs than among the arcs that the other weights
expect (iterative proportional fitting).
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from math import isnan, log
from typing import Any, NamedTuple

import numpy as np

from jufa.decode.trees import Heads
from jufa.parsers.constraints.conditions import ARC_NAMES, NUMBER, TEXT, Compiler
from jufa.parsers.constraints.rules import Rules
from jufa.parsers.constraints.scope import Numbers, Scope, Sheet, Texts
from jufa.parsers.constraints.solver import MAX_WORDS
from jufa.parsers.trees import gold_trees, lifted
from jufa.text import Sentence

SIDES = {"root": "root", "left": "0 < head < dep", "right": "head > dep"}
COMMON_WORDS = 40
MOST_PAIRS = 4_000_000
ROUNDS = 4
STEP = 0.5
EVIDENCE = 30
"""A hard rule needs this many chances to be broken, none of them taken."""
PAIR_RULES = 8
RARE = 0.02
CROSSING_SHARE = 0.02
Line = tuple[str, str, str]
"""A rule's weight, its name and what it forbids."""


class Table(NamedTuple):
    """A term, and the values that are told apart. One more value stands for all the others."""

    name: str
    term: str
    values: Sequence[Any]

    def numbers(self, found: Texts | Numbers) -> Numbers:
        known = {value: number for number, value in enumerate(self.values)}
        texts, index = found if isinstance(found, Texts) else (range(found.max() + 1), found)
        return np.array([known.get(text, len(known)) for text in texts])[index]

    def test(self, numbers: Sequence[int]) -> str:
        """The condition that the term has one of these values."""
        others = len(self.values) in numbers
        listed = [_written(v) for n, v in enumerate(self.values) if (n in numbers) != others]
        if len(listed) == 1:
            return f" and {self.term} {'!=' if others else '=='} {listed[0]}"
        return f" and {self.term} {'not ' * others}in ({', '.join(listed)})" if listed else ""


def induce(sentences: Sequence[Sentence]) -> Rules:
    """Hard and weighted rules over tags and common words. No given tree breaks a hard one."""
    trees = gold_trees(sentences, MAX_WORDS)
    tag = "upos" if any(sentence.has("upos") for sentence in sentences) else "xpos"
    sheets = [Sheet(sentence) for sentence in sentences]
    columns = [sheet.columns[tag] for sheet in sheets]
    links = Counter(
        (tags[word], _side(head, word), tags[head])
        for tags, tree in zip(columns, trees, strict=True)
        for word, head in enumerate(tree.tolist())
        if word
    )
    tags = sorted({own for own, _, _ in links})
    verb = max(tags, key=lambda name: links[name, 0, "ROOT"], default="")
    lines = [
        f"# Induced by jufa from {len(trees):,} trees.",
        'class pause: word.text in ("，", "；", "：", "。", "！", "？")',
        f"class verb: word.{tag} == {_written(verb)}",
    ]
    compiler = Compiler(ARC_NAMES, Rules("\n".join([*lines, "projective"])).classes)
    moved = sum(np.count_nonzero(lifted(tree) != tree) for tree in trees)
    lines += ["projective"] * bool(moved <= CROSSING_SHARE * links.total())

    words = Counter(word for sheet in sheets for word in sheet.columns["text"][1:-1])
    common = [word for word, count in words.most_common(COMMON_WORDS) if count >= EVIDENCE]
    tables = [
        Table("head", f"head.{tag}", tags),
        Table("distance", "distance", range(1, 8)),
        Table("pauses", "between(pause)", range(2)),
        Table("verbs", "between(verb)", range(2)),
        Table("after-head", f"(head + 1).{tag}", tags),
        Table("before-head", f"(head - 1).{tag}", tags),
        Table("next", f"(dep + 1).{tag}", tags),
        Table("previous", f"(dep - 1).{tag}", tags),
        Table("word", "dep.text", common),
        Table("next-word", "(dep + 1).text", common),
    ]
    sample = slice(None, None, sum(len(tree) ** 2 for tree in trees) // MOST_PAIRS + 1)
    weights = _fit(tables, compiler, tag, sheets[sample], trees[sample])
    rules = [*_arc_rules(tables, weights, tag, links), *_pair_rules(columns, trees, tag)]
    lines += [f"{cost} {name}-{n}: never {body}" for n, (cost, name, body) in enumerate(rules, 1)]
    return Rules("\n".join(lines) + "\n")


def _fit(
    tables: list[Table], compiler: Compiler, tag: str, sheets: list[Sheet], trees: list[Heads]
) -> Numbers:
    """[tables, tags, sides, values]: costs under which words choose heads as the treebank's do.

    A value that never occurs on some side has NaN there.
    """
    shape = len(tables[0].values), len(SIDES), max(len(table.values) for table in tables) + 1
    terms = [compiler(t.term, NUMBER if isinstance(t.values, range) else TEXT) for t in tables]
    pieces, chosen = [], []
    for sheet, tree in zip(sheets, trees, strict=True):
        places = np.arange(len(tree))
        words, heads = np.nonzero((places[:, None] != places) & (places[:, None] > 0))
        if words.size:
            scope = Scope(sheet, head=heads, dep=words)
            own = tables[0].numbers(Texts(sheet.columns[tag], words))
            values = [table.numbers(term(scope)) for table, term in zip(tables, terms, strict=True)]
            pieces.append(np.ravel_multi_index((own, _side(heads, words), values), shape))
            chosen.append(tree[words] == heads)
    cells, right, size = np.hstack(pieces), np.concatenate(chosen), int(np.prod(shape))
    choices = np.concatenate([np.full(len(tree) - 1, len(tree) - 1) for tree in trees])

    weights, odds = np.zeros((len(tables), size)), np.ones(len(right))
    for _, (weight, cell) in product(range(ROUNDS), zip(weights, cells, strict=True)):
        odds /= np.repeat(np.add.reduceat(odds, choices.cumsum() - choices), choices)
        seen, expected = (np.bincount(cell, counts, size) for counts in (right, odds))
        # One imagined arc in each cell keeps the weights of rare ones near zero.
        ratio = (seen + 1) / (expected + np.exp(-weight))
        weight -= np.log(ratio)
        odds *= ratio[cell]
    met = np.reshape([np.bincount(cell, minlength=size) for cell in cells], (-1, *shape))
    return np.where(met.any(axis=1, keepdims=True), weights.reshape(met.shape), np.nan)


def _arc_rules(
    tables: list[Table], weights: Numbers, tag: str, links: Counter[tuple[str, int, str]]
) -> Iterator[Line]:
    tags = tables[0].values
    as_dependent, as_head = Counter[str](), Counter[tuple[int, str]]()
    for (own, side, head), count in links.items():
        as_dependent[own] += count
        as_head[side, head] += count
    for (number, own), (side, (name, towards)) in product(
        enumerate(tags), enumerate(SIDES.items())
    ):
        opening = f"dep.{tag} == {_written(own)} and {towards}"
        enough = EVIDENCE * links.total() / as_dependent[own]
        unseen = [(n, head) for n, head in enumerate([*tags, "ROOT"]) if not links[own, side, head]]
        if never := [n for n, head in unseen if as_head[side, head] >= enough]:
            yield "hard", f"head-{name}", opening + (tables[0].test(never) if side else "")
        for table, costs in zip(tables, weights[:, number], strict=True):
            rounded = np.round((costs[side] - np.nanmin(costs)) / STEP) * STEP
            groups: dict[float, list[int]] = {}
            for value, cost in enumerate(rounded.tolist()):
                if cost and not isnan(cost):
                    groups.setdefault(cost, []).append(value)
            for cost, group in sorted(groups.items()):
                yield f"{cost:g}", f"{table.name}-{name}", opening + table.test(group)


def _pair_rules(columns: Sequence[list[str]], trees: Sequence[Heads], tag: str) -> Iterator[Line]:
    """The commonest kinds of dependent that a head seldom or never has two of."""
    once, twice = Counter[tuple[str, bool, str]](), Counter[tuple[str, bool, str]]()
    for tags, tree in zip(columns, trees, strict=True):
        arcs = enumerate(tree.tolist())
        for (own, head, right), count in Counter((tags[w], h, h > w) for w, h in arcs if h).items():
            once[own, right, tags[head]] += 1
            twice[own, right, tags[head]] += count > 1
    rare = [k for k, count in once.most_common() if count >= EVIDENCE and twice[k] <= RARE * count]
    for kind in rare[:PAIR_RULES]:
        own, right, head_tag = kind
        order = "dep < dep2 < head" if right else "head < dep < dep2"
        tagged = f"dep.{tag} == {_written(own)} and dep2.{tag} == {_written(own)}"
        body = f"head == head2 and {order} and {tagged} and head.{tag} == {_written(head_tag)}"
        yield (
            f"{log(once[kind] / twice[kind]) / 2:.1f}" if twice[kind] else "hard",
            "only-one",
            body,
        )


def _side(head: Any, word: Any) -> Any:
    """The number in SIDES."""
    return (head > 0) * (1 + (head > word))


def _written(value: int | str) -> str:
    return json.dumps(value, ensure_ascii=False)
