"""The faults of a CoNLL file's rows. Unlike the reader, this mends nothing and never stops."""

import re
from collections.abc import Iterator
from functools import lru_cache

from jufa.errors import Place
from jufa.formats.conll import DEPREL, DEPS, FORM, HEAD, ID, UPOS, WIDTH, XPOS, split_row
from jufa.text import Sentence
from jufa.treebank.faults import SHAPE_FAULTS, Fault, sentence_faults
from jufa.treebank.schemes import Scheme

_NUMBER = "[1-9][0-9]{0,8}"
_WORD = re.compile(_NUMBER)
_RANGE = re.compile(f"({_NUMBER})-({_NUMBER})")
_EMPTY_NODE = re.compile(rf"(?:0|{_NUMBER})\.{_NUMBER}")
_HEAD = re.compile(f"0|{_NUMBER}")
_IDS = list(map(str, range(1, 1000)))
_SPACE = re.compile(r"[^\S\t]")
_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_MAY_HOLD_SPACES = ("FORM", "LEMMA", "MISC")

Row = tuple[int, list[str]]
"""A line's number, and its ten cells."""


class Paragraph:
    """The lines of one sentence, with their faults. `sentence` is None unless its tree is sound."""

    def __init__(self, text: str, place: Place, format: str, scheme: Scheme | None) -> None:
        self.place = place
        self.faults: list[Fault] = []
        self.comments: list[tuple[int, str]] = []
        self.sentence: Sentence | None = None
        self._strict = format == "conllu"
        self._numbered = True
        """False once heads can no longer be trusted to name rows."""
        rows = list(self._rows(text))
        words = self._words(rows)
        if not words:
            self._report(place.line, "empty-sentence", "there are no words; add them or remove it")
            return
        self._check_tree(words, scheme)
        if self._strict and self._numbered and any(row[DEPS] != "_" for _, row in rows):
            self._check_graph([(line, row) for line, row in rows if "-" not in row[ID]])

    def _report(self, line: int | None, kind: str, message: str) -> None:
        self.faults.append(Fault(kind, message, Place(self.place.file, line)))

    def _rows(self, text: str) -> Iterator[Row]:
        first = self.place.line or 1
        for number, line in enumerate(text.split("\n"), first):
            if line.startswith("#"):
                if number == first + len(self.comments):
                    self.comments.append((number, line))
                else:
                    message = "a comment inside a sentence; put a blank line before it"
                    self._report(number, "misplaced-comment", message)
                continue
            row = line.split("\t")
            if len(row) != WIDTH or not all(row) or _SPACE.search(line):
                row = self._unusual_row(number, line)
            yield number, row

    def _unusual_row(self, number: int, line: str) -> list[str]:
        cells, row = line.split("\t"), split_row(line)
        short = len(row) < (WIDTH if self._strict else DEPREL + 1) or any(row[WIDTH:])
        if short or (self._strict and len(cells) != WIDTH):
            due = "CoNLL-U has 10" if self._strict else "CoNLL-X has 8 to 10"
            remedy = "put a tab between cells and _ in empty ones"
            self._report(number, "columns", f"{len(cells)} columns, but {due}; {remedy}")
        else:
            for name, cell in zip(_COLUMNS, cells if self._strict else row, strict=False):
                if not cell.strip() and (self._strict or name == "FORM"):
                    self._report(number, "empty-cell", f"{name} is empty; fill it, or write _")
                elif self._strict and _has_stray_space(name, cell):
                    self._report(number, "white-space", f"{name} holds white space; remove it")
        if short:  # The cells after the gap have moved, so none of them can be judged.
            row = [(row or [""])[ID].strip(), *[""] * DEPREL]
            return row + ["_"] * (WIDTH - len(row))
        return [cell.strip() or "_" for cell in row[:WIDTH]] + ["_"] * (WIDTH - len(row))

    def _words(self, rows: list[Row]) -> list[Row]:
        """The rows of words, once the IDs of all rows are checked."""
        if [row[ID] for _, row in rows] == _IDS[: len(rows)]:
            return rows
        words: list[Row] = []
        last = empty_nodes = 0
        ranges: list[tuple[int, int, int]] = []
        for line, row in rows:
            row_id = row[ID]
            if _WORD.fullmatch(row_id):
                words.append((line, row))
                if int(row_id) not in (last + 1, len(words)):
                    remedy = "number the words from 1, with a blank line between sentences"
                    self._report(line, "id-sequence", f"ID is {row_id}, not {last + 1}; {remedy}")
                last, empty_nodes = int(row_id), 0
                self._numbered &= last == len(words)
            elif span := _RANGE.fullmatch(row_id):
                first, end = int(span[1]), int(span[2])
                if not last + 1 == first <= end or (ranges and first <= ranges[-1][2]):
                    message = f"the range {row_id} is out of place; put it just before its words"
                    self._report(line, "range", message)
                ranges.append((line, first, end))
                self._check_no_arc(line, row)
            elif _EMPTY_NODE.fullmatch(row_id):
                empty_nodes += 1
                if row_id != f"{last}.{empty_nodes}" or (ranges and ranges[-1][1] > last):
                    message = f"the empty node {row_id} is out of place; put it just after its word"
                    self._report(line, "empty-node", message)
                self._check_no_arc(line, row)
            else:
                self._numbered = False
                if row[FORM]:
                    message = f"ID is {row_id[:30]!r}; give a number such as 3, 3-4 or 3.1"
                    self._report(line, "invalid-id", message)
        for line, first, end in ranges:
            if end > len(words):
                self._report(
                    line, "range", f"the range {first}-{end} runs past the end; shorten it"
                )
        return words

    def _check_no_arc(self, line: int, row: list[str]) -> None:
        if row[FORM] and (row[HEAD], row[DEPREL]) != ("_", "_"):
            self._report(line, "not-a-word", f"{row[ID]} has a HEAD or a DEPREL; write _ for both")

    def _check_tree(self, words: list[Row], scheme: Scheme | None) -> None:
        columns = list(zip(*(row for _, row in words), strict=True))
        heads = list(map(_head, columns[HEAD]))
        upos, xpos, deprels = (
            [None if cell == "_" else cell for cell in columns[index]]
            for index in (UPOS, XPOS, DEPREL)
        )
        sentence = Sentence.from_words(
            columns[FORM], upos=upos, xpos=xpos, heads=heads, deprels=deprels, place=self.place
        )
        faults = sentence_faults(sentence, scheme)
        for fault in faults:
            line, row = words[(fault.word or 1) - 1]
            if fault.kind == "missing-head" and row[HEAD] not in ("", "_"):
                message = f"HEAD is {row[HEAD][:30]!r}; give a word's number, or 0 for the root"
                self._report(line, "invalid-head", message)
            elif row[FORM] and (self._numbered or fault.kind not in SHAPE_FAULTS):
                self.faults.append(fault._replace(place=Place(self.place.file, line)))
        if self._numbered and not any(fault.kind in SHAPE_FAULTS for fault in faults):
            self.sentence = sentence
            sentence.extras["lines"] = [line for line, _ in words]

    def _check_graph(self, nodes: list[Row]) -> None:
        """The enhanced graph in DEPS."""
        dependents: dict[str, list[str]] = {"0": [], **{row[ID]: [] for _, row in nodes}}
        for line, row in nodes:
            for arc in row[DEPS].split("|") if row[DEPS] != "_" else ():
                head, _, relation = arc.partition(":")
                if relation and head in dependents and head != row[ID]:
                    dependents[head].append(row[ID])
                else:
                    remedy = "give another node's ID, a colon and a relation"
                    self._report(line, "enhanced-head", f"DEPS holds {arc[:30]!r}; {remedy}")
        waiting = ["0"]
        while waiting:
            waiting += dependents.pop(waiting.pop(), ())
        for line, row in nodes:
            if row[ID] in dependents:
                message = f"no path in DEPS leads from the root to {row[ID]}; attach it"
                self._report(line, "enhanced-graph", message)
                break


@lru_cache(1 << 10)
def _head(cell: str) -> int | None:
    return int(cell) if _HEAD.fullmatch(cell) else None


def _has_stray_space(name: str, cell: str) -> bool:
    pieces = _SPACE.split(cell)
    return len(pieces) > 1 and not (name in _MAY_HOLD_SPACES and all(pieces))
