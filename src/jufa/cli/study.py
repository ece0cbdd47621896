"""`jufa study`"""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from jufa.cli.display import note, print_json, print_table, progress_bars
from jufa.cli.options import Encoding, InputFormat, Json, Seed, SkipBroken

if TYPE_CHECKING:
    from jufa.study import Report

app = Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Run a grid of experiments. Repeat a command to resume it.",
)
Folder = Annotated[
    str, Option("--output", "-o", metavar="FOLDER", help="For the runs, tables and report.")
]
Workers = Annotated[int, Option("--workers", "-j", min=1, max=256, help="Runs at a time.")]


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
    seed: Seed = 0,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Compare the named CRF template sets for segmentation, with and without B."""
    from jufa.pipeline.job import read_corpus
    from jufa.segmenters.template_sets import NAMED_SETS
    from jufa.study.templates import EXACT, QUICK, study_templates

    changes = {} if cost is None else {"cost": cost}
    settings = (QUICK if quick else EXACT).updated(min_count=min_count, seed=seed, **changes)
    with progress_bars() as progress:
        report = study_templates(
            [sentence for path in files for sentence in read_corpus(path, input_format, encoding)],
            None if test is None else read_corpus(test, input_format, encoding),
            output,
            sets=sets or list(NAMED_SETS),
            tags=tags,
            settings=settings,
            workers=workers,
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
    seed: Seed = 0,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Train and score every kind of parser on one treebank, and plot accuracy against speed."""
    from jufa.pipeline.job import read_corpus
    from jufa.study.parsers import study_parsers

    with progress_bars() as progress:
        report = study_parsers(
            [sentence for path in files for sentence in read_corpus(path, input_format, encoding)],
            None if test is None else read_corpus(test, input_format, encoding),
            output,
            parsers=names or (),
            size=size,
            skip_broken=skip_broken,
            seed=seed,
            workers=workers,
            progress=progress,
        )
    publish(report, output, json)
    for omission in report.notes[2:]:
        note(omission)
