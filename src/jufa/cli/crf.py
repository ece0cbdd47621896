"""`jufa crf`"""

import os
from typing import Annotated, Any

from typer import Argument, Option, Typer

from jufa.cli.display import print_json, print_table, progress_bars
from jufa.cli.options import Encoding, Inputs, Json, Output, Seed
from jufa.errors import UsageError
from jufa.files import atomic_write, refuse_overwriting

app = Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
    help="Train and run a CRF on column files, as CRF++ does.",
)


@app.command()
def learn(
    files: Annotated[list[str], Argument(metavar="TEMPLATE TRAIN MODEL")],
    freq: Annotated[int, Option("--freq", "-f", min=0, help="Drop features seen less often.")] = 1,
    maxiter: Annotated[
        int | None, Option("--maxiter", "-m", min=1, help="The most iterations or passes.")
    ] = None,
    cost: Annotated[
        float | None, Option("--cost", "-c", help="Higher fits the data closer.  [default: 1]")
    ] = None,
    eta: Annotated[float, Option("--eta", "-e", help="Stop below this relative change.")] = 1e-4,
    algorithm: Annotated[
        str, Option("--algorithm", "-a", metavar="NAME", help="CRF-L2, CRF-L1, MIRA or ONLINE.")
    ] = "CRF-L2",
    threads: Annotated[
        int, Option("--thread", "-p", min=0, max=1024, help="0 for all. Never changes the model.")
    ] = 0,
    shrinking: Annotated[
        int,
        Option("--shrinking-size", "-H", min=1, help="MIRA: skip a sentence right this often."),
    ] = 20,
    text_model: Annotated[
        bool, Option("--textmodel", "-t", help="Also write MODEL.txt, in CRF++'s text form.")
    ] = False,
    convert: Annotated[
        bool, Option("--convert", "-C", help="Take TEXT_MODEL MODEL, and convert the first.")
    ] = False,
    seed: Seed = 0,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Train a model from a template file and labelled columns, like crf_learn."""
    from jufa import crfpp

    if len(files) != (2 if convert else 3):
        raise UsageError("give TEMPLATE TRAIN MODEL, or with -C give TEXT_MODEL MODEL")
    if convert:
        crfpp.convert(files[0], files[1], encoding)
        return
    optional: dict[str, Any] = {"epochs": maxiter, "cost": cost}
    with progress_bars() as progress:
        figures = crfpp.learn(
            *files,
            algorithm=algorithm,
            text_model=text_model,
            encoding=encoding,
            progress=progress,
            min_count=max(freq, 1),
            tolerance=eta,
            shrinking=shrinking,
            seed=seed,
            threads=threads or os.cpu_count() or 1,
            **{name: value for name, value in optional.items() if value is not None},
        )
    if json:
        print_json(figures)
    else:
        print_table(["training", ""], figures.items())


@app.command("test")
def label(
    model: Annotated[
        str,
        Option("--model", "-m", metavar="MODEL", help="From `learn`, or CRF++'s text model."),
    ],
    files: Inputs = None,
    nbest: Annotated[
        int, Option("--nbest", "-n", min=0, max=10**6, help="Give this many best results.")
    ] = 0,
    verbose: Annotated[
        int, Option("--verbose", "-v", min=0, help="1 adds probabilities, 2 those of every label.")
    ] = 0,
    cost_factor: Annotated[
        float, Option("--cost-factor", "-c", help="Multiply the scores, sharpening probabilities.")
    ] = 1.0,
    output: Output = None,
    encoding: Encoding = None,
) -> None:
    """Add a label to each row of column files, like crf_test."""
    from jufa import crfpp
    from jufa.formats import read_columns

    refuse_overwriting([model, *(files or ())], output)
    crf = crfpp.load_crf(model, encoding)
    sentences = (rows for path in files or ["-"] for rows in read_columns(path, encoding))
    with atomic_write(output) as out:
        for result in crfpp.label_rows(crf, sentences, nbest, verbose, cost_factor):
            out.write(result)
            if not files:  # Programs keep crf_test open and wait for each answer.
                out.flush()
