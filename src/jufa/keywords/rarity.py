"""Inverse document frequencies."""

import math
from collections.abc import Callable
from functools import cache
from statistics import median

import numpy as np

from jufa.errors import DataError, Place
from jufa.files import FilePath, display_name, read_lines
from jufa.models.vocabulary import default_vocabulary

Rarity = Callable[[str], float]
PASSAGE_WORDS = 300


@cache
def open_rarity() -> Rarity:
    """Minus the log of the share of passages that hold a word.

    The share is the mean of that counted in the open corpora and that expected from the word's
    frequency in jieba's dictionary, which makes up for the corpora's lack of news.
    """
    vocabulary = default_vocabulary()
    frequencies, passages = vocabulary.frequencies, vocabulary.document_count
    expected = -np.expm1(-PASSAGE_WORDS * (frequencies / vocabulary.total))
    rarities = -np.log((vocabulary.documents + passages * expected + 1) / (2 * passages + 1))
    unseen = math.log(2 * passages + 1)
    return lambda word: unseen if (row := vocabulary.row(word)) is None else float(rarities[row])


def read_rarity(path: FilePath) -> Rarity:
    """A file of lines that each hold a word and its idf. Other words get the median."""
    rarities = {}
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        try:
            word, value = line.strip().rsplit(maxsplit=1)
            if not math.isfinite(rarity := float(value)):
                raise ValueError
        except ValueError:
            problem = "expected a word, then a number: its inverse document frequency"
            raise DataError(problem, Place(display_name(path), number)) from None
        rarities[word] = rarity
    if not rarities:
        problem = "is empty; give a word and its inverse document frequency on each line"
        raise DataError(problem, Place(display_name(path)))
    usual = median(rarities.values())
    return lambda word: rarities.get(word, usual)
