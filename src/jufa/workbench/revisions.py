"""Reading and adding a sentence's revisions, inside the caller's transaction."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

from jufa.text import Sentence
from jufa.workbench.database import Database, now
from jufa.workbench.errors import ConflictError, MissingError
from jufa.workbench.stored import decode, encode

Stage = Literal["first", "returned", "second", "done", "aside"]
"""The pass that a sentence waits for; or it is finished, or set aside as unfit."""
STAGES: tuple[Stage, ...] = get_args(Stage)


@dataclass(frozen=True)
class Standing:
    """A row of `sentences`, with its latest revision."""

    id: int
    text: str
    stage: Stage
    revision: int
    draft: int
    first_pass: int | None
    first_by: str | None
    second_pass: int | None
    second_by: str | None
    action: str
    undo: int | None
    redo: int | None
    analysis: str

    @property
    def sentence(self) -> Sentence:
        return decode(self.text, self.analysis)


def standing(db: Database, number: int, expected: int | None = None) -> Standing:
    """With `expected`, it is a conflict if that is not the latest revision."""
    row = db.execute(
        """SELECT s.id, text, s.stage, revision, draft, first_pass, first_by, second_pass,
                  second_by, action, undo, redo, analysis
           FROM sentences s JOIN revisions r ON r.id = revision WHERE s.id = ?""",
        [number],
    ).fetchone()
    if row is None:
        raise MissingError("missing", f"there is no sentence {number}")
    if expected not in (None, row["revision"]):
        raise ConflictError("conflict", "this sentence has changed since you saw it; look again")
    return Standing(*row)


def recall(db: Database, at: Standing, revision: int | None) -> tuple[Sentence, int, int]:
    """One of the sentence's revisions, and where undo and redo led from it."""
    query = "SELECT analysis, undo, redo FROM revisions WHERE id = ? AND sentence = ?"
    if not (row := db.execute(query, [revision, at.id]).fetchone()):
        raise MissingError("missing", f"sentence {at.id} has no such revision to go to")
    return decode(at.text, row["analysis"]), row["undo"], row["redo"]


def add(
    db: Database,
    at: Standing,
    author: str | None,
    action: str,
    sentence: Sentence,
    *,
    note: str = "",
    stage: Stage | None = None,
    undo: int | None = None,
    redo: int | None = None,
) -> int:
    """Follow `at` with a new revision, unless another has followed it in the meantime."""
    standing(db, at.id, at.revision)
    stage = stage or at.stage
    revision: int = db.execute(
        """INSERT INTO revisions (sentence, author, time, action, note, stage, undo, redo, analysis)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id""",
        [at.id, author, now(), action, note, stage, undo, redo, encode(sentence)],
    ).fetchone()[0]
    db.execute(
        "UPDATE sentences SET revision = ?, stage = ? WHERE id = ?", [revision, stage, at.id]
    )
    return revision


def history(db: Database, number: int) -> list[dict[str, Any]]:
    """Newest first."""
    query = """SELECT id, author, time, action, note, stage FROM revisions
               WHERE sentence = ? ORDER BY id DESC"""
    return list(map(dict, db.execute(query, [number])))
