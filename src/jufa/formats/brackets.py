"""Penn Chinese Treebank brackets, read as dependencies by head rules."""

import re
from collections.abc import Iterable, Iterator

from jufa.errors import DataError, Place
from jufa.formats.blocks import lines, peek
from jufa.formats.head_rules import FUNCTIONS, find_head, relation
from jufa.formats.phrases import MAX_DEPTH, Node, TooDeepError, TreeBuilder
from jufa.formats.spaced import INNER_SPACE, protect_spaces
from jufa.text import Sentence

TREE_START = re.compile(r"^\s{0,80}\((?:\s*\(|[A-Za-z](?a:[\w=-]*)\s*\()[A-Za-z(-]", re.MULTILINE)
_LABEL = r"[^ \t\n\u3000()]+"
_SPACE = r"[ \t\n\u3000]"
# A word with its tag; an opening bracket with its label; or anything else.
_ITEM = re.compile(
    rf"\({_SPACE}*+(?:({_LABEL}+){_SPACE}++({_LABEL}+|(?<=PU )[()]){_SPACE}*+\)|((?:{_LABEL})?))"
    rf"|\)|{_LABEL}"
)
_LABEL_PARTS = re.compile(r"[-=]")
_ESCAPES = {"(": "-LRB-", ")": "-RRB-"}
_TRACE = "-NONE-"
_SHAPE = "write each tree as (IP (NP (PN 我)) (VP (VV 来)))"


def escape(text: str) -> str:
    """A word or a tag as it can stand between brackets."""
    return protect_spaces(text).translate(str.maketrans(_ESCAPES))


def read_brackets(blocks: Iterable[str], name: str) -> Iterator[Sentence | DataError]:
    for number, record in _records(blocks, name):
        try:
            yield from _sentences(record, Place(name, number))
        except TooDeepError:
            raise
        except DataError as error:
            yield error


def _records(blocks: Iterable[str], name: str) -> Iterator[tuple[int, str]]:
    """The lines of each tree. Ending one at the next margin keeps a slip from spoiling the rest."""
    sample, blocks = peek(blocks)
    indented = _is_indented(sample)
    held: list[str] = []
    first = depth = margin = 0
    for number, line in lines(blocks):
        text = line.lstrip()
        indent, markup = len(line) - len(text), text.startswith("<") and text.rstrip()[-1] == ">"
        at_margin = text[0] == "(" and indent <= margin
        if held and (markup or (at_margin and indented) or (depth <= 0 and indent <= margin)):
            yield first, "\n".join(held)
            held, depth = [], 0
        if not markup:
            first, margin = (first, margin) if held else (number, indent)
            held.append(line)
            if (depth := depth + _opened(line)) > MAX_DEPTH:
                raise TooDeepError(place=Place(name, first))
    if held:
        yield first, "\n".join(held)


def _opened(line: str) -> int:
    return line.count("(") - line.count(")") - line.count("(PU ()") + line.count("(PU ))")


def _is_indented(sample: str) -> bool:
    """False if some whole tree has a second line that starts at the margin."""
    depth, flush = 0, False
    for line in sample.split("\n"):
        flush |= depth > 0 and line.startswith("(")
        depth = max(0, depth + _opened(line))
        if flush and not depth:
            return False
    return True


def _sentences(record: str, place: Place) -> list[Sentence]:
    sentences = []
    tree = TreeBuilder(place)
    open_phrases: list[tuple[str, list[Node]]] = []
    for item in _ITEM.finditer(record):
        tag, word, label = item.groups()
        if label is not None:
            if len(open_phrases) == MAX_DEPTH:
                raise TooDeepError(place=place)
            open_phrases.append((label, []))
            continue
        if word:
            node = None if tag == _TRACE else tree.word(_unescape(word), *_category_and_role(tag))
        elif item[0] == ")" and open_phrases:
            node = _close(*open_phrases.pop(), tree)
        else:
            problem = "a bracket is unpaired" if item[0] == ")" else f"{item[0][:30]!r} has no tag"
            raise DataError(f"{problem}; {_SHAPE}", place)
        if node and open_phrases:
            open_phrases[-1][1].append(node)
        elif node:
            sentences.append(tree.sentence())
            tree = TreeBuilder(place)
    if open_phrases or not sentences:
        problem = "a bracket is never closed" if open_phrases else "the tree has no words"
        raise DataError(f"{problem}; {_SHAPE}", place)
    return sentences


def _close(label: str, children: list[Node], tree: TreeBuilder) -> Node | None:
    """None for a phrase that held only traces."""
    if not children:
        return None
    category, role = _category_and_role(label)
    head = find_head(category, children)
    tree.attach(head, [(child, relation(category, child)) for child in children])
    return Node(category, role, head.head)


def _category_and_role(label: str) -> tuple[str, str]:
    category, *marks = _LABEL_PARTS.split(label)
    return category or label, next((mark for mark in marks if mark in FUNCTIONS), "")


def _unescape(word: str) -> str:
    for bracket, name in _ESCAPES.items():
        word = word.replace(name, bracket)
    return word.replace(INNER_SPACE, " ")
