"""The Sinica Treebank: one tree a line, with the head of each phrase marked.

Chen, Tsai, Chen and Huang 1999, "The Construction of Sinica Treebank".
"""

import re
from collections.abc import Iterable, Iterator

from jufa.errors import DataError, Place
from jufa.formats.blocks import lines
from jufa.formats.phrases import MAX_DEPTH, Node, TooDeepError, TreeBuilder
from jufa.text import Sentence

TREE_START = re.compile(r"\s*(?:#\S+\s+)?[^\s():|]+\([A-Za-z][^\s():|]*:[A-Za-z][^\s():|]*[:(]")
_NUMBER = re.compile(r"\s*(?:#\S*\s+)?")
_ENDING = re.compile(r"\s*(?:(\S+?)\((\w+)\))?\s*")
_ITEM = re.compile(r"([^()|]*)([()|]|$)")
# `Head` is the syntactic head and `head` the semantic one. DUMMY stands for an absent head's place.
_HEAD_ROLES = ("Head", "head", "DUMMY", "DUMMY1", "DUMMY2")
_SHAPE = "write each tree as S(agent:Nh:我|Head:VA:來)"


def read_sinica(blocks: Iterable[str], name: str) -> Iterator[Sentence | DataError]:
    for number, line in lines(blocks):
        try:
            yield _sentence(line, Place(name, number))
        except TooDeepError:
            raise
        except DataError as error:
            yield error


def _sentence(line: str, place: Place) -> Sentence:
    body, mark, tail = (line := _NUMBER.sub("", line, 1)).rpartition(")#")
    body, ending = (body + ")", _ENDING.fullmatch(tail)) if mark else (line.rstrip(), None)
    if mark and not ending:
        raise DataError(f"the line ends in {tail[:30]!r}; end it as #。(PERIODCATEGORY)", place)
    tree = TreeBuilder(place)
    root = _read_phrases(body, tree)
    if ending and ending[1]:
        tree.attach(root, [(tree.word(ending[1], ending[2]), "punct")])
    return tree.sentence()


def _read_phrases(body: str, tree: TreeBuilder) -> Node:
    top: list[Node] = []
    open_phrases = [("", top)]
    for item in _ITEM.finditer(body):
        text, after = item[1].strip(), item[2]
        if after == "(":
            if len(open_phrases) > MAX_DEPTH:
                raise TooDeepError(place=tree.place)
            open_phrases.append((text, []))
        elif text:
            open_phrases[-1][1].append(_word(text, tree))
        if after == ")":
            label, children = open_phrases.pop()
            if not open_phrases or not children:
                raise DataError(f"a bracket is unpaired or empty; {_SHAPE}", tree.place)
            head = _head(children)
            tree.attach(head, [(child, child.role or "dep") for child in children])
            role, _, category = label.rpartition(":")
            open_phrases[-1][1].append(Node(category, role.partition(":")[0], head.head))
    if len(open_phrases) > 1 or len(top) != 1:
        raise DataError(f"the brackets do not make one tree; {_SHAPE}", tree.place)
    return top[0]


def _word(text: str, tree: TreeBuilder) -> Node:
    # A few words of the published trees carry two roles.
    role, *cells = text.replace(":Head:", ":", 1).split(":", 2)
    if len(cells) < 2 or not all(map(str.strip, cells)) or "\t" in text:
        raise DataError(f"{text[:30]!r} is not role:tag:word; {_SHAPE}", tree.place)
    return tree.word(cells[1].strip(), cells[0].strip(), role)


def _head(children: list[Node]) -> Node:
    marked = (child for role in _HEAD_ROLES for child in children if child.role == role)
    return next(marked, children[-1])
