"""Arguments that several commands share."""

from contextlib import AbstractContextManager, nullcontext
from typing import Annotated

from typer import Argument, Option

import jufa
from jufa.files import refuse_overwriting
from jufa.parallel import Remote

Inputs = Annotated[
    list[str] | None, Argument(metavar="[FILE...]", help="Input files; stdin by default.")
]
Output = Annotated[
    str | None, Option("--output", "-o", metavar="OUT", help="Write here instead of to stdout.")
]
ModelPath = Annotated[
    str | None, Option("--model", "-m", metavar="MODEL", help="A model file, or 'default'.")
]
UserWords = Annotated[
    list[str] | None,
    Option("--user-words", "-u", metavar="FILE", help="Words to keep whole, one a line."),
]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="The input's encoding; detected by default.")
]
InputFormat = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="conllu, conllx, words, tagged, chars, jsonl, brackets or sinica; else detected.",
    ),
]
TextOrCorpusFormat = Annotated[
    str | None,
    Option("--input-format", metavar="NAME", help="text, or a corpus format; detected by default."),
]
Workers = Annotated[int, Option("--workers", "-j", min=1, max=256, help="Threads to work on.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Work on this Dask cluster instead of here.")
]
RecordFormat = Annotated[
    str | None, Option(metavar="NAME", help="text, jsonl or parquet; detected by default.")
]
TextField = Annotated[str, Option(metavar="NAME", help="The field or column that holds the text.")]
Seed = Annotated[int, Option(min=0, help="The same seed gives the same result.")]
SkipBroken = Annotated[bool, Option("--skip-broken", help="Skip and count the broken trees.")]
Json = Annotated[bool, Option("--json", help="Report in JSON.")]


def workers_or_cluster(workers: int, scheduler: str | None) -> AbstractContextManager[int | Remote]:
    if scheduler is None:
        return nullcontext(workers)
    import logging

    from jufa.parallel.cluster import Cluster

    for name in ("distributed", "distributed.client"):  # They log tracebacks of what we report.
        logging.getLogger(name).setLevel(logging.CRITICAL)
    return Cluster(scheduler)


def load_pipeline(
    model: str | None,
    user_words: list[str] | None,
    output: str | None = None,
    files: list[str] | None = None,
) -> jufa.Pipeline:
    """`output` may replace neither the model, the user words nor the `files` to be read."""
    refuse_overwriting([model, *(user_words or ()), *(files or ())], output)
    nlp = jufa.load(model)
    for path in user_words or ():
        nlp.user_words.update(path)
    return nlp
