"""Converting a treebank: its scheme, then its coordinations, then its file format."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from typing import Any, Literal

from jufa.errors import DataError, UsageError
from jufa.formats import FORMATS, format_sentences
from jufa.text import Sentence
from jufa.treebank.constituents import to_brackets
from jufa.treebank.coordination import head_coordination
from jufa.treebank.sources import OnError

OUTPUT_FORMATS = (*FORMATS, "brackets")


def check_format(to: str, known: Collection[str] = OUTPUT_FORMATS) -> None:
    if to not in known:
        raise UsageError(f"cannot write {to!r}; choose from {', '.join(known)}")


def convert(
    sentences: Iterable[Sentence],
    to: str = "conllu",
    *,
    conversion: Callable[[Sentence], Sentence] | None = None,
    coordination: Literal["first", "last"] | None = None,
    on_error: OnError | None = None,
) -> Iterator[str]:
    """The lines of each converted sentence.

    One that cannot be converted raises an error or, with `on_error`, is reported and left out.
    """
    check_format(to)
    steps: list[Callable[[Sentence], Any]] = [conversion] if conversion else []
    if coordination:
        steps.append(partial(head_coordination, by=coordination))
    if to == "brackets":
        steps.append(lambda sentence: to_brackets(sentence) + "\n")

    def converted() -> Iterator[Any]:
        for item in filter(None, sentences):
            try:
                for step in steps:
                    item = step(item)
            except DataError as error:
                if not on_error:
                    raise
                on_error(error)
            else:
                yield item

    return converted() if to == "brackets" else format_sentences(converted(), to)
