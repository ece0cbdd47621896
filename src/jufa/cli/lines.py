"""What `jufa cut` and `jufa tag` write for each line, in each of their forms."""

from collections.abc import Callable, Sequence
from json import JSONEncoder
from typing import Annotated, Any

from typer import Option

from jufa.errors import UsageError
from jufa.formats.spaced import join_words
from jufa.pipeline.pipeline import MAX_BEST, Pipeline
from jufa.text.sentence import TAGS

Confidence = Annotated[bool, Option("--confidence", help="Add probabilities.")]
Nbest = Annotated[
    int | None,
    Option("--nbest", "-n", min=1, max=MAX_BEST, metavar="N", help="Each line's N best results."),
]
JsonLines = Annotated[bool, Option("--json", help="Write a line of JSON for each line.")]
Result = dict[str, Any]
SPAN_COLUMNS = ("words", "starts", "ends")
_as_json = JSONEncoder(ensure_ascii=False, check_circular=False).encode


def by_line(output: Callable[[str], str]) -> Callable[[str], str]:
    """From a block of lines to the output for each."""
    return lambda block: "".join([f"{output(line)}\n" for line in block[:-1].split("\n")])


def tagged_line(nlp: Pipeline, line: str) -> str:
    return join_words([*map("/".join, nlp.tag(line))])


def search_line(nlp: Pipeline, json: bool, line: str) -> str:
    spans = nlp.cut_for_search(line)
    if not json:
        return join_words([span[0] for span in spans])
    return _as_json({name: [span[n] for span in spans] for n, name in enumerate(SPAN_COLUMNS)})


def detailed_line(
    nlp: Pipeline, tags: bool, confidence: bool, nbest: int | None, json: bool
) -> Callable[[str], str] | None:
    """From a line to its output, or None if plain output is wanted.

    Words alone as JSON are left to `json_words`.
    """
    if confidence and nbest:
        raise UsageError("give either --confidence or --nbest")

    def output(line: str) -> str:
        if nbest:
            ranked = _ranked(nlp, line, tags, nbest)
            rows = (f"{r['probability']:.4g}\t{_spelt(r)}\n" for r in ranked)
            return _as_json(ranked) if json else "".join(rows)
        if not confidence:
            return _as_json(_tagged(nlp.tag(line)))
        found = _with_confidence(nlp, line, tags)
        if not json:
            return _spelt(found)
        return _as_json(found | {"confidence": [round(p, 4) for p in found["confidence"]]})

    return output if confidence or nbest or json else None


def _with_confidence(nlp: Pipeline, line: str, tags: bool) -> Result:
    sentences = nlp.analyse(line, TAGS if tags else (), confidence=True).sentences
    column = next(filter(nlp.model.fills, TAGS)) if tags else "words"
    if any(column not in s.confidence for s in sentences):
        raise UsageError("this model gives no probabilities for that; leave out --confidence")
    result: Result = {"words": [word for s in sentences for word in s.words]}
    if tags:
        result["tags"] = [tag for s in sentences for tag in s.column(column)]
    return result | {"confidence": [p for s in sentences for p in s.confidence[column]]}


def _ranked(nlp: Pipeline, line: str, tags: bool, n: int) -> list[Result]:
    if not tags:
        return [{"words": words, "probability": p} for words, p in nlp.best_cuts(line, n)]
    return [_tagged(pairs) | {"probability": p} for pairs, p in nlp.best_tags(line, n)]


def _tagged(pairs: list[tuple[str, str]]) -> Result:
    return {"words": [word for word, _ in pairs], "tags": [tag for _, tag in pairs]}


def _spelt(result: Result) -> str:
    columns: list[Sequence[str]] = [result[name] for name in ("words", "tags") if name in result]
    if "confidence" in result:
        columns.append([f"{probability:.2f}" for probability in result["confidence"]])
    return join_words([*map("/".join, zip(*columns, strict=True))])
