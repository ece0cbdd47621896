"""`jufa lm pinyin` and `jufa lm rescore`"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from os.path import exists
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from jufa.cli.display import noting_warnings
from jufa.cli.options import Encoding, Inputs, Output
from jufa.errors import DataError, Place
from jufa.files import atomic_write, display_name, read_lines, refuse_overwriting
from jufa.formats.jsonl import json_line
from jufa.formats.word_lists import read_word_list

if TYPE_CHECKING:
    from jufa.lm import Hypothesis

_FILE_NAME = re.compile(r"^-$|[/\\]|\.[A-Za-z]\w*$")

ShippedOrModel = Annotated[
    str | None,
    Option(
        "--model",
        "-m",
        metavar="MODEL",
        help="A language model, an ARPA file or a pinyin model; the shipped one by default.",
    ),
]
Nbest = Annotated[int, Option("--nbest", "-n", min=1, max=100, help="How many texts to give.")]
JsonLines = Annotated[bool, Option("--json", help="Write a JSON object on each line.")]


def pinyin(
    inputs: Annotated[
        list[str] | None,
        Argument(metavar="[FILE... | PINYIN]", help="Files, or the pinyin; stdin by default."),
    ] = None,
    model: ShippedOrModel = None,
    output: Output = None,
    user_words: Annotated[
        list[str] | None,
        Option("--user-words", "-u", metavar="FILE", help="Words to favour, one a line."),
    ] = None,
    nbest: Nbest = 1,
    encoding: Encoding = None,
    json: JsonLines = False,
) -> None:
    """Turn pinyin into characters: one line out for each line in, with tabs between the n best."""
    from jufa.lm import PinyinModel

    refuse_overwriting([model, *(inputs or ()), *(user_words or ())], output)
    converter = PinyinModel.load(model)
    if user_words:
        with noting_warnings():
            words = (entry.word for path in user_words for entry in read_word_list(path))
            converter = converter.with_user_words(words)
    with atomic_write(output) as out:
        for place, line in _pinyin_lines(inputs or ["-"], encoding):
            with _located(place):
                best = converter.best(line, nbest)
            texts = "\t".join(found.text.replace("\t", " ") for found in best)
            print(
                _json({"pinyin": line}, best) if json else f"{texts}\n",
                end="",
                file=out,
                flush=True,
            )


def rescore(
    files: Inputs = None,
    model: ShippedOrModel = None,
    output: Output = None,
    weight: Annotated[float, Option(help="How much the language model counts.")] = 1.0,
    bonus: Annotated[float, Option(help="Added for each character, against short texts.")] = 0.0,
    nbest: Nbest = 1,
    encoding: Encoding = None,
    json: JsonLines = False,
) -> None:
    """Rerank a recogniser's candidates.

    Each line is an id, a natural-log score and a text, with tabs between them, in and out. JSON
    Lines input can also give candidates for each position.
    """
    from jufa import lm
    from jufa.lm.candidates import read_candidates
    from jufa.lm.pinyin.model import load_either

    refuse_overwriting([model, *(files or ())], output)
    found = load_either(model)
    scorer = found.characters if isinstance(found, lm.PinyinModel) else found
    rescorer = lm.Rescorer(scorer, weight, bonus)
    with atomic_write(output) as out:
        for path in files or ["-"]:
            for key, positions, place in read_candidates(path, encoding):
                with _located(place):
                    best = rescorer.combine(positions, nbest)
                rows = (f"{_cell(key)}\t{one.score:.4f}\t{_cell(one.text)}\n" for one in best)
                print(
                    _json({"id": key}, best) if json else "".join(rows),
                    end="",
                    file=out,
                    flush=True,
                )


def _pinyin_lines(inputs: list[str], encoding: str | None) -> Iterator[tuple[Place, str]]:
    def is_file(text: str) -> bool:
        """A missing file must not be converted as if its name were pinyin."""
        return bool(_FILE_NAME.search(text)) or exists(text)  # noqa: PTH110 - Path.exists fails on a long name.

    if not any(map(is_file, inputs)):
        yield Place("<arguments>"), " ".join(inputs)
        return
    for path in inputs:
        for number, line in enumerate(read_lines(path, encoding), 1):
            yield Place(display_name(path), number), line


@contextmanager
def _located(place: Place) -> Iterator[None]:
    try:
        yield
    except DataError as error:
        raise DataError(error.problem, place) from None


def _json(record: dict[str, Any], best: list["Hypothesis"]) -> str:
    return json_line(record | {"candidates": [found._asdict() for found in best]})


def _cell(value: Any) -> str:
    return " ".join(str(value).replace("\t", " ").splitlines())
