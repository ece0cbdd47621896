"""Which sentence a person gets next, and pages of them."""

from datetime import timedelta
from typing import Any, Literal

from jufa.workbench.database import Database, now
from jufa.workbench.revisions import STAGES, Stage

HOLD = timedelta(minutes=30)
"""An open sentence goes to nobody else until this long after its last edit."""
PAGE_SIZE = 50

_FIRST_FREE = """
    SELECT id FROM sentences WHERE stage = :stage AND (rank, id) > (:rank, :id) AND {whose}
    AND id NOT IN (SELECT sentence FROM holds WHERE person != :person AND time > :since)
    ORDER BY rank, id LIMIT 1"""
_LINES = {
    "first": [("returned", "first_by = :person"), ("first", "1")],
    "second": [("second", "first_by != :person")],
}


def take(
    db: Database, person: str, which: Literal["first", "second"], after: int | None = None
) -> int | None:
    """Hold the next sentence of a pass. With `after`, go on from that one, which is skipped."""
    lines, starts = _LINES[which], {}
    query = "SELECT stage, rank, id FROM sentences WHERE id = ?"
    if (skipped := db.execute(query, [after]).fetchone()) and skipped["stage"] in dict(lines):
        lines = lines[list(dict(lines)).index(skipped["stage"]) :]
        starts[skipped["stage"]] = dict(skipped)
    for stage, whose in lines:
        start = starts.get(stage, {"stage": stage, "rank": -1, "id": 0})
        values = start | {"person": person, "since": now(HOLD)}
        if row := db.execute(_FIRST_FREE.format(whose=whose), values).fetchone():
            hold(db, person, row["id"])
            return row["id"]
    return take(db, person, which) if starts else None


def hold(db: Database, person: str, number: int) -> None:
    db.execute("REPLACE INTO holds VALUES (?, ?, ?)", [person, number, now()])


def release(db: Database, number: int) -> None:
    db.execute("DELETE FROM holds WHERE sentence = ?", [number])


def other_holder(db: Database, person: str, number: int) -> str | None:
    query = "SELECT person FROM holds WHERE sentence = ? AND person != ? AND time > ?"
    row = db.execute(query, [number, person, now(HOLD)]).fetchone()
    return row["person"] if row else None


def counts(db: Database) -> dict[Stage, int]:
    query = "SELECT count(*) FROM sentences WHERE stage = ?"
    return {stage: db.execute(query, [stage]).fetchone()[0] for stage in STAGES}


def page(db: Database, stage: Stage | None, search: str, number: int) -> dict[str, Any]:
    """One stage's sentences in the queue's order, or all in the order of the text."""
    tests = ["stage = :stage" if stage else "stage != 'replaced'"] + [
        "instr(text, :search)"
    ] * bool(search)
    # The queue's index visits rows at random, so reading their text is faster without it.
    index = "NOT INDEXED" if stage and search else ""
    chosen = f"FROM sentences {index} WHERE {' AND '.join(tests)}"
    values = {"stage": stage, "search": search, "skip": (number - 1) * PAGE_SIZE}
    order = f"ORDER BY {'rank, id' if stage else 'position'}"
    rows = db.execute(
        f"""SELECT id, text, stage, first_by, second_by FROM sentences
            WHERE id IN (SELECT id {chosen} {order} LIMIT {PAGE_SIZE} OFFSET :skip) {order}""",
        values,
    )
    total = db.execute(f"SELECT count(*) {chosen}", values).fetchone()[0]
    return {"sentences": list(map(dict, rows)), "total": total, "pages": -(-total // PAGE_SIZE)}
