"""Adding a file's sentences to a project: all of them, or none."""

from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import islice
from typing import Literal

from jufa.component import Progress, no_progress
from jufa.errors import DataError, Place
from jufa.files import read_upload
from jufa.formats import sentences_from_blocks, starts_annotated
from jufa.formats.registry import identify
from jufa.text import Column, Sentence
from jufa.text.sentence import ANNOTATIONS, TAGS
from jufa.workbench.assistant import Assistant
from jufa.workbench.database import Database, now
from jufa.workbench.edits import ARC, check_length
from jufa.workbench.errors import FileError
from jufa.workbench.originals import lines_of
from jufa.workbench.project import Project
from jufa.workbench.ranking import BATCH, proofread, ranks
from jufa.workbench.revisions import Entry, begin

MAX_SIZE = 32 * 2**20
"""The most bytes in a file, and the most characters in a packed one."""
Keep = Literal["words", "tags", "arcs"]
Order = Literal["useful", "file"]
_DROPPED: dict[Keep, tuple[Column, ...]] = {"words": ANNOTATIONS, "tags": ARC, "arcs": ()}


@dataclass(frozen=True)
class Import:
    project: Project
    content: bytes
    """The file's. It is never written to a disk, so no end of the server can leave it behind."""
    person: str
    _: KW_ONLY
    name: str = "upload"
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
        entries: list[Entry] = []
        repeats = 0
        sentences = self._read(assistant)
        while batch := list(islice(sentences, BATCH)):
            new = []
            for sentence in batch:
                check_length(sentence)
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
                rank = order[index] if order else len(entries)
                entries.append(Entry.of(sentence, rank, lines_of(sentence)))
        if not entries and not repeats:
            raise FileError("no_text", "holds no text; give raw text or CoNLL-U", Place(self.name))
        progress("saving", 0, 0)
        with self.project.writing() as db:
            self._save(db, entries)
        return {"added": len(entries), "repeats": repeats}

    def _text(self) -> str:
        pieces, size, place = [], 0, Place(self.name)
        try:
            for piece in read_upload(self.content, self.name, self.encoding):
                pieces.append(piece)
                if (size := size + len(piece)) > MAX_SIZE:
                    break
        except DataError as error:
            problem = error.problem.replace("with --encoding", "in the import's options")
            raise FileError("encoding", problem, error.place) from None
        if size > MAX_SIZE:
            raise FileError("too_large", f"has over {MAX_SIZE:,} characters; import parts", place)
        if "\0" in (text := "".join(pieces)):
            raise FileError("no_text", "is not text; give raw text or CoNLL-U", place)
        return text

    def _read(self, assistant: Assistant) -> Iterator[Sentence]:
        text = self._text()
        blocks = [text.removesuffix("\n") + "\n"]
        if self.format or starts_annotated(blocks)[0] or _is_tagged(blocks):
            return self._kept(sentences_from_blocks(blocks, self.name, self.format))
        return self._split(text, assistant)

    def _split(self, text: str, assistant: Assistant) -> Iterator[Sentence]:
        for number, line in enumerate(text.split("\n"), 1):
            for sentence in assistant.nlp.analyse(line.removeprefix("\ufeff"), ()).sentences:
                sentence.place = Place(self.name, number)
                yield sentence

    def _kept(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        column = self.project.scheme.tag_column
        for given in sentences:
            sentence = given.copy(without=_DROPPED[self.keep])
            if column == "xpos" and set(sentence.upos) & self.project.scheme.tags.keys():
                sentence.upos, sentence.xpos = [None] * len(sentence), sentence.upos
            sentence.fix_known("words", *TAGS, *ARC)
            yield sentence

    def _save(self, db: Database, entries: list[Entry]) -> None:
        source = db.execute(
            "INSERT INTO imports (file, author, time, ranked) VALUES (?, ?, ?, ?) RETURNING id",
            [self.name, self.person, now(), self.order == "useful"],
        ).fetchone()[0]
        # Ranked imports take turns in the queue; one in its file's order goes to the end.
        if self.order == "file":
            end = db.execute("SELECT max(rank) + 1 FROM sentences").fetchone()[0] or 0
            entries = [entry._replace(rank=entry.rank + end) for entry in entries]
        begin(db, source, self.person, "import", entries)


def _is_tagged(blocks: list[str]) -> bool:
    try:
        return identify(blocks, "", None)[0] == "tagged"
    except DataError:  # It is in no corpus format.
        return False
