"""How files are named, by callers and in messages."""

import os

FilePath = str | os.PathLike[str]


def display_name(path: FilePath) -> str:
    """What messages call the file."""
    return "<stdin>" if os.fspath(path) == "-" else os.fspath(path)
