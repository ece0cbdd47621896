"""Whether a sentence's heads form a tree."""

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

    first_reached_from = [-1] + [0] * size
    for start in range(1, size + 1):
        word = start
        while not first_reached_from[word]:
            first_reached_from[word] = start
            word = heads[word]
        if first_reached_from[word] == start:
            if heads[word] == word:
                return f"{_name(sentence, word)} is its own head"
            return f"{_name(sentence, word)} and {_name(sentence, heads[word])} are in a cycle"

    roots = [word for word in range(1, size + 1) if heads[word] == 0]
    if len(roots) > 1:
        return f"{_name(sentence, roots[0])} and {_name(sentence, roots[1])} are both roots"
    return None


def check_tree(sentence: Sentence) -> None:
    """Raise a DataError, at the sentence's first line, unless its heads form a tree."""
    if fault := tree_fault(sentence):
        raise DataError(f"broken tree: {fault}; correct the HEAD column", sentence.place)


def _name(sentence: Sentence, word: int) -> str:
    return f"word {word} {sentence.words[word - 1]!r}"
