"""Chinese words, tags and dependency trees."""

from jufa.errors import DataError, JufaError, ModelError, UsageError
from jufa.files import FilePath
from jufa.models import Model
from jufa.pipeline import Doc, Pipeline
from jufa.pipeline.given import Given
from jufa.segmenters.dictionary import UserWords
from jufa.text import Sentence, Token

__version__ = "0.1.0"
__all__ = [
    "DataError",
    "Doc",
    "JufaError",
    "Model",
    "ModelError",
    "Pipeline",
    "Sentence",
    "Token",
    "UsageError",
    "cut",
    "cut_for_search",
    "load",
    "parse",
    "tag",
]

_default: Pipeline | None = None


def load(path: FilePath | None = None, user_words: UserWords | None = None) -> Pipeline:
    """A new pipeline, with its own user dictionary, on the model at `path` or the default one."""
    return Pipeline(Model.load(path), user_words)


def cut(text: str | Given, coarse: bool = False) -> list[str]:
    """The words of a text; `coarse` joins affixes, dates and names. White space is never a word."""
    # On a short line, one more call would cost a tenth.
    if _default is not None and type(text) is str and not coarse:
        return _default.cutter.cut(text, None)
    return (_default or _load_default()).cut(text, coarse)


def cut_for_search(text: str) -> list[tuple[str, int, int]]:
    """(word, start, end) for each coarse word, then for its fine words if it has several."""
    return (_default or _load_default()).cut_for_search(text)


def tag(text: str | Given) -> list[tuple[str, str]]:
    """The words of a text, each with its universal part of speech."""
    return (_default or _load_default()).tag(text)


def parse(text: str | Given) -> Doc:
    """The sentences of a text, each with its words, tags and dependency tree."""
    return (_default or _load_default()).parse(text)


def _load_default() -> Pipeline:
    global _default
    _default = load()
    return _default
