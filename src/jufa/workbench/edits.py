"""What a person can do to a sentence. The newest edit wins, and frees what contradicts it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from jufa.text import Column, Sentence
from jufa.text.sentence import ANNOTATIONS
from jufa.treebank import Scheme
from jufa.workbench.errors import FileError, RuleError
from jufa.workbench.labels import has_relation, has_tag, is_label

ARC: tuple[Column, ...] = ("heads", "deprels")
MAX_WORDS, MAX_CHARACTERS = 500, 5000
Kind = Literal["split", "join", "tag", "head", "label", "confirm", "free"]


@dataclass(frozen=True)
class Edit:
    """`word` counts from 1. `value` is a split's number of characters, a tag, a head or a label."""

    kind: Kind
    word: int
    value: int | str | None = None


def apply(edit: Edit, sentence: Sentence, scheme: Scheme) -> Sentence:
    """A copy with the edit made, and with fixed arcs that admit a tree."""
    _require(1 <= edit.word <= len(sentence), f"there is no word {edit.word}")
    sentence, index, tags = sentence.copy(), edit.word - 1, scheme.tag_column
    match edit.kind, edit.value:
        case "split", int(at):
            sentence = _split(sentence, index, at)
        case "join", None:
            sentence = _join(sentence, index)
        case "tag", str(tag):
            known = is_label(tag) and has_tag(scheme, tag)
            _require(known, f"{scheme.name} has no tag {tag!r}", "unknown_tag")
            _fix(sentence, tags, index, tag)
        case "head", int(head):
            _require(0 <= head <= len(sentence), f"there is no word {head}")
            _require(head != edit.word, "a word cannot be its own head")
            if 0 in (head, sentence.heads[index]) and head != sentence.heads[index]:
                _free(sentence, index, ["deprels"])
            _fix(sentence, "heads", index, head)
        case "label", str(label):
            known = is_label(label) and has_relation(scheme, label)
            _require(known, f"{scheme.name} has no label {label!r}", "unknown_label")
            sentence.fix("deprels", index, label)
            if label == scheme.root:
                _fix(sentence, "heads", index, 0)
            _confirm(sentence, index, ["heads"])  # To label an arc is to accept it.
        case "confirm", None:
            _confirm(sentence, index, ["words", tags, *ARC])
        case "free", None:
            _free(sentence, index, ["words", tags, *ARC])
        case _:
            raise RuleError("edit", f"a {edit.kind} edit cannot have the value {edit.value!r}")
    loosen(sentence, edit.word)
    return sentence


def loosen(sentence: Sentence, newest: int = 0) -> None:
    """Free each fixed arc that would close a cycle or be a second root.

    The arc of the word `newest` stays, and those of its own dependents give way first.
    """
    arcs = [(index + 1, head) for index, head in sentence.fixed_cells("heads").items()]
    kept: dict[int, int] = {}
    for word, head in sorted(arcs, key=lambda arc: (arc[0] != newest, arc[1] == newest, arc)):
        above = head
        while above in kept:
            above = kept[above]
        inside = head is not None and 0 <= head <= len(sentence)
        if not inside or above == word or (head == 0 and 0 in kept.values()):
            _free(sentence, word - 1, ARC)
        else:
            kept[word] = head


def check_length(sentence: Sentence) -> None:
    if len(sentence) > MAX_WORDS or len(sentence.text) > MAX_CHARACTERS:
        problem = f"a sentence has over {MAX_WORDS} words or {MAX_CHARACTERS} characters; split it"
        raise FileError("too_long", problem, sentence.place)


def _split(sentence: Sentence, index: int, at: int) -> Sentence:
    word, start, end = sentence.words[index], sentence.starts[index], sentence.ends[index]
    _require_spelt_out(sentence, index)
    _require(0 < at < len(word), f"{word!r} cannot be split after {at} character(s)")
    _require(len(sentence) < MAX_WORDS, f"a sentence can have {MAX_WORDS} words", "too_long")
    spans = [(start, start + len(word[:at].rstrip())), (end - len(word[at:].lstrip()), end)]
    for dependent, head in enumerate(sentence.heads):
        if head == index + 1:  # Nobody has said which half it depends on.
            _free(sentence, dependent, ["heads"])
    return _replaced(sentence, index, index + 1, spans)


def _join(sentence: Sentence, index: int) -> Sentence:
    _require(index + 1 < len(sentence), "the last word has no next word to join")
    pair = (index, index + 1)
    for own in pair:
        _require_spelt_out(sentence, own)
    joined = _replaced(
        sentence, index, index + 2, [(sentence.starts[index], sentence.ends[index + 1])]
    )
    # If one word depended on the other, the other's arc is the new word's.
    outward = [own for own in pair if sentence.heads[own] not in (index + 1, index + 2)]
    if len(outward) == 1 and (head := sentence.fixed_cells("heads").get(outward[0])) is not None:
        joined.fix("heads", index, head - (head > index + 1))
        if label := sentence.fixed_cells("deprels").get(outward[0]):
            joined.fix("deprels", index, label)
    return joined


def _replaced(old: Sentence, first: int, stop: int, spans: list[tuple[int, int]]) -> Sentence:
    """With new, bare words at `spans` in place of the words `first` to `stop - 1`."""
    new, added = old.copy(), len(spans)
    shift = added - (stop - first)
    new.words[first:stop] = [old.source[start:end] for start, end in spans]
    new.starts[first:stop], new.ends[first:stop] = zip(*spans, strict=True)
    for name in ANNOTATIONS:
        new.column(name)[first:stop] = [None] * added
    for chances in new.confidence.values():
        chances[first:stop] = [1.0] * added
    new.heads = [
        head and (head + shift if head > stop else min(head, first + 1)) for head in new.heads
    ]
    new.fixed = {
        name: {i + shift * (i >= stop) for i in cells if not first <= i < stop}
        for name, cells in old.fixed.items()
    }
    new.fixed.setdefault("words", set()).update(range(first, first + added))
    return new


def _fix(sentence: Sentence, name: Column, index: int, value: str | int) -> None:
    sentence.fix(name, index, value)
    if name in sentence.confidence:
        sentence.confidence[name][index] = 1.0


def _confirm(sentence: Sentence, index: int, names: Iterable[Column]) -> None:
    for name in names:
        if (cell := sentence.column(name)[index]) is not None:
            _fix(sentence, name, index, cell)


def _free(sentence: Sentence, index: int, names: Iterable[Column]) -> None:
    for name in names:
        sentence.fixed.get(name, set()).discard(index)


def _require_spelt_out(sentence: Sentence, index: int) -> None:
    spelt = sentence.source[sentence.starts[index] : sentence.ends[index]]
    problem = "a part of a multiword token cannot be respelt"
    _require(spelt == sentence.words[index], problem, "multiword")


def _require(holds: bool, problem: str, code: str = "edit") -> None:
    if not holds:
        raise RuleError(code, problem)
