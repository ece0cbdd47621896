"""The table of commands. A call imports and builds only the one that it names."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any, NamedTuple, cast

from typer import Typer
from typer.core import TyperGroup
from typer.main import get_group


class Source(NamedTuple):
    module: str
    name: str
    """A function, or a Typer for a group of commands."""
    parser: str | None = None
    """A subclass of TyperCommand."""


COMMANDS = {
    "cut": Source("analyse", "cut"),
    "tag": Source("analyse", "tag"),
    "parse": Source("analyse", "parse"),
    "train": Source("train", "train"),
    "info": Source("info", "info"),
    "distill": Source("distill", "distill", parser="ManyFiles"),
    "annotate": Source("annotate", "annotate"),
    "explain": Source("explain", "explain"),
    "discover": Source("discover", "discover"),
    "advise": Source("advise", "advise"),
    "serve": Source("serve", "serve"),
    "eval": Source("eval", "score"),
    "constraints": Source("constraints", "app"),
    "crf": Source("crf", "app"),
    "lm": Source("lm", "app"),
    "search": Source("search", "app"),
    "study": Source("study", "app"),
    "treebank": Source("treebank", "app"),
}


class LazyGroup(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = cast(Any, _Commands())


class _Commands(Mapping[str, Any]):
    def __getitem__(self, command: str) -> Any:
        source = COMMANDS[command]
        module = import_module(f"jufa.cli.{source.module}")
        holder, target = Typer(rich_markup_mode=None), getattr(module, source.name)
        if isinstance(target, Typer):
            holder.add_typer(target, name=command)
        else:
            parser = getattr(module, source.parser) if source.parser else None
            holder.command(command, cls=parser)(target)
        return get_group(holder).commands[command]

    def __iter__(self) -> Iterator[str]:
        return iter(COMMANDS)

    def __len__(self) -> int:
        return len(COMMANDS)
