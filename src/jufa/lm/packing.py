"""Small stored forms of whole numbers and text."""

import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jufa.state import State, require

MOST_BYTES = 1 << 31


def pack(values: NDArray[Any]) -> State:
    """As int32, with the bytes of each significance together, where they compress best."""
    planes = values.astype("<i4").reshape(-1, 1).view(np.uint8).T
    return State(arrays={"zlib": np.frombuffer(zlib.compress(planes.tobytes()), np.uint8)})


def unpack(state: State) -> NDArray[np.int32]:
    try:
        data = zlib.decompressobj().decompress(state.array("zlib", np.uint8, None).data, MOST_BYTES)
        planes = np.frombuffer(data, np.uint8).reshape(4, -1)
    except (zlib.error, ValueError):
        require(False, "an array cannot be unpacked")
    return np.stack(list(planes), axis=1).view("<i4").ravel().astype(np.int32, copy=False)


def text_array(text: str) -> NDArray[np.uint8]:
    return np.frombuffer(text.encode(errors="surrogatepass"), np.uint8)


def stored_text(state: State, name: str) -> str:
    try:
        text = state.array(name, np.uint8, None).tobytes().decode(errors="surrogatepass")
    except UnicodeDecodeError:
        require(False, f"array {name!r} is not text")
    return text
