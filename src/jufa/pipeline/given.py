"""Words, tags or sentences that the caller already has, as a document."""

from collections.abc import Iterable, Sequence
from typing import Any

from jufa.errors import UsageError
from jufa.pipeline.doc import Doc
from jufa.text import UPOS_TAGS, Column, Sentence
from jufa.text.sentence import ANNOTATIONS

Given = Doc | Sentence | Sequence[str] | Sequence[tuple[str, str | None]] | Sequence[Sentence]


def as_doc(given: Given, keep: Sequence[Column]) -> Doc:
    """A copy with its words fixed, and the known cells of the columns in `keep`."""
    if not set(keep) <= {"words", *ANNOTATIONS}:
        raise UsageError(f"keep takes a list of columns from {', '.join(ANNOTATIONS)}")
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
    words, tags = zip(*map(_word_and_tag, items), strict=True)
    return Sentence.from_words(
        words,
        upos=[tag if tag in UPOS_TAGS else None for tag in tags],
        xpos=[None if tag in UPOS_TAGS else tag for tag in tags],
    )


def _word_and_tag(item: Any) -> tuple[str, str | None]:
    # A list of two words is a sentence, but JSON turns pairs into lists too: those have ASCII tags.
    pair = isinstance(item, tuple) or (isinstance(item, list) and str(item[-1:]).isascii())
    word, tag = item if pair and len(item) == 2 else (item, None)
    good_tag = tag is None or (isinstance(tag, str) and tag.split() == [tag])
    if not isinstance(word, str) or not word.strip() or not good_tag:
        raise UsageError(
            f"expected a word or a (word, tag) pair, not {item!r}; use pipe for many sentences"
        )
    return str.__str__(word), tag and str.__str__(tag)
