"""The vocabulary in the package, which coarse words, jieba's tags and keywords rest on."""

from functools import cache
from pathlib import Path

from jufa.model_file import read_state
from jufa.segmenters.vocabulary import Vocabulary

VOCABULARY_PATH = Path(__file__).with_name("vocabulary.jufa")
KIND = "vocabulary"


@cache
def default_vocabulary() -> Vocabulary:
    return Vocabulary.from_state(read_state(VOCABULARY_PATH, KIND))
