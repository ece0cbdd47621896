"""From chunks of bytes to text, in an encoding that is detected unless it is given."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, cast

from jufa.errors import UsageError

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs")
SAMPLE_BYTES = 1 << 13
_TELLING_BYTE = re.compile(rb"[\x00\x80-\xff]")


def to_text(chunks: Iterator[bytes], encoding: str | None) -> Iterator[str]:
    """Without a byte-order mark. Bytes that are not text raise a UnicodeDecodeError."""
    for found, run in _by_encoding(chunks, encoding):
        texts = codecs.iterdecode(run, found)
        yield next(texts, "").removeprefix("\ufeff")
        yield from texts


def to_utf8(chunks: Iterator[bytes], encoding: str | None) -> Iterator[bytes]:
    """Bytes that are not text stay invalid, and raise no error."""
    codecs.register_error("jufa-invalid", lambda error: ("\udcff", cast(Any, error).end))
    for found, run in _by_encoding(chunks, encoding):
        if found in ("ascii", "utf-8") and encoding != "ascii":
            yield from run
        else:
            for text in codecs.iterdecode(run, found, "jufa-invalid"):
                yield text.encode(errors="surrogateescape")


def _by_encoding(
    chunks: Iterator[bytes], encoding: str | None
) -> Iterator[tuple[str, Iterable[bytes]]]:
    """Any opening chunks of ASCII, then all the rest with the encoding that it turns out to be."""
    if encoding is None:
        # Lines of ASCII say nothing about the encoding, so the sample starts after them.
        for chunk in chunks:
            if not chunk.isascii() or b"\0" in chunk:
                break
            yield "ascii", [chunk]
        else:
            return
        while b"\n" not in (sample := _sample(chunk)) and len(sample) < SAMPLE_BYTES:
            if not (more := next(chunks, b"")):
                break
            chunk += more
        encoding = _detect(sample)
        chunks = chain([chunk], chunks)
    try:
        "".encode(encoding)  # refuses codecs that are not for text, such as base64
    except LookupError:
        raise UsageError(f"unknown encoding {encoding!r}; try utf-8, gb18030 or big5") from None
    yield encoding, chunks


def _sample(chunk: bytes) -> bytes:
    """The bytes from the first that is not ASCII text, keeping UTF-16's pairs together."""
    start = first.start() // 2 * 2 if (first := _TELLING_BYTE.search(chunk)) else 0
    return chunk[start : start + 2 * SAMPLE_BYTES]


def _detect(sample: bytes) -> str:
    import chardet

    found = chardet.detect(
        sample,
        max_bytes=SAMPLE_BYTES,
        include_encodings=ENCODINGS,
        no_match_encoding="utf-8",
        compat_names=False,
    )
    return found["encoding"] or "utf-8"
