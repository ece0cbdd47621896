"""The manual's pages, their fenced blocks, and the command line that they describe."""

import re
import tomllib
from pathlib import Path
from typing import NamedTuple

import typer
from typer.core import TyperGroup

from jufa.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
FENCE = re.compile(r"^ *```(\w*) *(\S*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)


class Block(NamedTuple):
    language: str
    file: str
    """A name after the language says that the block is that file's content."""
    text: str
    line: int


def blocks(page):
    text = page.read_text("utf-8")
    return [
        Block(*found.groups(), text.count("\n", 0, found.start(3)) + 1)
        for found in FENCE.finditer(text)
    ]


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


def commands(command=None, name="jufa"):
    """Every command and group, by its full name."""
    command = command or typer.main.get_command(app)
    found = {name: command}
    if isinstance(command, TyperGroup):
        for word in command.list_commands(None):
            found |= commands(command.get_command(None, word), f"{name} {word}")
    return found


COMMANDS = commands()


def find_command(words):
    """The command that these words begin with, and its arguments."""
    size = max(n for n in range(len(words) + 1) if " ".join(words[:n]) in COMMANDS)
    return COMMANDS[" ".join(words[:size])], words[size:]
