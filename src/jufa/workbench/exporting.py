"""Either pass as CoNLL-U."""

from collections.abc import Iterator
from typing import Literal

from jufa.formats import format_sentence
from jufa.formats.conll import ConllLines
from jufa.formats.sentence_ids import SENT_ID, with_distinct_ids
from jufa.workbench.originals import fitted
from jufa.workbench.project import Project
from jufa.workbench.revisions import IN_TREEBANK
from jufa.workbench.stored import decode

Pass = Literal["first", "second"]


def export(project: Project, which: Pass) -> Iterator[str]:
    """Each sentence that has had the pass, in the order of the text."""
    return with_distinct_ids(_sentences(project, which))


def _sentences(project: Project, which: Pass) -> Iterator[str]:
    column = {"first": "first_pass", "second": "second_pass"}[which]
    with project.reading() as db:
        for number, text, analysis, comments, rows in db.execute(
            f"""SELECT s.id, text, analysis, comments, rows FROM sentences s
                JOIN revisions r ON r.id = {column} LEFT JOIN originals o ON o.sentence = s.id
                WHERE {IN_TREEBANK} AND {column} IS NOT NULL ORDER BY position"""
        ):
            sentence = decode(text, analysis)
            sentence.confidence = {}
            if rows:
                sentence.extras["conll"] = fitted(sentence, [ConllLines("conllu", comments, rows)])
            lines = format_sentence(sentence, "conllu", number)
            yield lines if SENT_ID.search(lines) else f"# sent_id = {number}\n{lines}"
