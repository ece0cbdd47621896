"""Either pass as CoNLL-U."""

from collections.abc import Iterator
from typing import Literal

from jufa.formats import format_sentence, sentences_from_blocks
from jufa.formats.conll import DEPS, FEATS, ID, LEMMA, MISC, ConllLines
from jufa.formats.sentence_ids import SENT_ID, with_distinct_ids
from jufa.text import Sentence
from jufa.workbench.project import Project
from jufa.workbench.stored import decode

Pass = Literal["first", "second"]


def export(project: Project, which: Pass) -> Iterator[str]:
    """Each sentence that has had the pass, in the order of import."""
    return with_distinct_ids(_sentences(project, which))


def _sentences(project: Project, which: Pass) -> Iterator[str]:
    column = {"first": "first_pass", "second": "second_pass"}[which]
    with project.reading() as db:
        for number, text, analysis, comments, rows in db.execute(
            f"""SELECT s.id, text, analysis, comments, rows FROM sentences s
                JOIN revisions r ON r.id = {column} LEFT JOIN originals o ON o.sentence = s.id
                WHERE s.stage != 'aside' ORDER BY s.id"""
        ):
            sentence = decode(text, analysis)
            sentence.confidence = {}
            if rows:
                sentence.extras["conll"] = _original_lines(sentence, comments, rows)
            lines = format_sentence(sentence, "conllu", number)
            yield lines if SENT_ID.search(lines) else f"# sent_id = {number}\n{lines}"


def _original_lines(sentence: Sentence, comments: str, rows: str) -> ConllLines:
    """The imported lines. If words changed, the others keep their lemmas, features and notes."""
    old = next(sentences_from_blocks([f"{comments}{rows}\n\n"], "", "conllu"))
    if old.words == sentence.words:
        return ConllLines("conllu", comments, rows)
    table = [row for line in rows.split("\n") if (row := line.split("\t"))[ID].isdigit()]
    kept = dict(zip(_spans(old), table, strict=True))
    lines = format_sentence(sentence).rstrip("\n").split("\n")[-len(sentence) :]
    new = [line.split("\t") for line in lines]
    enhanced = any(row[DEPS] != "_" for row in table)
    for span, row, token in zip(_spans(sentence), new, sentence, strict=True):
        for column in (LEMMA, FEATS, MISC) if span in kept else ():
            row[column] = kept[span][column]
        row[DEPS] = f"{token.head}:{token.deprel}" if enhanced else "_"
    return ConllLines("conllu", comments, "\n".join(map("\t".join, new)))


def _spans(sentence: Sentence) -> list[tuple[int, str]]:
    return [(token.start - sentence.starts[0], token.text) for token in sentence]
