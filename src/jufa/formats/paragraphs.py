"""The raw text that annotated sentences came from."""

import re
from collections.abc import Iterable, Iterator

from jufa.formats.conll import ConllLines
from jufa.text import Sentence

_NEW_PARAGRAPH = re.compile(r"^#\s*new(par|doc)\b", re.MULTILINE)


def paragraphs(sentences: Iterable[Sentence]) -> Iterator[str]:
    """CoNLL-U runs on until `# newpar` or `# newdoc`. In other formats each sentence is a line."""
    pieces: list[str] = []
    for sentence in sentences:
        kept: ConllLines | None = sentence.extras.get("conll")
        runs_on = kept and kept.format == "conllu" and not _NEW_PARAGRAPH.search(kept.comments)
        if pieces and not runs_on:
            yield "".join(pieces)
            pieces.clear()
        joined = kept and "SpaceAfter=No" in kept.rows.rpartition("\t")[2]
        pieces += [sentence.text, "" if joined else " "]
    if pieces:
        yield "".join(pieces)
