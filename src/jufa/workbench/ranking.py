"""Putting the most useful sentences first in the queue."""

from collections.abc import Sequence

from jufa.component import Progress
from jufa.text import Sentence
from jufa.text.sentence import ANNOTATIONS
from jufa.treebank.selection import select
from jufa.workbench.assistant import Assistant
from jufa.workbench.database import Database
from jufa.workbench.project import Project
from jufa.workbench.stored import decode

BATCH = 20_000
"""Sentences ranked together. Batches take turns in the queue."""


def proofread(db: Database, most: int = BATCH) -> list[Sentence]:
    """The sentences that have been through a pass and not sent back, as they stand."""
    rows = db.execute(
        """SELECT text, analysis FROM sentences s JOIN revisions r ON r.id = revision
           WHERE s.stage IN ('second', 'done') ORDER BY s.id LIMIT ?""",
        [most],
    )
    return [decode(*row) for row in rows]


def ranks(
    sentences: Sequence[Sentence], assistant: Assistant, known: list[Sentence], progress: Progress
) -> list[int]:
    """Each sentence's place from 0. One that nearly repeats another comes after all the rest."""
    bare = (sentence.copy(without=ANNOTATIONS) for sentence in sentences)
    chosen = select(bare, assistant.parser, annotated=known, progress=progress)
    places = {choice.position: place for place, choice in enumerate(chosen)}
    return [places.get(position, BATCH + position) for position in range(len(sentences))]


def rerank(project: Project, progress: Progress) -> None:
    """Order the front of the queue again, by the latest model and what is proofread by now."""
    with project.reading() as db:
        assistant, known = project.assistant(db), proofread(db)
        rows = db.execute(
            """SELECT s.id, rank, text, analysis FROM sentences s
               JOIN revisions r ON r.id = revision JOIN imports i ON i.id = import
               WHERE s.stage = 'first' AND ranked ORDER BY rank, s.id LIMIT ?""",
            [BATCH],
        ).fetchall()
    order = ranks([decode(r["text"], r["analysis"]) for r in rows], assistant, known, progress)
    best_first = sorted(range(len(rows)), key=order.__getitem__)
    with project.writing() as db:
        db.executemany(
            "UPDATE sentences SET rank = ? WHERE id = ?",
            ((slot["rank"], rows[i]["id"]) for slot, i in zip(rows, best_first, strict=True)),
        )
