"""The rules of the two passes: who may take which step, and where it leads."""

from typing import Literal

from jufa.workbench.errors import RuleError
from jufa.workbench.revisions import Stage, Standing

Move = Literal["finish", "send_back", "set_aside", "reopen"]
Step = Move | Literal["edit"]
OPEN: tuple[Stage, ...] = ("first", "returned", "second")


def allowed(at: Standing, person: str) -> list[Step]:
    if at.stage == "replaced":
        return []
    if at.stage not in OPEN:
        return ["reopen"]
    if at.stage != "second":
        return ["edit", "finish", "set_aside"]
    if not _made_first_pass(at, person):
        return ["edit", "finish", "send_back", "set_aside"]
    # Its author can take it back, until somebody has begun the second pass.
    return ["reopen"] if at.revision == at.first_pass else []


def require(at: Standing, person: str, step: Step) -> None:
    if step in allowed(at, person):
        return
    if at.stage == "second" and _made_first_pass(at, person):
        raise RuleError("same_person", "the second pass is for another person than the first")
    raise RuleError("stage", f"cannot {step.replace('_', ' ')} a sentence at stage {at.stage!r}")


def stage_after(at: Standing, move: Move) -> Stage:
    match move, at.stage:
        case "finish", "second":
            return "done"
        case "finish", _:
            return "second"
        case "send_back", _:
            return "returned"
        case "set_aside", _:
            return "aside"
        case "reopen", "second":
            return "first"
    return "second" if at.first_pass else "first"


def credits(
    at: Standing, stage: Stage, move: Move, person: str, revision: int
) -> dict[str, object]:
    """The passes and their authors after a move.

    The first pass stays what it was before any review, also if it is sent back and done again.
    """
    first = {"first_pass": at.first_pass, "first_by": at.first_by}
    if stage == "first":
        first = dict.fromkeys(first)
    elif stage == "second" and move == "finish":
        first = {"first_pass": at.first_pass or revision, "first_by": at.first_by or person}
    second = (revision, person) if stage == "done" else (None, None)
    return first | dict(zip(("second_pass", "second_by"), second, strict=True))


def _made_first_pass(at: Standing, person: str) -> bool:
    return (at.first_by or "").lower() == person.lower()
