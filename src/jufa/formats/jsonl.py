"""JSON Lines: one object a sentence, with its text and its tokens."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from jufa.errors import DataError, Place
from jufa.formats.blocks import lines
from jufa.formats.offsets import locate
from jufa.text import Column, Sentence

_KEYS: dict[Column, str] = {"upos": "upos", "xpos": "xpos", "heads": "head", "deprels": "deprel"}
_CONFIDENCE_KEYS: dict[Column, str] = {"words": "word", **_KEYS}
_SHAPE = 'write {"text": "...", "tokens": [{"text": "..."}, ...]} on each line'
# Legal inside a JSON string, but some readers end a line at them.
_LINE_BREAKS = {character: f"\\u{ord(character):04x}" for character in "\x85\u2028\u2029"}
_encode = json.JSONEncoder(ensure_ascii=False).encode


def format_jsonl(sentence: Sentence, number: int) -> str:
    if not sentence.words:
        return ""
    offset = sentence.starts[0]
    tokens: list[dict[str, Any]] = [
        {"id": index + 1, "text": word, "start": start - offset, "end": end - offset}
        for index, (word, start, end) in enumerate(
            zip(sentence.words, sentence.starts, sentence.ends, strict=True)
        )
    ]
    for column, key in _KEYS.items():
        for token, cell in zip(tokens, sentence.column(column), strict=True):
            if cell is not None:
                token[key] = cell
    for column, values in sentence.confidence.items():
        for token, value in zip(tokens, values, strict=True):
            token.setdefault("confidence", {})[_CONFIDENCE_KEYS[column]] = round(float(value), 4)
    fields = {"text": sentence.text, "offset": offset, **sentence.extras.get("json", {})}
    fields |= sentence.extras.get("notes", {})
    return json_line({**fields, "tokens": tokens})


def json_line(record: dict[str, Any]) -> str:
    return json_value(record) + "\n"


def json_value(value: Any) -> str:
    line = _encode(value)
    for character, escape in _LINE_BREAKS.items():
        line = line.replace(character, escape)
    return line


def read_jsonl(blocks: Iterable[str], name: str) -> Iterator[Sentence]:
    for number, line in lines(blocks):
        if (sentence := read_json_line(line, Place(name, number))).words:
            yield sentence


def read_json_line(line: str, place: Place) -> Sentence:
    try:
        record = json.loads(line.rstrip(), parse_float=_number)
    except (ValueError, RecursionError) as error:
        raise DataError(f"{json_fault(error)}; {_SHAPE}", place) from None
    return _sentence(record, place)


def json_fault(error: ValueError | RecursionError) -> str:
    """Why `json.loads` failed. Its own words would not point to a space that cannot be seen."""
    if isinstance(error, json.JSONDecodeError) and error.doc.startswith("\u3000", error.pos):
        return f"not JSON (column {error.colno} is a full-width space, U+3000)"
    return f"not JSON ({getattr(error, 'msg', error)})"


def _number(literal: str) -> float:
    """Data frames write whole numbers as 8.0."""
    value = float(literal)
    return int(value) if value.is_integer() else value


def _sentence(record: Any, place: Place) -> Sentence:
    tokens = record.get("tokens") if isinstance(record, dict) else None
    if not isinstance(tokens, list):
        raise DataError(f'no "tokens" list; {_SHAPE}', place)
    tokens = [token if isinstance(token, dict) else {"text": token} for token in tokens]
    words = _cells(tokens, "text", str, place)
    if not all(word and word.strip() for word in words):
        raise DataError(f'a token has no "text"; {_SHAPE}', place)

    text = record.get("text") or "".join(words)
    offsets = isinstance(text, str) and (locate(words, text) or _given_offsets(tokens, text, place))
    if not offsets:
        raise DataError('the tokens do not spell "text"; correct one or the other', place)
    sentence = Sentence(text, words, *offsets, place=place)
    for column, key in _KEYS.items():
        sentence.fill(column, _cells(tokens, key, int if column == "heads" else str, place))
    confidences = [cell or {} for cell in _cells(tokens, "confidence", dict, place)]
    for column, key in _CONFIDENCE_KEYS.items():
        values: list[Any] = [confidence.get(key) for confidence in confidences]
        if all(isinstance(value, int | float) for value in values):
            sentence.confidence[column] = list(map(float, values))
    sentence.extras["json"] = {k: v for k, v in record.items() if k not in ("text", "tokens")}
    return sentence


def _given_offsets(
    tokens: list[dict[str, Any]], text: str, place: Place
) -> tuple[list[int], list[int]] | None:
    """The stated offsets, for words that share a span: those of a multiword token."""
    starts, ends = _cells(tokens, "start", int, place), _cells(tokens, "end", int, place)
    if None in starts or None in ends:
        return None
    spans = list(zip(starts, ends, strict=True))
    if len(set(spans)) < len(spans) and all(0 <= start < end <= len(text) for start, end in spans):
        return starts, ends
    return None


def _cells(tokens: list[dict[str, Any]], key: str, kind: type, place: Place) -> list[Any]:
    cells = [token.get(key) for token in tokens]
    for cell in cells:
        if cell is not None and type(cell) is not kind:
            wanted = {str: "a string", int: "a whole number", dict: "an object"}[kind]
            raise DataError(f'a token\'s "{key}" is {json.dumps(cell)[:30]}; give {wanted}', place)
    return cells
