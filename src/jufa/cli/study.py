"""`jufa study`"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

from typer import Argument, Option, Typer

from jufa.cli.display import note, print_json, print_table, progress_bars
from jufa.cli.options import (
    Encoding,
    InputFormat,
    Json,
    Scheduler,
    Seed,
    SkipBroken,
    workers_or_cluster,
)
from jufa.errors import UsageError
from jufa.files import refuse_overwriting
from jufa.text import Sentence

if TYPE_CHECKING:
    from jufa.study import Bench, Report
    from jufa.study.samples import Size


class Task(StrEnum):
    parser = "parser"
    segmenter = "segmenter"


app = Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Run a grid of experiments. Repeat a command to resume it.",
)
Folder = Annotated[
    str, Option("--output", "-o", metavar="FOLDER", help="For the runs, tables and report.")
]
Workers = Annotated[int, Option("--workers", "-j", min=1, max=256, help="Runs at a time.")]
Studied = Annotated[
    Task | None, Option("--task", help="What to train; a parser if the corpus has trees.")
]
Algorithm = Annotated[str | None, Option(metavar="NAME", help="As for jufa train.")]
Full = Annotated[bool, Option("--full", help="Train the beam parser fully: 3 times as slow.")]
Seeds = Annotated[int, Option(min=1, max=100, help="How often to repeat each run.")]
Sizes = Annotated[
    list[str] | None,
    Option("--size", metavar="N", help="Train on N sentences, or 'all'; may be repeated."),
]
Test = Annotated[
    str | None, Option(metavar="FILE", help="Score on this; by default on held-out fifths.")
]


def publish(report: "Report", folder: str, json: bool) -> None:
    """Write a study's files, and print its table and findings."""
    from jufa.study.report import NO_PLOTS, can_plot
    from jufa.study.table import column_names

    report.write(folder)
    if json:
        print_json(report.to_dict())
    else:
        names = column_names(report.rows)
        print_table(names, ([row.get(name) for name in names] for row in report.rows))
        for number, finding in enumerate(report.findings, 1):
            print(f"\n{number}. {finding.claim}\n   {finding.verdict.upper()}. {finding.evidence}")
    note(f"wrote results.csv, results.json and report.html in {folder}")
    if report.plots and not can_plot():
        note(NO_PLOTS)


@app.command()
def templates(
    files: Annotated[list[str], Argument(metavar="FILE...", help="Segmented training corpora.")],
    test: Annotated[
        str | None, Option(metavar="FILE", help="Score on this; by default on the last tenth.")
    ] = None,
    output: Folder = "template-study",
    quick: Annotated[bool, Option("--quick", help="Train online instead of by L-BFGS.")] = False,
    sets: Annotated[
        list[str] | None, Option("--set", metavar="NAME", help="Only this set; may be repeated.")
    ] = None,
    tags: Annotated[int, Option(help="4 or 6 character tags.")] = 4,
    min_count: Annotated[
        int, Option("--min-count", "-f", min=1, help="Drop features seen less often.")
    ] = 1,
    cost: Annotated[
        float | None, Option("--cost", "-c", help="Higher weakens the penalty; 1 for L-BFGS.")
    ] = None,
    workers: Workers = 1,
    scheduler: Scheduler = None,
    seed: Seed = 0,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Compare the named CRF template sets for segmentation, with and without B."""
    from jufa.pipeline.corpora import read_corpus
    from jufa.segmenters.template_sets import NAMED_SETS
    from jufa.study.templates import EXACT, QUICK, study_templates

    changes = {} if cost is None else {"cost": cost}
    settings = (QUICK if quick else EXACT).updated(min_count=min_count, seed=seed, **changes)
    with workers_or_cluster(workers, scheduler) as pool, progress_bars() as progress:
        report = study_templates(
            [sentence for path in files for sentence in read_corpus(path, input_format, encoding)],
            None if test is None else read_corpus(test, input_format, encoding),
            output,
            sets=sets or list(NAMED_SETS),
            tags=tags,
            settings=settings,
            workers=pool,
            progress=progress,
        )
    publish(report, output, json)


@app.command()
def parsers(
    files: Annotated[list[str], Argument(metavar="FILE...", help="Training treebanks.")],
    test: Annotated[
        str | None, Option(metavar="FILE", help="Score on this; by default on the last tenth.")
    ] = None,
    output: Folder = "parser-study",
    names: Annotated[
        list[str] | None, Option("--parser", metavar="NAME", help="Only this; may be repeated.")
    ] = None,
    size: Annotated[
        int | None, Option(min=1, help="Train on only the first so many trees.")
    ] = None,
    skip_broken: SkipBroken = False,
    workers: Workers = 1,
    scheduler: Scheduler = None,
    seed: Seed = 0,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Train and score every kind of parser on one treebank, and plot accuracy against speed."""
    from jufa.pipeline.corpora import read_corpus
    from jufa.study.parsers import study_parsers

    with workers_or_cluster(workers, scheduler) as pool, progress_bars() as progress:
        report = study_parsers(
            [sentence for path in files for sentence in read_corpus(path, input_format, encoding)],
            None if test is None else read_corpus(test, input_format, encoding),
            output,
            parsers=names or (),
            size=size,
            skip_broken=skip_broken,
            seed=seed,
            workers=pool,
            progress=progress,
        )
    publish(report, output, json)
    for omission in report.notes[2:]:
        note(omission)


@app.command()
def scale(
    files: Annotated[list[str], Argument(metavar="FILE...", help="An annotated corpus.")],
    test: Test = None,
    output: Folder = "scale-study",
    sizes: Sizes = None,
    task: Studied = None,
    algorithm: Algorithm = None,
    full: Full = False,
    seeds: Seeds = 3,
    workers: Workers = 1,
    scheduler: Scheduler = None,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Draw the learning curve: what does more annotated data buy?"""
    from jufa.study import study_scale

    read = _Reader(input_format, encoding, output)
    with _bench(output, task, algorithm, full, seeds, workers, scheduler) as bench:
        report = study_scale(
            read(*files), bench, test=read(test) if test else None, sizes=_sizes(sizes)
        )
    _publish_with_notes(report, output, json)


@app.command()
def quality(
    first: Annotated[str, Argument(metavar="FIRST", help="A corpus after one pass.")],
    second: Annotated[
        str | None,
        Argument(
            metavar="[SECOND]",
            help="All or part of it after two. Without it, errors are simulated.",
        ),
    ] = None,
    rates: Annotated[
        list[float] | None,
        Option("--rate", metavar="PERCENT", help="Simulate this many errors; 3 and 10 by default."),
    ] = None,
    test: Test = None,
    output: Folder = "quality-study",
    sizes: Sizes = None,
    task: Studied = None,
    algorithm: Algorithm = None,
    full: Full = False,
    seeds: Seeds = 3,
    workers: Workers = 1,
    scheduler: Scheduler = None,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Compare one proofreading pass with two, and with twice the data."""
    from jufa.study import study_quality

    read = _Reader(input_format, encoding, output)
    with _bench(output, task, algorithm, full, seeds, workers, scheduler) as bench:
        report = study_quality(
            read(first),
            read(second) if second else None,
            bench,
            test=read(test) if test else None,
            sizes=_sizes(sizes),
            rates=rates or (),
        )
    _publish_with_notes(report, output, json)


@app.command()
def domains(
    general: Annotated[str, Option(metavar="FILE", help="The general corpus.")],
    domain: Annotated[
        list[str], Option(metavar="FILE", help="A domain's corpus; repeat it for other domains.")
    ],
    test: Test = None,
    output: Folder = "domain-study",
    sizes: Sizes = None,
    general_sizes: Annotated[
        list[str] | None,
        Option("--general-size", metavar="N", help="As --size, for the general corpus."),
    ] = None,
    task: Studied = None,
    algorithm: Algorithm = None,
    full: Full = False,
    seeds: Seeds = 3,
    workers: Workers = 1,
    scheduler: Scheduler = None,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Compare general data alone, domain data alone and their mixtures, at several sizes."""
    from jufa.study import study_domains

    read = _Reader(input_format, encoding, output)
    with _bench(output, task, algorithm, full, seeds, workers, scheduler) as bench:
        report = study_domains(
            read(general),
            {path: read(path) for path in domain},
            bench,
            test=read(test) if test else None,
            general_sizes=_sizes(general_sizes),
            sizes=_sizes(sizes),
        )
    _publish_with_notes(report, output, json)


@contextmanager
def _bench(
    folder: str,
    task: Task | None,
    algorithm: str | None,
    full: bool,
    seeds: int,
    workers: int,
    scheduler: str | None,
) -> Iterator["Bench"]:
    from jufa.study import Bench

    with workers_or_cluster(workers, scheduler) as pool, progress_bars() as progress:
        yield Bench(
            folder,
            task=task and task.value,
            algorithm=algorithm,
            full=full,
            seeds=seeds,
            workers=pool,
            progress=progress,
        )


class _Reader(NamedTuple):
    """Reads corpora, none of which may be a file that the study will write in its folder."""

    format: str | None
    encoding: str | None
    folder: str

    def __call__(self, *paths: str) -> list[Sentence]:
        from jufa.pipeline.corpora import read_corpus

        for name in "results.csv", "results.json", "report.html":
            refuse_overwriting(paths, Path(self.folder, name))
        return [s for path in paths for s in read_corpus(path, self.format, self.encoding)]


def _sizes(typed: list[str] | None) -> list["Size"]:
    sizes: list[Size] = []
    for size in typed or ():
        if not re.fullmatch(r"all|\d{1,9}|\d{1,3}(,\d{3}){1,2}", size):
            raise UsageError(
                f"a size is a number or 'all', not {size!r}; repeat the option for more"
            )
        sizes.append("all" if size == "all" else int(size.replace(",", "")))
    return sizes


def _publish_with_notes(report: "Report", folder: str, json: bool) -> None:
    if not json:
        print(*report.notes, sep="\n", end="\n\n", flush=True)
    publish(report, folder, json)
