"""Whether a sentence's heads form a tree, and ways through one that does."""

from collections.abc import Iterator, Sequence

from jufa.errors import DataError
from jufa.text.sentence import Sentence


def tree_fault(sentence: Sentence) -> str | None:
    """Why the heads are not a single-rooted tree, or None if they are one."""
    size = len(sentence)
    heads = [0]
    for word, head in enumerate(sentence.heads, 1):
        if head is None:
            return f"{_name(sentence, word)} has no head"
        if not 0 <= head <= size:
            return f"{_name(sentence, word)} has head {head}, but the sentence has {size} words"
        heads.append(head)

    for word, *others in cycles(heads):
        if not others:
            return f"{_name(sentence, word)} is its own head"
        return f"{_name(sentence, word)} and {_name(sentence, others[0])} are in a cycle"
    roots = [word for word in range(1, size + 1) if heads[word] == 0]
    if len(roots) > 1:
        return f"{_name(sentence, roots[0])} and {_name(sentence, roots[1])} are both roots"
    return None


def check_tree(sentence: Sentence) -> None:
    """Raise a DataError, at the sentence's first line, unless its heads form a tree."""
    if fault := tree_fault(sentence):
        raise DataError(f"broken tree: {fault}; correct the HEAD column", sentence.place)


def cycles(heads: Sequence[int]) -> Iterator[list[int]]:
    """The words of each cycle, each followed by its head. `heads[0]` is not read."""
    reached_from = [-1] + [0] * (len(heads) - 1)
    for start in range(1, len(heads)):
        word = start
        while not reached_from[word]:
            reached_from[word] = start
            word = heads[word]
        if reached_from[word] == start:
            cycle = [word]
            while heads[cycle[-1]] != word:
                cycle.append(heads[cycle[-1]])
            yield cycle


def dependents_of(sentence: Sentence) -> list[list[int]]:
    """The dependents of the root, 0, and of each word of a tree, counted from 1 and in order."""
    dependents: list[list[int]] = [[] for _ in range(len(sentence) + 1)]
    for word, head in enumerate(sentence.column("heads"), 1):
        dependents[head].append(word)
    return dependents


def top_down(dependents: Sequence[Sequence[int]]) -> list[int]:
    """The words of a tree, each after its head."""
    words = list(dependents[0])
    for word in words:
        words += dependents[word]
    return words


def _name(sentence: Sentence, word: int) -> str:
    return f"word {word} {sentence.words[word - 1]!r}"
