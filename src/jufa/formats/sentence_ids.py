"""Keeping CoNLL-U's `sent_id`s distinct, in bounded memory."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing

SENT_ID = re.compile(r"^#[^\S\n]*sent_id[^\S\n]*=[^\S\n]*(.*\S|)", re.MULTILINE)


class IdCounter:
    """Counts in a temporary database, which SQLite moves to disk as it grows."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE ids (id BLOB PRIMARY KEY, uses) WITHOUT ROWID")

    def add(self, sent_id: str) -> int:
        """How often the id has now been used."""
        key = (sent_id.encode(errors="surrogatepass"),)
        execute = self._database.execute
        if execute("INSERT OR IGNORE INTO ids VALUES (?, 1)", key).rowcount:
            return 1
        execute("UPDATE ids SET uses = uses + 1 WHERE id = ?", key)
        return execute("SELECT uses FROM ids WHERE id = ?", key).fetchone()[0]

    def close(self) -> None:
        self._database.close()


def with_distinct_ids(sentences: Iterable[str]) -> Iterator[str]:
    """Sentences as CoNLL-U, where the second use of the id `s1` becomes `s1-2`."""
    with closing(IdCounter()) as counter:
        for text in sentences:
            if found := SENT_ID.search(text):
                sent_id = found[1]
                while (uses := counter.add(sent_id)) > 1:
                    sent_id += f"-{uses}"
                text = text[: found.start(1)] + sent_id + text[found.end(1) :]
            yield text
