"""Finding words by their own cells and those of their head."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from jufa.errors import Place, UsageError
from jufa.formats.conll import word_places
from jufa.text import Sentence, Token
from jufa.treebank.faults import place_fields
from jufa.treebank.forms import fold, fold_variants

Wanted = str | Iterable[str] | None
"""A value, or several of which one must match."""
_Test = Callable[[Token], bool]
_REMEMBERED = 1 << 16


class Match(NamedTuple):
    token: Token
    head: Token | None
    """None for a root, and where the head is missing."""
    place: Place | None

    def context(self, words: int = 5) -> tuple[list[str], list[str]]:
        """Up to this many words before it, and after."""
        index, around = self.token.index, self.token.sentence.words
        return around[max(0, index - words) : index], around[index + 1 : index + 1 + words]

    def to_dict(self, words: int = 5) -> dict[str, Any]:
        before, after = self.context(words)
        around = {"head": self.head and _cells(self.head), "before": before, "after": after}
        return place_fields(self.place) | _cells(self.token) | around


def _cells(token: Token) -> dict[str, Any]:
    return {name: getattr(token, name) for name in ("id", "text", "upos", "xpos", "deprel")}


def query(
    sentences: Iterable[Sentence],
    *,
    form: Wanted = None,
    tag: Wanted = None,
    relation: Wanted = None,
    head_form: Wanted = None,
    head_tag: Wanted = None,
    head_relation: Wanted = None,
    regex: bool = False,
) -> Iterator[Match]:
    """The words that meet every condition. A tag is a UPOS or an XPOS; forms match in any script.

    With `regex`, each value is a regular expression for the whole cell.
    """
    own, of_head = (
        _tests(form, tag, relation, regex),
        _tests(head_form, head_tag, head_relation, regex),
    )
    if not own and not of_head:
        raise UsageError("give a form, a tag or a relation to find, of the word or of its head")
    return (match for sentence in sentences for match in _matches(sentence, own, of_head))


def _matches(sentence: Sentence, own: list[_Test], of_head: list[_Test]) -> Iterator[Match]:
    tokens = list(sentence)
    found = tokens
    for test in own:
        found = list(filter(test, found))
    places = None
    for token in found:
        head = tokens[token.head - 1] if token.head and 0 < token.head <= len(tokens) else None
        if all(head and test(head) for test in of_head):
            places = places or word_places(sentence)
            yield Match(token, head, places[token.index])


def _tests(form: Wanted, tag: Wanted, relation: Wanted, regex: bool) -> list[_Test]:
    tests: list[_Test] = []
    if is_form := _matcher(form, regex, fold if regex else fold_variants):
        tests.append(lambda token: is_form(token.text))
    if is_tag := _matcher(tag, regex):
        tests.append(lambda token: is_tag(token.upos) or is_tag(token.xpos))
    if is_relation := _matcher(relation, regex):
        tests.append(lambda token: is_relation(token.deprel))
    return tests


def _matcher(
    wanted: Wanted, regex: bool, folded: Callable[[str], str] = str
) -> Callable[[str | None], bool] | None:
    if not (values := [wanted] if isinstance(wanted, str) else list(wanted or ())):
        return None
    try:
        patterns = [re.compile(value if regex else re.escape(folded(value))) for value in values]
    except (re.error, OverflowError, RecursionError) as error:
        raise UsageError(
            f"bad regular expression ({error}); put \\ before a sign to find"
        ) from None

    @lru_cache(_REMEMBERED)
    def matches(cell: str | None) -> bool:
        spellings = (cell, folded(cell)) if cell else ()
        return any(pattern.fullmatch(text) for pattern in patterns for text in spellings)

    return matches
