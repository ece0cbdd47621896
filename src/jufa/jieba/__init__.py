"""jieba's interface on jufa's coarse words: `import jufa.jieba as jieba`."""

import logging
from importlib import import_module
from types import ModuleType

from jufa.jieba.tokenizer import Tokenizer

__all__ = [
    "Tokenizer",
    "add_word",
    "cut",
    "cut_for_search",
    "default_logger",
    "del_word",
    "disable_parallel",
    "dt",
    "enable_paddle",
    "enable_parallel",
    "get_FREQ",
    "initialize",
    "lcut",
    "lcut_for_search",
    "load_userdict",
    "setLogLevel",
    "set_dictionary",
    "suggest_freq",
    "tokenize",
]

default_logger = logging.getLogger(__name__)
dt = Tokenizer()

add_word = dt.add_word
cut = dt.cut
cut_for_search = dt.cut_for_search
del_word = dt.del_word
get_FREQ = dt.get_FREQ
initialize = dt.initialize
lcut = dt.lcut
lcut_for_search = dt.lcut_for_search
load_userdict = dt.load_userdict
set_dictionary = dt.set_dictionary
suggest_freq = dt.suggest_freq
tokenize = dt.tokenize


def setLogLevel(log_level: int | str) -> None:
    default_logger.setLevel(log_level)


def enable_parallel(processnum: int | None = None) -> None:
    """Accepted and without effect: one process is already faster than jieba's pool."""


def disable_parallel() -> None:
    """Accepted and without effect, as `enable_parallel` is."""


def enable_paddle() -> None:
    """Accepted and without effect: there is one model."""


def __getattr__(name: str) -> ModuleType:
    """`jieba.analyse` and `jieba.posseg` need no import of their own."""
    if name not in ("analyse", "posseg"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")
