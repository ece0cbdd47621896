"""Templates over *slots*: the words that one decision is about, such as a head and its dependent.

A template joins atoms with spaces. Given slots `h` and `d`, and a table with a row for each word:

    h.word        a cell of the word in a slot
    h+1.tag       a cell of its neighbour, up to two words away
    h:d.verbs     how much a counter grows from one slot to the other, in buckets
    h=d.word      whether two slots agree in a cell
    valency       a slot that holds a number and not a word

Templates come in groups, with commas between them. A scorer can remember a group's score for as
long as the slots that it reads stay the same, so a group should read few slots.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from jufa.errors import ModelError
from jufa.features.kernels.hashing import hash_strings
from jufa.features.kernels.slots import KINDS, LIMITS, SlotTable

MAX_TEMPLATES, MAX_ATOMS, WIDTH = LIMITS
ATOM = re.compile(r"(\w+)(?:([+-][12])|([:=])(\w+))?\.(\w+)")


@dataclass(frozen=True)
class Slots:
    """The names that templates may use. A kernel fills the word slots first, then the numbers."""

    words: Sequence[str]
    numbers: Sequence[str]
    columns: Sequence[str]

    def compile(self, groups: Sequence[str]) -> SlotTable:
        spans: list[tuple[int, ...]] = []
        atoms: list[tuple[int, int, int, int]] = []
        members: list[list[int]] = []
        slots: list[int] = []
        names: list[str] = []
        for group in groups:
            templates = [template.split() for template in group.split(",")]
            used = list(dict.fromkeys(atom for template in templates for atom in template))
            widest = max(map(len, templates))
            if not 0 < len(used) <= MAX_ATOMS or widest > WIDTH:
                raise ModelError(f"the template group {group[:40]!r} is empty or too large")
            parsed = [self._atom(atom) for atom in used]
            read = sorted({slot for _, *pair, _ in parsed for slot in pair})
            spans.append((len(atoms), len(used), len(names), len(templates), len(slots), len(read)))
            atoms += parsed
            slots += read
            for template in templates:
                names.append(" ".join(template))
                padding = [0] * (WIDTH - len(template))
                members.append([len(template), *map(used.index, template), *padding])
        if not 0 < len(names) <= MAX_TEMPLATES:
            raise ModelError(f"a model needs 1 to {MAX_TEMPLATES} templates, not {len(names)}")
        tables = (np.array(table, np.int32) for table in (spans, atoms, members, slots))
        return SlotTable(tables, hash_strings(names), len(self.columns))

    def _atom(self, text: str) -> tuple[int, int, int, int]:
        if text in self.numbers:
            slot = len(self.words) + self.numbers.index(text)
            return KINDS["number"], slot, slot, 0
        match = ATOM.fullmatch(text)
        name, shift, operator, other, column = match.groups() if match else [""] * 5
        if not {name, other or name} <= set(self.words) or column not in self.columns:
            raise ModelError(f"the model uses the unknown feature {text!r}; upgrade jufa")
        kind = KINDS[{None: "cell", ":": "difference", "=": "equality"}[operator]]
        offset = int(shift or 0) * len(self.columns) + self.columns.index(column)
        return kind, self.words.index(name), self.words.index(other or name), offset
