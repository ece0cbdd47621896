"""`jufa cut`, `jufa tag` and `jufa parse`"""

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from functools import partial
from typing import Annotated

from typer import Option

from jufa.cli.lines import (
    Confidence,
    JsonLines,
    Nbest,
    by_line,
    detailed_line,
    search_line,
    tagged_line,
)
from jufa.cli.options import Encoding, Inputs, ModelPath, Output, UserWords, Workers, load_pipeline
from jufa.errors import UsageError
from jufa.files import atomic_write, display_name, read_blocks
from jufa.formats import format_sentences, format_tree, sentences_from_blocks, starts_annotated
from jufa.parallel import ordered_map
from jufa.pipeline.json_words import json_words
from jufa.text import Column, Sentence
from jufa.text.sentence import ANNOTATIONS, TAGS


class Keep(StrEnum):
    words = "words"
    tags = "tags"
    arcs = "arcs"


KEPT: dict[Keep, tuple[Column, ...]] = {Keep.words: (), Keep.tags: TAGS, Keep.arcs: ANNOTATIONS}


class ParseFormat(StrEnum):
    conllu = "conllu"
    conllx = "conllx"
    jsonl = "jsonl"
    tree = "tree"


def cut(
    files: Inputs = None,
    model: ModelPath = None,
    output: Output = None,
    user_words: UserWords = None,
    encoding: Encoding = None,
    workers: Workers = 1,
    confidence: Confidence = False,
    nbest: Nbest = None,
    json: JsonLines = False,
    coarse: Annotated[
        bool, Option("--coarse", help="Join affixes, dates and the parts of names.")
    ] = False,
    search: Annotated[
        bool, Option("--search", help="Give each coarse word, then the fine words in it.")
    ] = False,
) -> None:
    """Split text into words: one line out for each line in, with spaces between the words."""
    if (coarse or search) and (confidence or nbest):
        raise UsageError("only fine words have probabilities; leave out --coarse and --search")
    if coarse and search:
        raise UsageError("give either --coarse or --search, which gives both sizes")
    nlp = load_pipeline(model, user_words, output, files)
    if search:
        line: Callable[[str], str] | None = partial(search_line, nlp, json)
    elif json and not (confidence or nbest):
        line = partial(json_words, nlp, coarse=coarse)
    else:
        line = detailed_line(nlp, False, confidence, nbest, json)
    lines = by_line(line) if line else partial(nlp.cut_lines, coarse=coarse)
    _write(ordered_map(lines, _blocks(files, encoding), workers), output)


def tag(
    files: Inputs = None,
    model: ModelPath = None,
    output: Output = None,
    user_words: UserWords = None,
    encoding: Encoding = None,
    workers: Workers = 1,
    confidence: Confidence = False,
    nbest: Nbest = None,
    json: JsonLines = False,
) -> None:
    """Split text into words and tag them: one line of word/TAG for each line in."""
    nlp = load_pipeline(model, user_words, output, files)
    nlp.tag("")  # A model without a tagger fails even on empty input.
    line = detailed_line(nlp, True, confidence, nbest, json) or partial(tagged_line, nlp)
    _write(ordered_map(by_line(line), _blocks(files, encoding), workers), output)


def parse(
    files: Inputs = None,
    model: ModelPath = None,
    output: Output = None,
    format: Annotated[ParseFormat, Option(help="What to write.")] = ParseFormat.conllu,
    tree: Annotated[bool, Option("--tree", help="Draw trees: short for --format tree.")] = False,
    input_format: Annotated[
        str | None,
        Option(
            metavar="NAME", help="text, or a corpus format. Text, CoNLL and jsonl are detected."
        ),
    ] = None,
    keep: Annotated[Keep, Option(help="How much of annotated input to keep.")] = Keep.tags,
    confidence: Confidence = False,
    user_words: UserWords = None,
    encoding: Encoding = None,
    workers: Workers = 1,
) -> None:
    """Parse raw text, or CoNLL-U whose words or tags are given, and write CoNLL-U."""
    nlp = load_pipeline(model, user_words, output, files)
    nlp.parse("")  # A model without a parser fails even on empty input.
    inputs = read_inputs(files, input_format, encoding)
    docs = nlp.pipe(inputs, workers, keep=KEPT[keep], confidence=confidence)
    sentences = (sentence for doc in docs for sentence in doc.sentences)
    write_trees(sentences, ParseFormat.tree if tree else format, output)


def read_inputs(
    files: list[str] | None, format: str | None, encoding: str | None
) -> Iterator[str | Sentence]:
    """The lines of raw text, and the sentences of annotated files."""
    return (item for path in files or ["-"] for item in _items(path, format, encoding))


def write_trees(sentences: Iterable[Sentence], format: ParseFormat, output: str | None) -> None:
    if format is ParseFormat.tree:
        _write((format_tree(sentence) + "\n" for sentence in sentences), output)
    else:
        _write(format_sentences(sentences, format), output)


def _blocks(files: list[str] | None, encoding: str | None) -> Iterator[str]:
    return (block for path in files or ["-"] for block in read_blocks(path, encoding))


def _items(path: str, format: str | None, encoding: str | None) -> Iterator[str | Sentence]:
    blocks = read_blocks(path, encoding)
    annotated = format != "text"
    if format is None:
        annotated, blocks = starts_annotated(blocks)
    if annotated:
        return sentences_from_blocks(blocks, display_name(path), format)
    return (line for block in blocks for line in block.splitlines(keepends=True))


def _write(pieces: Iterable[str], path: str | None) -> None:
    with atomic_write(path) as out:
        for piece in pieces:
            out.write(piece)
            if path is None:  # The next program in a pipe may be waiting for it.
                out.flush()
