"""Reading text in whatever encoding it was saved, and writing files all or nothing."""

from jufa.files.names import FilePath, display_name
from jufa.files.reading import (
    UNPACKERS,
    check_readable,
    open_binary,
    open_text,
    read_blocks,
    read_lines,
    read_open,
    read_unpacked,
    read_upload,
    read_utf8,
)
from jufa.files.writing import atomic_write, check_writable, make_folder, refuse_overwriting

__all__ = [
    "UNPACKERS",
    "FilePath",
    "atomic_write",
    "check_readable",
    "check_writable",
    "display_name",
    "make_folder",
    "open_binary",
    "open_text",
    "read_blocks",
    "read_lines",
    "read_open",
    "read_unpacked",
    "read_upload",
    "read_utf8",
    "refuse_overwriting",
]
