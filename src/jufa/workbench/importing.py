"""Adding a file's sentences to a project: all of them, or none."""

from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from jufa.component import Progress, no_progress
from jufa.errors import DataError, Place
from jufa.files import open_text
from jufa.formats import sentences_from_blocks, starts_annotated
from jufa.formats.conll import ConllLines
from jufa.text import Column, Sentence
from jufa.text.sentence import ANNOTATIONS, TAGS
from jufa.workbench.assistant import Assistant
from jufa.workbench.database import Database, now
from jufa.workbench.edits import ARC, MAX_WORDS
from jufa.workbench.project import Project
from jufa.workbench.ranking import BATCH, proofread, ranks
from jufa.workbench.stored import encode

MAX_SIZE = 32 * 2**20
"""The most bytes in a file, and the most characters in a packed one."""
MAX_CHARACTERS = 5000
Keep = Literal["words", "tags", "arcs"]
Order = Literal["useful", "file"]
_DROPPED: dict[Keep, tuple[Column, ...]] = {"words": ANNOTATIONS, "tags": ARC, "arcs": ()}


class _Row(NamedTuple):
    text: str
    rank: int
    analysis: str
    original: ConllLines | None


@dataclass(frozen=True)
class Import:
    project: Project
    path: Path
    person: str
    _: KW_ONLY
    name: str = ""
    """What to call the file, if it is a temporary copy."""
    format: str | None = None
    encoding: str | None = None
    keep: Keep = "arcs"
    order: Order = "useful"

    def __call__(self, progress: Progress = no_progress) -> dict[str, int]:
        """Gives how many sentences were added, and how many were left out as repeats."""
        with self.project.reading() as db:
            assistant, known = self.project.assistant(db), proofread(db)
            seen = {text for (text,) in db.execute("SELECT text FROM sentences")}
        progress("reading", 0, 0)
        rows: list[_Row] = []
        repeats = 0
        sentences = self._read(assistant)
        while batch := list(islice(sentences, BATCH)):
            new = []
            for sentence in batch:
                _check_length(sentence)
                if sentence.text not in seen:
                    new.append(sentence)
                if not sentence.fixed:  # A treebank's own repeats may differ, so they stay.
                    seen.add(sentence.text)
            repeats += len(batch) - len(new)
            order = None if self.order == "file" else ranks(new, assistant, known, progress)
            for index, sentence in enumerate(new):
                progress("annotating", index, len(new))
                if not assistant.is_settled(sentence):
                    sentence = assistant.complete(sentence, confidence=False)
                rank, lines = order[index] if order else len(rows), sentence.extras.get("conll")
                lines = lines if lines and lines.format == "conllu" else None
                rows.append(_Row(sentence.text, rank, encode(sentence), lines))
        if not rows and not repeats:
            raise DataError("holds no text; give raw text or CoNLL-U", Place(self._name))
        progress("saving", 0, 0)
        with self.project.writing() as db:
            self._save(db, rows)
        return {"added": len(rows), "repeats": repeats}

    @property
    def _name(self) -> str:
        return self.name or self.path.name

    def _read(self, assistant: Assistant) -> Iterator[Sentence]:
        try:
            with open_text(self.path, self.encoding) as file:
                text = file.read(MAX_SIZE + 1)
        except DataError as error:
            problem = error.problem.replace("with --encoding", "in the import's options")
            raise DataError(problem, Place(self._name, error.place and error.place.line)) from None
        if len(text) > MAX_SIZE or "\0" in text:
            problem = "is not text" if "\0" in text else f"has over {MAX_SIZE:,} characters"
            raise DataError(f"{problem}; give raw text or CoNLL-U, in parts", Place(self._name))
        blocks = [text.removesuffix("\n") + "\n"]
        if self.format or starts_annotated(blocks)[0]:
            return self._kept(sentences_from_blocks(blocks, self._name, self.format))
        return self._split(text, assistant)

    def _split(self, text: str, assistant: Assistant) -> Iterator[Sentence]:
        for number, line in enumerate(text.split("\n"), 1):
            for sentence in assistant.nlp.analyse(line.removeprefix("\ufeff"), ()).sentences:
                sentence.place = Place(self._name, number)
                yield sentence

    def _kept(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        column = self.project.scheme.tag_column
        for given in sentences:
            sentence = given.copy(without=_DROPPED[self.keep])
            if column == "xpos" and set(sentence.upos) & self.project.scheme.tags.keys():
                sentence.upos, sentence.xpos = [None] * len(sentence), sentence.upos
            sentence.fix_known("words", *TAGS, *ARC)
            yield sentence

    def _save(self, db: Database, rows: list[_Row]) -> None:
        time = now()
        source = db.execute(
            "INSERT INTO imports (file, author, time, ranked) VALUES (?, ?, ?, ?)",
            [self._name, self.person, time, self.order == "useful"],
        ).lastrowid
        last = "SELECT coalesce(max(id), 0) FROM "
        first_id, first_revision = (
            db.execute(last + table).fetchone()[0] + 1 for table in ("sentences", "revisions")
        )
        # Ranked imports take turns in the queue; one in its file's order goes to the end.
        end = db.execute("SELECT max(rank) + 1 FROM sentences").fetchone()[0] or 0
        shift = end if self.order == "file" else 0
        numbered = [(first_id + i, first_revision + i, row) for i, row in enumerate(rows)]
        db.executemany(
            """INSERT INTO sentences (id, import, text, rank, stage, revision, draft)
               VALUES (?, ?, ?, ?, 'first', ?, ?)""",
            ((n, source, row.text, row.rank + shift, r, r) for n, r, row in numbered),
        )
        db.executemany(
            """INSERT INTO revisions (id, sentence, author, time, action, stage, analysis)
               VALUES (?, ?, ?, ?, 'import', 'first', ?)""",
            ((r, n, self.person, time, row.analysis) for n, r, row in numbered),
        )
        db.executemany(
            "INSERT INTO originals VALUES (?, ?, ?)",
            ((n, *row.original[1:]) for n, _, row in numbered if row.original),
        )


def _check_length(sentence: Sentence) -> None:
    if len(sentence) > MAX_WORDS or len(sentence.text) > MAX_CHARACTERS:
        problem = f"a sentence has over {MAX_WORDS} words or {MAX_CHARACTERS} characters; split it"
        raise DataError(problem, sentence.place)
