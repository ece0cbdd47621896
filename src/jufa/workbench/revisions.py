"""Reading and adding a sentence's revisions, inside the caller's transaction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

from jufa.formats.conll import ConllLines
from jufa.text import Sentence
from jufa.workbench.database import Database, now
from jufa.workbench.errors import ConflictError, MissingError
from jufa.workbench.stored import decode, encode

Stage = Literal["first", "returned", "second", "done", "aside", "replaced"]
"""The pass that a sentence waits for; or it is finished, set aside as unfit, or split or joined."""
STAGES: tuple[Stage, ...] = ("first", "returned", "second", "done", "aside")
IN_TREEBANK = "s.stage NOT IN ('aside', 'replaced')"


@dataclass(frozen=True)
class Standing:
    """A row of `sentences`, with its latest revision."""

    id: int
    source: int
    """Its import."""
    position: int
    rank: int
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


class Entry(NamedTuple):
    """A new sentence, in its stored form."""

    text: str
    analysis: str
    rank: int
    original: ConllLines | None
    position: int | None
    """None is after all the others."""

    @classmethod
    def of(
        cls, sentence: Sentence, rank: int, original: ConllLines | None, position: int | None = None
    ) -> Self:
        return cls(sentence.text, encode(sentence), rank, original, position)


def begin(
    db: Database, source: int, author: str, action: str, entries: Sequence[Entry], note: str = ""
) -> range:
    """Add sentences to an import, each with its first revision. Gives their numbers."""
    last, time = "SELECT coalesce(max(id), 0) FROM ", now()
    first, revision = (db.execute(last + t).fetchone()[0] + 1 for t in ("sentences", "revisions"))
    numbered = [(first + i, revision + i, entry) for i, entry in enumerate(entries)]
    db.executemany(
        """INSERT INTO sentences (id, import, position, text, rank, stage, revision, draft)
           VALUES (?, ?, ?, ?, ?, 'first', ?, ?)""",
        ((n, source, e.position or n << 32, e.text, e.rank, r, r) for n, r, e in numbered),
    )
    db.executemany(
        """INSERT INTO revisions (id, sentence, author, time, action, note, stage, analysis)
           VALUES (?, ?, ?, ?, ?, ?, 'first', ?)""",
        ((r, n, author, time, action, note, e.analysis) for n, r, e in numbered),
    )
    db.executemany(
        "INSERT INTO originals VALUES (?, ?, ?)",
        ((n, e.original.comments, e.original.rows) for n, _, e in numbered if e.original),
    )
    return range(first, first + len(entries))


def standing(db: Database, number: int, expected: int | None = None) -> Standing:
    """With `expected`, it is a conflict if that is not the latest revision."""
    row = db.execute(
        """SELECT s.id, import, position, rank, text, s.stage, revision, draft, first_pass,
                  first_by, second_pass, second_by, action, undo, redo, analysis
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
    """Follow `at` with a new revision. It must have been read in this transaction."""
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


def make_draft(db: Database, number: int, revision: int) -> None:
    """Have the first pass begin from this revision."""
    db.execute("UPDATE sentences SET draft = ? WHERE id = ?", [revision, number])


def history(db: Database, number: int) -> list[dict[str, Any]]:
    """Newest first."""
    query = """SELECT id, author, time, action, note, stage FROM revisions
               WHERE sentence = ? ORDER BY id DESC"""
    return list(map(dict, db.execute(query, [number])))
