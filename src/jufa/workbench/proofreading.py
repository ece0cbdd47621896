"""A person's steps on a sentence. Each gives its new view, once it is safely on the disk.

A step names the revision that the person saw, and is a conflict unless that is still the latest.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from jufa.text import Sentence
from jufa.treebank import sentence_faults
from jufa.workbench import edits, passes, queue, revisions, sentence_ends
from jufa.workbench.database import Database
from jufa.workbench.errors import RuleError
from jufa.workbench.project import Project, latest_model
from jufa.workbench.revisions import Standing, recall, standing
from jufa.workbench.stored import encode
from jufa.workbench.view import View, view


@dataclass(frozen=True)
class Desk:
    project: Project
    person: str

    def take(self, which: Literal["first", "second"], after: int | None = None) -> int | None:
        with self.project.writing() as db:
            return queue.take(db, self.person, which, after)

    def look(self, number: int) -> View:
        with self.project.reading() as db:
            return view(db, number, self.person, self.project.scheme)

    def open(self, number: int) -> View:
        """Hold the sentence. If nobody has touched it, the latest model annotates it again."""
        with self.project.reading() as db:
            at, model = standing(db, number), latest_model(db)
            assistant = self.project.assistant(db)
        fresh = at.revision == at.draft and not assistant.is_settled(at.sentence)
        draft = assistant.redraft(at.sentence) if fresh else None
        with self.project.writing() as db:
            free = not queue.other_holder(db, self.person, number)
            if draft and encode(draft) != at.analysis and free and standing(db, number) == at:
                note = f"v{model}" if model else ""
                revision = revisions.add(db, at, None, "predict", draft, note=note)
                revisions.make_draft(db, number, revision)
            if "edit" in passes.allowed(standing(db, number), self.person):
                queue.hold(db, self.person, number)
            return view(db, number, self.person, self.project.scheme)

    def edit(self, number: int, seen: int, edit: edits.Edit) -> View:
        """Make the edit, and parse again around everything that is fixed."""
        with self.project.reading() as db:
            at, assistant = standing(db, number, seen), self.project.assistant(db)
        # The parse is outside the write, which others wait for.
        sentence = at.sentence
        edited = assistant.complete(edits.apply(edit, sentence, self.project.scheme))
        note = _describe(edit, sentence)
        with self._editing(number, seen) as (db, at):
            return self._add(db, at, edit.kind, edited, note=note, undo=at.revision)

    def split(self, number: int, seen: int, word: int) -> View:
        """End the sentence after a word. Gives the first of the two new sentences."""
        with self._editing(number, seen) as (db, at):
            assistant = self.project.assistant(db)
            return self._hold(db, sentence_ends.split(db, at, self.person, assistant, word))

    def join(self, number: int, seen: int, side: sentence_ends.Side = "next") -> View:
        """Make one new sentence of this one and its neighbour in the text."""
        with self._editing(number, seen) as (db, at):
            assistant = self.project.assistant(db)
            return self._hold(db, sentence_ends.join(db, at, self.person, assistant, side))

    def undo(self, number: int, seen: int) -> View:
        """The latest edit or, with none left, the split or join that made this sentence."""
        with self._editing(number, seen) as (db, at):
            if made := sentence_ends.undoable(db, at):
                return self._hold(db, sentence_ends.undo(db, self.person, *made))
            sentence, undo, _ = recall(db, at, at.undo)
            return self._add(db, at, "undo", sentence, undo=undo, redo=at.revision)

    def redo(self, number: int, seen: int) -> View:
        with self._editing(number, seen) as (db, at):
            sentence, undo, redo = recall(db, at, at.redo)
            return self._add(db, at, "redo", sentence, undo=undo, redo=redo)

    def restore(self, number: int, seen: int, revision: int) -> View:
        with self._editing(number, seen) as (db, at):
            sentence, _, _ = recall(db, at, revision)
            return self._add(db, at, "restore", sentence, undo=at.revision)

    def move(self, number: int, seen: int, move: passes.Move, note: str = "") -> View:
        """Finish a pass, send the sentence back, set it aside or reopen it."""
        scheme = self.project.scheme
        with self.project.writing() as db:
            at = standing(db, number, seen)
            passes.require(at, self.person, move)
            sentence, stage = at.sentence, passes.stage_after(at, move)
            if move == "finish":
                if faults := sentence_faults(sentence, scheme):
                    raise RuleError("invalid", f"this cannot be finished: {faults[0].message}")
                # From here on a cell changes only if a person changes it.
                sentence.fix_known("words", scheme.tag_column, *edits.ARC)
            revision = revisions.add(db, at, self.person, move, sentence, note=note, stage=stage)
            db.execute(
                """UPDATE sentences SET first_pass = :first_pass, first_by = :first_by,
                   second_pass = :second_pass, second_by = :second_by WHERE id = :id""",
                passes.credits(at, stage, move, self.person, revision) | {"id": number},
            )
            queue.release(db, number)
            if move == "reopen":
                queue.hold(db, self.person, number)
            return view(db, number, self.person, scheme)

    @contextmanager
    def _editing(self, number: int, seen: int) -> Iterator[tuple[Database, Standing]]:
        with self.project.writing() as db:
            at = standing(db, number, seen)
            passes.require(at, self.person, "edit")
            yield db, at

    def _add(self, db: Database, at: Standing, action: str, new: Sentence, **more: Any) -> View:
        revisions.add(db, at, self.person, action, new, **more)
        return self._hold(db, at.id)

    def _hold(self, db: Database, number: int) -> View:
        queue.hold(db, self.person, number)
        return view(db, number, self.person, self.project.scheme)


def _describe(edit: edits.Edit, before: Sentence) -> str:
    """For the history, in no language."""
    word = before.words[edit.word - 1]
    match edit.kind, edit.value:
        case "split", int(at):
            return f"{word[:at]} | {word[at:]}"
        case "join", _:
            return f"{word} + {before.words[edit.word]}"
        case "head", int(head):
            return f"{word} → {before.words[head - 1] if head else 0}"
    return f"{word} {edit.value or ''}".rstrip()
