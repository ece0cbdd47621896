"""Matching the sentences of two treebanks that annotate one text in different schemes."""

from collections.abc import Iterable

from jufa.decode.trees import MAX_WORDS
from jufa.errors import DataError
from jufa.parsers.trees import check_length
from jufa.text import Sentence
from jufa.text.tree import check_tree
from jufa.treebank.forms import fold_variants
from jufa.treebank.sources import OnError

Pair = tuple[Sentence, Sentence]


def pair_sentences(
    source: Iterable[Sentence],
    target: Iterable[Sentence],
    on_error: OnError | None = None,
) -> list[Pair]:
    """The sound trees whose words are the same on both sides, up to script and width.

    Without `on_error`, any other sentence of the source raises an error.
    """
    targets = {_key(sentence): sentence for sentence in target}
    pairs = []
    for sentence in source:
        try:
            if (twin := targets.get(_key(sentence))) is None:
                problem = "the target has no sentence with these words; cut both sides alike"
                raise DataError(problem, sentence.place)
            for side in sentence, twin:
                check_convertible(side)
            pairs.append((sentence, twin))
        except DataError as error:
            if not on_error:
                raise
            on_error(error)
    return pairs


def _key(sentence: Sentence) -> str:
    return fold_variants("\t".join(sentence.words))


def check_convertible(sentence: Sentence) -> None:
    check_length(sentence, MAX_WORDS)
    check_tree(sentence)
