"""The JSON that a project stores. These forms are part of the schema, and may only gain keys.

An analysis has a list for each of `words`, `starts`, `ends`, `upos`, `xpos`, `heads` and `deprels`.
Offsets count code points of the sentence's text, heads count from 1, null is unknown, and an empty
column is left out. `fixed` gives each column's 0-based cells that a person or a file chose, and
`confidence` each column's probabilities.
"""

import json

from jufa.text import Sentence
from jufa.text.sentence import ANNOTATIONS
from jufa.treebank import Explanation, Scheme, load_scheme


def encode(sentence: Sentence) -> str:
    offset = sentence.starts[0]
    record: dict[str, object] = {
        "words": sentence.words,
        "starts": [start - offset for start in sentence.starts],
        "ends": [end - offset for end in sentence.ends],
        **{name: sentence.column(name) for name in ANNOTATIONS if sentence.has(name)},
        "fixed": {name: sorted(cells) for name, cells in sentence.fixed.items() if cells},
        "confidence": {
            name: [round(chance, 2) for chance in chances]
            for name, chances in sentence.confidence.items()
        },
    }
    return json.dumps(record, ensure_ascii=False, separators=(",", ":"))


def decode(text: str, analysis: str) -> Sentence:
    record = json.loads(analysis)
    return Sentence(
        text,
        record["words"],
        record["starts"],
        record["ends"],
        **{name: record.get(name, []) for name in ANNOTATIONS},
        fixed={name: set(cells) for name, cells in record["fixed"].items()},
        confidence=record["confidence"],
    )


def encode_scheme(scheme: str | Scheme) -> str:
    """A built-in scheme is stored by its name, and any other whole."""
    if isinstance(scheme, str):
        return json.dumps(scheme)
    record = {"name": scheme.name, "root": scheme.root, "any_subtype": scheme.any_subtype}
    labels = {"tags": dict(scheme.tags), "relations": dict(scheme.relations)}
    return json.dumps(record | labels, ensure_ascii=False)


def decode_scheme(stored: str) -> Scheme:
    if isinstance(record := json.loads(stored), str):
        return load_scheme(record)
    tags, relations = (
        {name: Explanation(en, zh) for name, (en, zh) in record[key].items()}
        for key in ("tags", "relations")
    )
    return Scheme(record["name"], tags, relations, record["root"], record["any_subtype"])
