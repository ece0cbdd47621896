"""The one file format: safetensors, with a version, a checksum and the settings in its header."""

import json
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from jufa.errors import ModelError, Place
from jufa.files import FilePath, atomic_write
from jufa.state import State

FORMAT_VERSION = 1
HEADER_KEY = "jufa"
DAMAGE = (SafetensorError, ValueError, LookupError, TypeError, AttributeError, RecursionError)
Stored = TypeVar("Stored")


def write_state(path: FilePath, kind: str, state: State) -> None:
    with atomic_write(path, binary=True) as file:
        file.write(state_bytes(kind, state))


def state_bytes(kind: str, state: State) -> bytes:
    """`kind` says what the file is for, such as "pipeline". The same state gives the same bytes."""
    arrays = {name: np.asarray(array, order="C") for name, array in state.arrays.items()}
    header = {"version": FORMAT_VERSION, "kind": kind, "settings": state.settings}
    header["checksum"] = _checksum(json.loads(json.dumps(header)), arrays)
    return save(arrays, {HEADER_KEY: json.dumps(header)})


def read_model(path: FilePath, kind: str, from_state: Callable[[State], Stored]) -> Stored:
    """What `from_state` makes of the file. Its complaints name the file too."""
    state = read_state(path, kind)
    try:
        return from_state(state)
    except ModelError as error:
        raise ModelError(error.problem, Place(str(path))) from None


def stored_kind(path: FilePath) -> str | None:
    """What a model file says it is for, or None if it is no such file. A pipe is left unread."""
    with suppress(OSError, *DAMAGE):
        if Path(path).is_file():
            with safe_open(path, "numpy", backend="pread") as file:
                return str(json.loads(file.metadata()[HEADER_KEY])["kind"])
    return None


def read_state(path: FilePath, kind: str) -> State:
    place = Place(str(path))
    try:
        Path(path).open("rb").close()  # for the system's own word on what is wrong
        with safe_open(path, "numpy", backend="pread") as file:
            header = json.loads(file.metadata()[HEADER_KEY])
            if header["version"] > FORMAT_VERSION:
                raise ModelError("this model needs a newer jufa; upgrade it", place)
            arrays = file.get_tensors()
        whole = header.pop("checksum") == _checksum(header, arrays)
        state, found = State(dict(header["settings"]), arrays), header["kind"]
    except OSError as error:
        raise ModelError(f"cannot be read ({error.strerror}); check the path", place) from None
    except ModelError:
        raise
    except DAMAGE:
        problem = "is not a jufa model, or is cut short or damaged; copy or train it again"
        raise ModelError(problem, place) from None
    if not whole:
        raise ModelError("was altered (its checksum is wrong); copy or train it again", place)
    if found != kind:
        raise ModelError(f"holds a model of kind {found!r}; this needs one of kind {kind!r}", place)
    return state


def _checksum(header: dict[str, Any], arrays: dict[str, Any]) -> int:
    checksum = zlib.crc32(json.dumps(header, sort_keys=True).encode())
    for name, array in sorted(arrays.items()):
        checksum = zlib.crc32(f"{name} {array.dtype.name} {array.shape}".encode(), checksum)
        checksum = zlib.crc32(array, checksum)
    return checksum
