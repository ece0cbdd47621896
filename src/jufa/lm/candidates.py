"""Files of a recogniser's scored candidates: tab-separated n-best lists, or JSON Lines."""

import json
import math
from collections.abc import Iterator
from itertools import chain, groupby
from typing import Any, NamedTuple

from jufa.errors import DataError, Place
from jufa.files import FilePath, display_name, read_blocks
from jufa.formats.blocks import lines
from jufa.formats.jsonl import json_fault
from jufa.lm.rescoring import Candidates

_JSON_FORM = (
    'expected {"candidates": [C, ...]} or {"positions": [[C, ...], ...]}, where each C is '
    '{"text": "…", "score": -1.5} or {"text": "…", "probability": 0.2}; correct the line'
)


class Utterance(NamedTuple):
    id: Any
    positions: list[Candidates]
    """An n-best list is a single position."""
    place: Place


def read_candidates(path: FilePath, encoding: str | None = None) -> Iterator[Utterance]:
    name = display_name(path)
    numbered = ((Place(name, n), line) for n, line in lines(read_blocks(path, encoding)))
    if first := next(numbered, None):
        if first[1].lstrip().startswith(("{", "[")):
            yield from (_from_json(line, place) for place, line in chain([first], numbered))
        else:
            is_header = first[1].lower().split() == ["id", "score", "text"]
            yield from _from_rows(numbered if is_header else chain([first], numbered))


def _from_rows(numbered: Iterator[tuple[Place, str]]) -> Iterator[Utterance]:
    finished = set()
    for key, group in groupby((_row(*pair) for pair in numbered), lambda row: row.id):
        rows = list(group)
        if key in finished:
            problem = f"the candidates of {key!r} are not together; sort the lines by their id"
            raise DataError(problem, rows[0].place)
        finished.add(key)
        yield Utterance(key, [[row.positions[0][0] for row in rows]], rows[0].place)


def _row(place: Place, line: str) -> Utterance:
    cells = line.rstrip().split("\t" if "\t" in line.strip() else None, 2)
    try:
        score = float(cells[1].replace("−", "-"))
    except (IndexError, ValueError):
        score = math.nan
    text = "".join(cells[2:]).strip()
    if not score < math.inf or "\t" in text:
        problem = f"expected an id, a score and a text, with tabs between them, not {line[:40]!r}"
        raise DataError(f"{problem}; correct the line", place)
    return Utterance(cells[0].strip(), [[(text, score)]], place)


def _from_json(line: str, place: Place) -> Utterance:
    try:
        record = json.loads(line.rstrip())
        positions = record["positions"] if "positions" in record else [record["candidates"]]
        scored: list[Candidates] = [list(map(_candidate, position)) for position in positions]
        return Utterance(record.get("id", place.line), scored, place)
    except (json.JSONDecodeError, RecursionError) as error:
        raise DataError(f"{json_fault(error)}; {_JSON_FORM}", place) from None
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError):
        raise DataError(_JSON_FORM, place) from None


def _candidate(record: dict[str, Any]) -> tuple[str, float]:
    if not isinstance(text := record["text"], str):
        raise TypeError
    if "score" in record:
        return text, float(record["score"])
    probability = float(record["probability"])
    return text, math.log(probability) if probability else -math.inf
