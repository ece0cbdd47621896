"""`jufa treebank select`"""

from enum import StrEnum
from json import dumps
from typing import Annotated

from typer import Option

from jufa.cli.analyse import ParseFormat, write_trees
from jufa.cli.display import note, progress_bars
from jufa.cli.options import (
    Encoding,
    Inputs,
    Json,
    ModelPath,
    Output,
    TextOrCorpusFormat,
    UserWords,
    Workers,
    load_pipeline,
)
from jufa.files import atomic_write
from jufa.formats import read_sentences

USUAL_COUNT = 100


class Format(StrEnum):
    text = "text"
    conllu = "conllu"
    conllx = "conllx"
    jsonl = "jsonl"


def select(
    files: Inputs = None,
    count: Annotated[
        int | None,
        Option("--count", "-n", min=1, help=f"So many sentences; {USUAL_COUNT} if unset."),
    ] = None,
    words: Annotated[int | None, Option(min=1, help="As many as fit in so many words.")] = None,
    annotated: Annotated[
        list[str] | None, Option(metavar="FILE", help="What is annotated already; may be repeated.")
    ] = None,
    model: ModelPath = None,
    output: Output = None,
    format: Annotated[
        Format, Option(help="A sentence a line, or the model's analysis to correct.")
    ] = Format.text,
    user_words: UserWords = None,
    input_format: TextOrCorpusFormat = None,
    encoding: Encoding = None,
    workers: Workers = 1,
    json: Json = False,
) -> None:
    """Choose the raw sentences most worth annotating, the best first."""
    from jufa import treebank
    from jufa.formats.either import read_text_or_corpus

    nlp = load_pipeline(model, user_words, output, [*(files or ()), *(annotated or ())])
    count = count or (None if words else USUAL_COUNT)
    known = [s for path in annotated or () for s in read_sentences(path, None, encoding)]
    pool = (x for path in files or ["-"] for x in read_text_or_corpus(path, input_format, encoding))
    with progress_bars() as progress:
        choices = treebank.select(
            pool, nlp, count=count, words=words, annotated=known, workers=workers, progress=progress
        )
    sentences = [choice.sentence for choice in choices]
    if json:
        rows = [
            {"text": s.text, "words": len(s), "doubt": round(doubt, 4), "score": round(score, 4)}
            for _, s, score, doubt in choices
        ]
        with atomic_write(output) as out:
            out.write(dumps(rows, ensure_ascii=False, indent=2) + "\n")
    elif format is Format.text:
        with atomic_write(output) as out:
            out.writelines(f"{sentence.text}\n" for sentence in sentences)
    else:
        write_trees(sentences, ParseFormat(format.value), output)
    short = "; there are no more" if count and len(choices) < count and not words else ""
    note(f"chose {len(choices):,} sentences of {sum(map(len, sentences)):,} words{short}")
