"""Model files of every kind, damaged behind a valid checksum, then opened and used."""

import copy
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from samples import treebank

import jufa
from jufa import lm
from jufa.crfpp import label_rows, load_crf
from jufa.errors import JufaError, Place
from jufa.lm.packing import pack, unpack
from jufa.model_file import read_state, state_bytes, stored_kind
from jufa.search import Index
from jufa.state import State
from jufa.text.sentence import ANNOTATIONS
from jufa.treebank import Conversion

STORED = Path(__file__).parents[1] / "tests" / "models" / "stored"
TEXT = "他也买新报纸。你寫的3本GPU书𠀀！书"
WORDS = [["我", "喜欢", "音乐"], ["他", "看", "书"], ["我", "看", "他", "看", "书"]]
NUMBERS = [0, 1, -1, 2, 3, 255, 256, 1025, 0xD800, 0x10FFFF, 2**31 - 1, -(2**31), 2**63 - 1, 10**30]
FRACTIONS = [0.0, -1.0, 1e-45, 0.999, 100.0, 9e3, 9e5, -9e5, 9e11, -9e11, 3e38, np.inf, np.nan]
STRINGS = ["", " ", "\t", "\n", "\0", "\ud800", "words", "heads", "B", "U:%x[8,3]", "B:%x[0,0]"]
OTHERS = [None, True, False, [], {}, [[]], [None], "x", 1, 1.0]

Choose = Callable[[Any], Any]
"""Gives one item of a sequence."""


def use_pipeline(path: Path) -> None:
    nlp = jufa.load(path, ["新报"])
    partly_known = treebank()[1]
    partly_known.heads[0] = partly_known.upos[2] = None
    uses = [
        lambda: nlp.cut(TEXT),
        lambda: nlp.tag(TEXT),
        lambda: nlp.parse(TEXT).to_conllu(),
        lambda: nlp.parse(TEXT[:4], confidence=True).to_conllu(),
        lambda: nlp.parse(partly_known, keep=ANNOTATIONS),
        lambda: nlp.best_cuts(TEXT[:4], 2),
        lambda: nlp.best_tags(TEXT[:4], 2),
        lambda: nlp.explain(TEXT[:3]),
    ]
    for use in uses:
        with suppress(JufaError):
            use()


def use_crf(path: Path) -> None:
    rows = [([[character, "x"] for character in TEXT[:5]], Place("rows"))]
    list(label_rows(load_crf(path), rows, nbest=2, verbose=2))


def use_language_model(path: Path) -> None:
    model = lm.load(path)
    every_word = model.vocabulary.names[:50]
    model.score_all([*WORDS, every_word, every_word[::-1], TEXT])
    model.predict(WORDS[0][:2], 3)
    model.save(path.with_name("again.arpa"))
    lm.Rescorer(model).rerank([("我喜欢音乐", -1.0), ("他看书", -2.0)], 2)
    model.perplexity(WORDS)


def use_pinyin(path: Path) -> None:
    model = lm.PinyinModel.load(path)
    with suppress(JufaError):
        model.best("wo3 xihuan shu, w x", 3)
    model.with_user_words(["我树"]).convert("woshuxihuan")


def use_index(path: Path) -> None:
    index = Index.load(path)
    index.search("我看书和音乐")
    index.rank("他喜欢", ranking="tfidf")


def use_conversion(path: Path) -> None:
    Conversion.load(path)(treebank()[1])


USES = {
    "pipeline": use_pipeline,
    "crf": use_crf,
    "language model": use_language_model,
    "pinyin model": use_pinyin,
    "search index": use_index,
    "conversion": use_conversion,
}


class Field(NamedTuple):
    """One thing to damage: an array by its name, or a setting by the keys that lead to it."""

    kind: str
    state: State
    address: str | tuple[str, ...]


def damage_and_use(data: bytes, folder: Path) -> None:
    """The bytes choose a field and its damage and, if there are enough, more in the same model."""
    pairs = iter(np.frombuffer(data[: len(data) // 2 * 2], "<u2").tolist())

    def choose(options: Any) -> Any:
        return options[next(pairs, 0) % len(options)]

    kind, whole, address = choose(fields())
    state = State(copy.deepcopy(whole.settings), dict(whole.arrays))
    damage(state, address, choose)
    for _ in range(min(len(data) // 16 - 1, 3)):
        if remaining := [*state.arrays, *_addresses(state.settings)]:
            damage(state, choose(remaining), choose)
    (path := folder / "model.jufa").write_bytes(state_bytes(kind, state))
    USES[kind](path)


def damage(state: State, address: str | tuple[str, ...], choose: Choose) -> None:
    if isinstance(address, tuple):
        holder = state.settings
        for key in address[:-1]:
            holder = holder[key]
        old = holder.pop(address[-1])
        if choose(range(12)):
            holder[address[-1]] = _damaged_setting(old, choose)
    elif not choose(range(8)):  # Arrays that shrink together get past the checks of shape.
        part, rows = address.rpartition(".")[0], len(state.arrays[address])
        lost = choose([1, rows, rows - 1])
        for name, array in state.arrays.items():
            if name.rpartition(".")[0] == part and abs(len(array) - rows) < 2:
                state.arrays[name] = array[: max(len(array) - lost, 0)]
    elif address.endswith(".zlib"):
        with suppress(JufaError):
            numbers = unpack(State(arrays={"zlib": state.arrays[address]}))
            state.arrays[address] = pack(_damaged_array(numbers, choose)).arrays["zlib"]
    else:
        state.arrays[address] = _damaged_array(state.arrays[address], choose)


def _damaged_setting(value: Any, choose: Choose) -> Any:
    if not choose(range(8)):
        return copy.deepcopy(choose(OTHERS))
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return choose([*NUMBERS, value - 1, value + 1])
    if isinstance(value, float):
        return choose(FRACTIONS)
    if isinstance(value, str | list) and value:
        at = choose(range(len(value)))
        before, item, after = value[:at], value[at : at + 1], value[at + 1 :]
        new = choose(STRINGS) if isinstance(value, str) else [_damaged_setting(item[0], choose)]
        edits = [before + new + after, new * len(value), new, before, after, before + after]
        return choose([*edits, value + item, item * len(value), value[::-1], value * 40])
    return choose(STRINGS)


def _damaged_array(array: np.ndarray, choose: Choose) -> np.ndarray:
    if not array.size or not choose(range(5)):
        shapes = [array[:0], array[1:], array[..., :0], array[..., 1:], array[::-1]]
        return choose([*shapes, np.repeat(array, 2, 0), np.repeat(array, 2, -1), array[None]])
    array = array.copy()
    cells, at = array.reshape(-1), choose(range(array.size))
    edges = [array.max().item() + 1, len(array), cells[at].item() + 1, cells[at].item() - 1]
    value = choose(FRACTIONS if array.dtype.kind == "f" else [*NUMBERS[:-1], *edges])
    column = slice(at % array.shape[-1], None, array.shape[-1])
    value = value if array.dtype.kind == "f" else np.uint64(value % 2**64).astype(array.dtype)
    cells[choose([at, at, at, 0, -1, slice(None), slice(at, None), column])] = value
    return array


@cache
def fields() -> list[Field]:
    """Many models share a segmenter or a tagger, whose fields are listed only once."""
    found: dict[Any, Field] = {}
    for kind, state in whole_models():
        for address in [*state.arrays, *_addresses(state.settings)]:
            first, *rest = address.split(".") if isinstance(address, str) else address
            part = state.settings[first] if first.isdigit() else {"algorithm": first}
            owner = part.get("task"), part["algorithm"], part.get("state", {}).get("classifier")
            key = (*rest[-2:], *rest[:1]) if "folding" in rest else (kind, *owner, *rest)
            found.setdefault(key, Field(kind, state, address))
    return list(found.values())


def _addresses(settings: dict[str, Any]) -> Iterator[tuple[str, ...]]:
    for key, value in settings.items():
        if isinstance(value, dict) and value and key != "card":
            yield from ((key, *rest) for rest in _addresses(value))
        else:
            yield (key,)


@cache
def whole_models() -> list[tuple[str, State]]:
    paths = [path for path in sorted(STORED.rglob("*")) if stored_kind(path) in USES]
    paths = [path for path in paths if path.stem != "transformer" or find_spec("onnxruntime")]
    models = [(kind := str(stored_kind(path)), read_state(path, kind)) for path in paths]
    conversion = Conversion.learn([(tree, tree) for tree in treebank()[:2]])
    return [*models, ("conversion", conversion.to_state())]
