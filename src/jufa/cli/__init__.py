"""The `jufa` command. Each module holds a few commands, and imports what is slow only on use."""

import atexit
import gc
import os
import signal
import sys

import typer

import jufa
from jufa.cli.commands import LazyGroup
from jufa.errors import JufaError, UsageError

app = typer.Typer(
    cls=LazyGroup,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"jufa {jufa.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(False, "--version", callback=_show_version, help="Show it."),
) -> None:
    """Chinese text to words, tags and dependency trees."""


def main() -> None:
    """Exit with 0 on success, 1 for bad data and 2 for a bad call."""
    # As an exception, so that a half-written output file is cleaned up.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    atexit.register(gc.freeze)  # The last collections would take a tenth of a short call.
    try:
        app(prog_name="jufa")
    except JufaError as error:
        print(f"jufa: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        sys.exit("jufa: out of memory; give it less at a time")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
