"""The `jufa` command. Each module holds a few commands, and imports what is slow only on use."""

import os
import signal
import sys

import typer

import jufa
from jufa.cli import (
    advise,
    analyse,
    annotate,
    constraints,
    crf,
    discover,
    distill,
    eval,
    explain,
    info,
    lm,
    search,
    select,
    serve,
    study,
    train,
    treebank,
)
from jufa.errors import JufaError, UsageError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (analyse.cut, analyse.tag, analyse.parse, train.train, info.info):
    app.command()(command)
app.command(cls=distill.ManyFiles)(distill.distill)
app.command()(annotate.annotate)
app.command()(explain.explain)
app.command()(discover.discover)
app.command()(advise.advise)
treebank.app.command()(select.select)
app.command()(serve.serve)
app.command("eval")(eval.score)
app.add_typer(constraints.app, name="constraints")
app.add_typer(crf.app, name="crf")
app.add_typer(lm.app, name="lm")
app.add_typer(search.app, name="search")
app.add_typer(study.app, name="study")
app.add_typer(treebank.app, name="treebank")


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
