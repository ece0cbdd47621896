"""A text's words as JSON, in half the time that encoding a list of them takes."""

from json.encoder import encode_basestring

from jufa.formats.jsonl import json_value
from jufa.formats.spaced import INNER_SPACE
from jufa.pipeline.pipeline import Pipeline


def json_words(nlp: Pipeline, text: str, coarse: bool = False) -> str:
    """`{"words": [...]}`, on one line."""
    return counted_json_words(nlp, text, coarse)[0]


def counted_json_words(nlp: Pipeline, text: str, coarse: bool) -> tuple[str, int]:
    """That, and the number of words."""
    # Only a user word can hold white space, which spaced words do not keep as it was.
    if "\n" not in text:
        spaced = nlp.cut_lines(text, coarse)
    elif not nlp.user_words:
        spaced = " ".join(filter(None, nlp.cut_lines(text, coarse).split("\n")))
    else:
        spaced = ""
    if not spaced or INNER_SPACE in spaced:
        words = nlp.cut(text, coarse)
        return json_value({"words": words}), len(words)
    quoted = encode_basestring(spaced)
    cells = quoted.replace(" ", '", "')
    return f'{{"words": [{cells}]}}', (len(cells) - len(quoted)) // 3 + 1
