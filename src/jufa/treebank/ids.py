"""The faults of a CoNLL-U file's `sent_id`s."""

from array import array
from collections.abc import Iterator

from jufa.errors import Place
from jufa.formats.sentence_ids import SENT_ID, IdCounter
from jufa.treebank.faults import Fault
from jufa.treebank.rows import Paragraph


class IdChecker:
    """The sent_ids of one file. A file that has none at all is let be."""

    def __init__(self, counter: IdCounter) -> None:
        self._counter = counter
        self._any = False
        self._lacking = array("q")

    def check(self, paragraph: Paragraph) -> Iterator[Fault]:
        file, first = paragraph.place
        ids = [(n, found[1]) for n, line in paragraph.comments if (found := SENT_ID.match(line))]
        self._any |= bool(ids)
        if not ids:
            self._lacking.append(first or 1)
        if self._any:
            for line in self._lacking:
                yield Fault("sent-id", "the sentence has no sent_id; add one", Place(file, line))
            del self._lacking[:]
        for index, (line, sent_id) in enumerate(ids):
            if index:
                problem = "the sentence has a second sent_id; remove it"
            elif len(sent_id.split()) != 1:
                problem = "the sent_id is empty or holds white space; write it as one word"
            elif self._counter.add(sent_id) > 1:
                problem = f"the sent_id {sent_id[:60]!r} was used before; rename one of them"
            else:
                continue
            yield Fault("sent-id", problem, Place(file, line))
