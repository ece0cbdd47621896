"""A sentence as a person sees it: its words, faults, changes and history."""

from collections.abc import Iterator
from typing import Any

from jufa.text import Column, Sentence
from jufa.treebank import Disagreement, Fault, Scheme, agree, sentence_faults
from jufa.workbench import passes, queue, sentence_ends
from jufa.workbench.database import Database
from jufa.workbench.revisions import history, recall, standing

View = dict[str, Any]
_KINDS = {"words": "word", "upos": "tag", "xpos": "tag", "head": "head", "relation": "label"}


def view(db: Database, number: int, person: str, scheme: Scheme) -> View:
    at = standing(db, number)
    sentence, draft = at.sentence, recall(db, at, at.draft)[0]
    first = recall(db, at, at.first_pass)[0] if at.first_pass else None
    return {
        "id": at.id,
        "revision": at.revision,
        "text": at.text,
        "stage": at.stage,
        "first_by": at.first_by,
        "second_by": at.second_by,
        "previous": sentence_ends.neighbour(db, at, "previous"),
        "next": sentence_ends.neighbour(db, at, "next"),
        "successor": sentence_ends.successor(db, at) if at.stage == "replaced" else None,
        "holder": queue.other_holder(db, person, number),
        "allowed": passes.allowed(at, person),
        "can_undo": at.undo is not None or bool(sentence_ends.undoable(db, at)),
        "can_redo": at.redo is not None,
        "tokens": list(_tokens(sentence, scheme)),
        "faults": list(map(_fault, sentence_faults(sentence, scheme))),
        "changes": {
            "first": _changes(draft, first or sentence, sentence),
            "second": first and _changes(first, sentence, sentence),
        },
        "history": history(db, number),
    }


def change_kind(found: Disagreement) -> str:
    """word, tag, head or label"""
    return _KINDS[found.kind]


def _tokens(sentence: Sentence, scheme: Scheme) -> Iterator[dict[str, Any]]:
    cells: dict[str, Column]
    cells = {"word": "words", "tag": scheme.tag_column, "head": "heads", "label": "deprels"}
    for token in sentence:
        chances = token.confidence
        yield {
            "text": token.text,
            "start": token.start,
            "end": token.end,
            "tag": sentence.column(scheme.tag_column)[token.index],
            "head": token.head,
            "label": token.deprel,
            "fixed": [
                c for c, name in cells.items() if token.index in sentence.fixed.get(name, ())
            ],
            "confidence": {c: chances[name] for c, name in cells.items() if name in chances},
        }


def _fault(fault: Fault) -> dict[str, Any]:
    cell = {"tag": "tag", "relation": "label"}.get(fault.kind.rpartition("-")[2], "head")
    return {"word": fault.word, "cell": cell, "kind": fault.kind, "message": fault.message}


def _changes(before: Sentence, after: Sentence, shown: Sentence) -> list[dict[str, Any]]:
    """Each with the number of the word of `shown` that is now in its place."""
    changes = []
    for found in agree([before], [after]).disagreements:
        start = after.starts[found.second.word - 1]
        changes.append(
            {
                "word": sum(other <= start for other in shown.starts),
                "text": found.text,
                "kind": change_kind(found),
                "before": found.first.value,
                "after": found.second.value,
            }
        )
    return changes
