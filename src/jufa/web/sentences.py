"""The endpoints for proofreading. A step's reply is the sentence as it then stands."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Path, Query
from pydantic import Field, StrictInt

from jufa.web.dependencies import TheDesk, TheProject
from jufa.web.shapes import Body
from jufa.workbench import queue
from jufa.workbench.edits import Edit, Kind
from jufa.workbench.passes import Move
from jufa.workbench.revisions import Stage
from jufa.workbench.sentence_ends import Side
from jufa.workbench.view import View

MAX_ID = 2**53
Id = Annotated[int, Field(ge=1, le=MAX_ID)]
Number = Annotated[int, Path(ge=1, le=MAX_ID)]

api = APIRouter(prefix="/projects/{project}", tags=["proofreading"])


class Wanted(Body):
    which: Literal["first", "second"] = Field(alias="pass")
    after: Id | None = Field(None, description="A sentence to skip, and go on from.")


class Step(Body):
    revision: Id = Field(description="The one that you saw. If it is not the latest, you get 409.")


class EditStep(Step):
    kind: Kind
    word: int = Field(description="Counted from 1.")
    value: StrictInt | Annotated[str, Field(max_length=100)] | None = Field(
        None, description="The characters before a split, or the tag, the head or the label."
    )


class SplitStep(Step):
    word: int = Field(description="The last word of the first part, counted from 1.")


class JoinStep(Step):
    side: Side = "next"


class RestoreStep(Step):
    to: Id


class MoveStep(Step):
    move: Move
    note: str = Field("", max_length=1000)


@api.get("/sentences")
def list_sentences(
    project: TheProject,
    stage: Stage | None = None,
    search: Annotated[str, Query(max_length=1000)] = "",
    page: Annotated[int, Query(ge=1, le=10**9)] = 1,
) -> dict[str, Any]:
    with project.reading() as db:
        return queue.page(db, stage, search.strip(), page)


@api.post("/next")
def take_next(desk: TheDesk, body: Wanted) -> dict[str, int | None]:
    """Hold the next sentence of a pass, if there is one."""
    return {"id": desk.take(body.which, body.after)}


@api.get("/sentences/{number}")
def look(desk: TheDesk, number: Number) -> View:
    return desk.look(number)


@api.post("/sentences/{number}/open")
def open_sentence(desk: TheDesk, number: Number) -> View:
    """Hold the sentence. If nobody has touched it, the latest model annotates it again."""
    return desk.open(number)


@api.post("/sentences/{number}/edit")
def edit(desk: TheDesk, number: Number, body: EditStep) -> View:
    """Fix a cell, or split or join words. The model completes the rest again."""
    return desk.edit(number, body.revision, Edit(body.kind, body.word, body.value))


@api.post("/sentences/{number}/split")
def split(desk: TheDesk, number: Number, body: SplitStep) -> View:
    """Replace the sentence by two. The reply is the first, which has a new id."""
    return desk.split(number, body.revision, body.word)


@api.post("/sentences/{number}/join")
def join(desk: TheDesk, number: Number, body: JoinStep) -> View:
    """Replace the sentence and its neighbour by one, which has a new id."""
    return desk.join(number, body.revision, body.side)


@api.post("/sentences/{number}/undo")
def undo(desk: TheDesk, number: Number, body: Step) -> View:
    return desk.undo(number, body.revision)


@api.post("/sentences/{number}/redo")
def redo(desk: TheDesk, number: Number, body: Step) -> View:
    return desk.redo(number, body.revision)


@api.post("/sentences/{number}/restore")
def restore(desk: TheDesk, number: Number, body: RestoreStep) -> View:
    """Go back to the analysis of an earlier revision, as a new one."""
    return desk.restore(number, body.revision, body.to)


@api.post("/sentences/{number}/move")
def move(desk: TheDesk, number: Number, body: MoveStep) -> View:
    """Finish a pass, send the sentence back, set it aside or reopen it."""
    return desk.move(number, body.revision, body.move, body.note)
