"""A dependency tree drawn for the terminal."""

import re

from jufa.text import Sentence
from jufa.text.tree import check_tree, dependents_of

_CONTROL = re.compile(r"[\0-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Without control characters, which would break a row or command the terminal."""
    return _CONTROL.sub(" ", text)


def format_tree(sentence: Sentence) -> str:
    """The tree with each word under its head, beside its number, tags and relation."""
    from rich.cells import cell_len

    check_tree(sentence)
    dependents = dependents_of(sentence)

    rows = []
    waiting = [(root, "", "") for root in dependents[0]]
    while waiting:
        word, branch, indent = waiting.pop()
        token = sentence[word - 1]
        text = printable(token.text)
        rows.append([str(word), branch + text, token.deprel or "", token.upos or token.xpos or ""])
        for from_last, dependent in enumerate(reversed(dependents[word])):
            fork, below = ("├─ ", "│  ") if from_last else ("└─ ", "   ")
            waiting.append((dependent, indent + fork, indent + below))

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = [f"# {key} = {value}\n" for key, value in sentence.extras.get("notes", {}).items()]
    for number, *cells in rows:
        padded = [c + " " * (w - cell_len(c)) for c, w in zip(cells, widths[1:], strict=True)]
        lines.append("  ".join([number.rjust(widths[0]), *filter(None, padded)]).rstrip() + "\n")
    return "".join(lines)
