"""One run: taking the folder, handing out the parts, and summing up."""

import os
from collections.abc import Iterable
from pathlib import Path

import jufa
from jufa.annotate.analysis import Analysis
from jufa.annotate.folder import Folder, Summary
from jufa.annotate.parts import PartWriter
from jufa.annotate.plan import Plan, is_stream
from jufa.component import Progress, no_progress
from jufa.errors import UsageError
from jufa.files import FilePath
from jufa.formats.records import find_files
from jufa.parallel import Remote
from jufa.parallel.processes import process_map

PART_BYTES = {"words": 4_000_000, "tags": 4_000_000, "trees": 500_000}
"""The input that keeps a worker busy for a few seconds at most."""


def annotate(
    inputs: Iterable[FilePath],
    output: FilePath,
    analysis: Analysis,
    *,
    field: str = "text",
    format: str | None = None,
    encoding: str | None = None,
    gzip: bool = False,
    part_bytes: int | None = None,
    workers: int | Remote = 1,
    progress: Progress = no_progress,
) -> Summary:
    """Write every record, with its analysis, to the folder `output`. Call again to resume."""
    inputs = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
    folder = Folder(Path(output).resolve())
    for path in inputs:
        real = Path(path).resolve()
        if folder.path.is_relative_to(real) or real.is_relative_to(folder.path):
            raise UsageError(f"the input {path} and the output overlap; write to another folder")
    files = find_files(inputs)
    part_bytes = part_bytes or PART_BYTES[analysis.level]
    # From another working folder, the same name is another file. The encoding and the format
    # can change, since each part's checksum is of what was read.
    places = [[file, None if is_stream(file) else os.path.realpath(file)] for file in files]
    reading = {"inputs": places, "field": field}
    writing = {"gzip": gzip, "part size": part_bytes, "version": jufa.__version__}
    folder.begin(reading | analysis.settings() | writing)

    plan = Plan(folder, files, format, encoding, part_bytes)
    tasks = plan.tasks()
    write = PartWriter(analysis, folder, field, gzip)
    total = sum(plan.sizes) // 10**6 or 1
    progress("MB read", 0, total)
    for done in (
        process_map(write, tasks, workers)
        if isinstance(workers, int)
        else workers.map(write, tasks)
    ):
        progress("MB read", done // 10**6, total)
    progress("MB read", total, total)
    return folder.finish(plan.receipts(), plan.resumed)
