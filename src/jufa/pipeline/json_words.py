"""A text's words as JSON, in half the time that encoding a list of them takes."""

import json
from json.encoder import encode_basestring

from jufa.formats.spaced import INNER_SPACE
from jufa.pipeline.pipeline import Pipeline


def json_words(nlp: Pipeline, text: str, coarse: bool = False) -> str:
    """`{"words": [...]}`, on one line."""
    spaced = nlp.cut_lines(text, coarse)
    # Spaced words do not keep a word's own white space, or say whether a line break is in one.
    if not spaced or INNER_SPACE in spaced or "\n" in spaced:
        return json.dumps({"words": nlp.cut(text, coarse)}, ensure_ascii=False)
    cells = encode_basestring(spaced).replace(" ", '", "')
    return f'{{"words": [{cells}]}}'
