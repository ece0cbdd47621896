"""`jufa annotate`"""

import os
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from jufa.cli.display import note, print_json, progress_bars
from jufa.cli.options import (
    Encoding,
    Json,
    ModelPath,
    RecordFormat,
    Scheduler,
    TextField,
    UserWords,
    load_pipeline,
    workers_or_cluster,
)

MOST_DEFAULT_WORKERS = 16


class Level(StrEnum):
    words = "words"
    tags = "tags"
    trees = "trees"


def annotate(
    inputs: Annotated[
        list[str],
        Argument(metavar="INPUT...", help="Text, JSON Lines or Parquet: files, folders or -."),
    ],
    output: Annotated[
        str, Option("--output", "-o", metavar="FOLDER", help="For the parts and the rejects.")
    ],
    level: Annotated[Level, Option(help="How far to analyse.")] = Level.trees,
    coarse: Annotated[bool, Option("--coarse", help="Larger words, at --level words.")] = False,
    field: TextField = "text",
    offsets: Annotated[bool, Option("--offsets", help="Add each word's start and end.")] = False,
    prefix: Annotated[str, Option(help="Put this before the name of each new field.")] = "",
    gzip: Annotated[bool, Option("--gzip", help="Compress the JSON Lines written.")] = False,
    part_size: Annotated[
        float | None,
        Option(metavar="MB", min=0.001, max=1000, help="The input in a part: 4, or 0.5 for trees."),
    ] = None,
    workers: Annotated[
        int | None,
        Option("--workers", "-j", min=1, max=256, help="Processes; one a core by default."),
    ] = None,
    scheduler: Scheduler = None,
    model: ModelPath = None,
    user_words: UserWords = None,
    input_format: RecordFormat = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Add words, tags and trees to every record of a corpus. Repeat the command to resume."""
    from jufa.annotate import Analysis, annotate
    from jufa.annotate.folder import REJECTS

    analysis = Analysis(load_pipeline(model, user_words), level, offsets, prefix, coarse)
    workers = workers or min(os.cpu_count() or 1, MOST_DEFAULT_WORKERS)
    with workers_or_cluster(workers, scheduler) as pool, progress_bars() as progress:
        summary = annotate(
            inputs,
            output,
            analysis,
            field=field,
            format=input_format,
            encoding=encoding,
            gzip=gzip,
            part_bytes=round(part_size * 1e6) if part_size else None,
            workers=pool,
            progress=progress,
        )
    if json:
        print_json(asdict(summary))
    earlier = f" ({summary.resumed:,} done earlier)" if summary.resumed else ""
    note(
        f"{output}: records {summary.records:,}, words {summary.words:,}, "
        f"parts {summary.parts:,}{earlier}, rejected {summary.rejected:,}"
    )
    if summary.rejected:
        note(f"see {Path(output, REJECTS)}; the first is {summary.first_reject}")
        raise Exit(1)
