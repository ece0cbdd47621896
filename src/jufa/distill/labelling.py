"""A teacher's analyses of raw text, kept in SQLite so that no line is ever labelled twice."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from statistics import fmean
from typing import Any, NamedTuple

from jufa.component import Progress, no_progress
from jufa.errors import DataError, Place
from jufa.files import FilePath
from jufa.pipeline.pipeline import Pipeline
from jufa.text import Sentence
from jufa.text.sentence import ANNOTATIONS

APPLICATION_ID = int.from_bytes(b"jufa")
LINES_BETWEEN_SAVES = 50
STORED = ("starts", "ends", *ANNOTATIONS)


class Labelled(NamedTuple):
    sentence: Sentence
    confidence: float
    """The mean over the words of the teacher's least sure decision about each."""


def label(
    teacher: Pipeline,
    lines: Iterable[str],
    cache: FilePath | None = None,
    workers: int = 1,
    progress: Progress = no_progress,
) -> list[Labelled]:
    """The sentences of each distinct line, in order. One cache can serve several teachers."""
    wanted = list(dict.fromkeys(filter(None, map(str.strip, lines))))
    name = _fingerprint(teacher)
    with _opened(cache) as store:
        stored = dict(store.execute("SELECT line, sentences FROM labels WHERE teacher = ?", [name]))
        missing = [line for line in wanted if line not in stored]
        docs = teacher.pipe(missing, workers, confidence=True)
        for done, doc in enumerate(docs, len(wanted) - len(missing) + 1):
            stored[doc.text] = json.dumps(list(map(_packed, doc.sentences)))
            store.execute(
                "INSERT OR REPLACE INTO labels VALUES (?, ?, ?)", [name, doc.text, stored[doc.text]]
            )
            if done % LINES_BETWEEN_SAVES == 0 or done == len(wanted):
                store.commit()
                progress("labelling", done, len(wanted))
    return [_unpacked(line, row) for line in wanted for row in json.loads(stored[line])]


def _fingerprint(teacher: Pipeline) -> str:
    digest = hashlib.sha256(teacher.model.to_bytes())
    digest.update(ascii((sorted(teacher.user_words), dict(teacher.user_words.tags))).encode())
    return digest.hexdigest()[:16]


@contextmanager
def _opened(cache: FilePath | None) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(":memory:" if cache is None else cache)) as store:
            (owner,) = store.execute("PRAGMA application_id").fetchone()
            if owner != APPLICATION_ID:
                if store.execute("SELECT * FROM sqlite_master").fetchone():
                    raise sqlite3.DatabaseError("it holds other data")
                store.executescript(f"""
                    BEGIN;
                    PRAGMA application_id = {APPLICATION_ID};
                    CREATE TABLE labels (teacher, line, sentences, PRIMARY KEY (teacher, line));
                    COMMIT;
                """)
            yield store
    except sqlite3.Error as error:
        problem = f"cannot serve as the label cache ({error}); name another with --cache"
        raise DataError(problem, Place(str(cache))) from None


def _packed(sentence: Sentence) -> list[object]:
    least_sure = map(min, zip(*sentence.confidence.values(), strict=True))
    return [round(fmean(least_sure), 4), *(getattr(sentence, name) for name in STORED)]


def _unpacked(line: str, row: list[Any]) -> Labelled:
    confidence, starts, ends, *columns = row
    words = [line[start:end] for start, end in zip(starts, ends, strict=True)]
    return Labelled(Sentence(line, words, starts, ends, *columns), confidence)
