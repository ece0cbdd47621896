"""Splitting a sentence in two and joining two, inside the caller's transaction.

A sentence's text never changes. So new ones replace the old, which keep their revisions.
"""

from collections.abc import Sequence
from typing import Any, Literal

from jufa.formats.conll import ConllLines
from jufa.text import Sentence
from jufa.text.sentence import ANNOTATIONS
from jufa.workbench import queue, revisions
from jufa.workbench.assistant import Assistant
from jufa.workbench.database import Database
from jufa.workbench.edits import ARC, check_length
from jufa.workbench.errors import ConflictError, RuleError
from jufa.workbench.originals import fitted, letters
from jufa.workbench.revisions import Standing, standing

Side = Literal["previous", "next"]


def neighbour(db: Database, at: Standing, side: Side) -> dict[str, Any] | None:
    """The sentence on that side in the same import."""
    test, order = ("<", "DESC") if side == "previous" else (">", "")
    row = db.execute(
        f"""SELECT id, text, stage, import FROM sentences
            WHERE stage != 'replaced' AND position {test} ? ORDER BY position {order} LIMIT 1""",
        [at.position],
    ).fetchone()
    same_import = row and row["import"] == at.source
    return {key: row[key] for key in ("id", "text", "stage")} if same_import else None


def successor(db: Database, at: Standing) -> int:
    """The sentence in which this one's text now begins."""
    query = """SELECT id FROM sentences WHERE stage != 'replaced' AND position <= ?
               ORDER BY position DESC LIMIT 1"""
    return db.execute(query, [at.position]).fetchone()[0]


def split(db: Database, at: Standing, person: str, assistant: Assistant, word: int) -> int:
    """End the sentence after `word`, counted from 1. Gives the first part's number."""
    sentence = at.sentence
    if not 0 < word < len(sentence):
        raise RuleError("edit", "a sentence can be ended after any word but its last")
    if sentence.starts[word] < sentence.ends[word - 1]:
        raise RuleError("multiword", "a sentence cannot end inside a multiword token")
    parts = [_part(sentence, 0, word), _part(sentence, word, len(sentence))]
    return _replace(db, [at], person, "split_sentence", [assistant.complete(p) for p in parts])


def join(db: Database, at: Standing, person: str, assistant: Assistant, side: Side) -> int:
    if not (other := neighbour(db, at, side)):
        raise RuleError("no_neighbour", f"this sentence's import has no {side} one to join")
    _require_unheld(db, person, other["id"])
    pair = sorted([at, standing(db, other["id"])], key=lambda each: each.position)
    check_length(joined := _joined(pair[0].sentence, pair[1].sentence))
    return _replace(db, pair, person, "join_sentences", [assistant.complete(joined)])


def undoable(db: Database, at: Standing) -> tuple[list[int], list[int]] | None:
    """The old and new sentences of the split or join that made this one, until work follows."""
    rows = db.execute(
        """SELECT old, new FROM replacements
           WHERE old IN (SELECT old FROM replacements WHERE new = ?)""",
        [at.id],
    ).fetchall()
    old, new = (sorted({row[side] for row in rows}) for side in ("old", "new"))
    moved = "SELECT 1 FROM revisions WHERE sentence = ? AND stage NOT IN ('first', 'replaced')"
    for number in new:
        part = standing(db, number)
        if part.stage != "first" or part.undo or db.execute(moved, [number]).fetchone():
            return None
    return (old, new) if rows else None


def undo(db: Database, person: str, old: list[int], new: list[int]) -> int:
    """Bring the old sentences back as they stood, passes and all. Gives one to go on with."""
    for number in new:
        _require_unheld(db, person, number)
        _retire(db, standing(db, number), person, "undo")
        db.execute("DELETE FROM replacements WHERE new = ?", [number])
    for number in old:
        at = standing(db, number)
        query = "SELECT id, stage, undo, redo FROM revisions WHERE id = ?"
        before, stage, back, forth = db.execute(query, [at.undo]).fetchone()
        revision = revisions.add(
            db, at, person, "undo", at.sentence, stage=stage, undo=back, redo=forth
        )
        if before == at.draft:
            revisions.make_draft(db, number, revision)
    return min(old, key=lambda number: standing(db, number).stage == "done")


def _replace(
    db: Database, old: Sequence[Standing], person: str, action: str, new: Sequence[Sentence]
) -> int:
    query = "SELECT comments, rows FROM originals WHERE sentence = ?"
    found = (db.execute(query, [at.id]).fetchone() for at in old)
    sources = [ConllLines("conllu", *row) for row in found if row]
    rank, note = min(at.rank for at in old), " + ".join(f"#{at.id}" for at in old)
    for at in old:
        _retire(db, at, person, action)
    numbers: list[int] = []
    skip = 0
    for sentence in new:
        lines = fitted(sentence, sources, skip) if sources else None
        entry = revisions.Entry.of(sentence, rank, lines, old[0].position + skip)
        numbers += revisions.begin(db, old[0].source, person, action, [entry], note)
        skip += letters(sentence)
    pairs = ((at.id, number) for at in old for number in numbers)
    db.executemany("INSERT INTO replacements VALUES (?, ?)", pairs)
    return numbers[0]


def _retire(db: Database, at: Standing, person: str, action: str) -> None:
    revisions.add(db, at, person, action, at.sentence, stage="replaced", undo=at.revision)
    queue.release(db, at.id)


def _require_unheld(db: Database, person: str, number: int) -> None:
    if holder := queue.other_holder(db, person, number):
        raise ConflictError("held", f"{holder} has the other sentence open; try again later")


def _part(whole: Sentence, first: int, stop: int) -> Sentence:
    """The words `first` to `stop - 1`. Arcs that leave them are for the model again."""
    columns: dict[str, Any] = {
        name: getattr(whole, name)[first:stop] for name in ("words", "starts", "ends", *ANNOTATIONS)
    }
    part = Sentence(whole.source, **columns)
    part.confidence = {name: cells[first:stop] for name, cells in whole.confidence.items()}
    part.heads = [head and (head - first if first < head <= stop else None) for head in part.heads]
    for name, cells in whole.fixed.items():
        inside = (index - first for index in cells if first <= index < stop)
        part.fixed[name] = {i for i in inside if name not in ARC or part.heads[i] is not None}
    return part


def _joined(left: Sentence, right: Sentence) -> Sentence:
    """Neither root stays fixed, since each was chosen without the other."""
    # Where Latin text was split, a space was dropped.
    text = left.text + " " * (left.text[-1] + right.text[0]).isascii()
    right.starts, right.ends = ([at + len(text) for at in e] for e in (right.starts, right.ends))
    right.heads = [head and head + len(left) for head in right.heads]
    names = "words", "starts", "ends", *ANNOTATIONS
    joined = Sentence(text + right.source, *(getattr(left, n) + getattr(right, n) for n in names))
    for name in {*left.confidence, *right.confidence}:
        chances = (side.confidence.get(name, [1.0] * len(side)) for side in (left, right))
        joined.confidence[name] = [chance for cells in chances for chance in cells]
    for name in {*left.fixed, *right.fixed}:
        cells = {*left.fixed.get(name, ()), *(i + len(left) for i in right.fixed.get(name, ()))}
        joined.fixed[name] = {i for i in cells if name not in ARC or joined.heads[i] != 0}
    return joined
