"""Words, tags or sentences that the caller already has, as a document."""

from collections.abc import Iterable, Sequence
from typing import Any

from jufa.errors import UsageError
from jufa.pipeline.doc import Doc
from jufa.text import UPOS_TAGS, Column, Sentence

Given = Doc | Sentence | Sequence[str] | Sequence[tuple[str, str | None]] | Sequence[Sentence]


def as_doc(given: Given, keep: Sequence[Column]) -> Doc:
    """A copy with its words fixed, and the known cells of the columns in `keep`."""
    if isinstance(given, Doc):
        doc = Doc(given.text, [sentence.copy() for sentence in given.sentences])
    elif isinstance(given, bytes | bytearray) or not isinstance(given, Iterable):
        raise TypeError(f"expected a str, or words or sentences, not {type(given).__name__}")
    else:
        items: list[Any] = [given] if isinstance(given, Sentence) else list(given)
        if all(isinstance(item, Sentence) for item in items):
            doc = _joined(items)
        else:
            sentence = _sentence(items)
            doc = Doc(sentence.source, [sentence])
    for sentence in doc.sentences:
        sentence.fix_known("words", *keep)
    return doc


def _joined(sentences: list[Sentence]) -> Doc:
    """A line for each sentence."""
    doc, at = Doc("\n".join(sentence.text for sentence in sentences), []), 0
    for sentence in sentences:
        moved = sentence.copy()
        shift = at - sentence.starts[0] if sentence.words else 0
        if shift or sentence.source != doc.text:
            moved.starts = [start + shift for start in sentence.starts]
            moved.ends = [end + shift for end in sentence.ends]
            moved.source = doc.text
        doc.sentences.append(moved)
        at += len(sentence.text) + 1
    return doc


def _sentence(items: list[Any]) -> Sentence:
    sentence_words, tags = [], []
    for item in items:
        word, tag = item if isinstance(item, tuple | list) and len(item) == 2 else (item, None)
        if not isinstance(word, str) or not word.strip() or not isinstance(tag, str | None):
            raise UsageError(f"expected a word or a (word, tag) pair, not {item!r}")
        sentence_words.append(str.__str__(word))
        tags.append(tag and str.__str__(tag))
    column = "upos" if UPOS_TAGS.issuperset(filter(None, tags)) else "xpos"
    return Sentence.from_words(sentence_words, **{column: tags})
