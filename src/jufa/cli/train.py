"""`jufa train`"""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

from jufa.cli.display import note, print_json, print_rows, progress_bars
from jufa.cli.options import Encoding, InputFormat, Json, Seed
from jufa.errors import UsageError

if TYPE_CHECKING:
    from jufa.pipeline.job import Job


class Task(StrEnum):
    segmenter = "segmenter"
    tagger = "tagger"
    parser = "parser"
    pipeline = "pipeline"


def _flag(help: str, *names: str, **more: Any) -> Any:
    return Option(*names, help=help, show_default=False, **more)


def train(
    context: Context,
    task: Annotated[Task, Argument(metavar="segmenter|tagger|parser|pipeline")],
    output: Annotated[str, Option("--output", "-o", metavar="MODEL", help="The model to write.")],
    files: Annotated[
        list[str] | None, Argument(metavar="[FILE...]", help="Annotated corpora.")
    ] = None,
    dev: Annotated[str | None, _flag("Held-out data, to stop early and report on.")] = None,
    algorithm: Annotated[str | None, _flag("The algorithm's name.", metavar="NAME")] = None,
    base: Annotated[
        str | None, _flag("Continue this model, or 'default'.", "--from", metavar="MODEL")
    ] = None,
    general_dev: Annotated[
        str | None, _flag("With --from: data from outside the domain, to report the loss on.")
    ] = None,
    estimate: Annotated[
        bool, Option(help="With --from and no --dev: measure the gain by a second, trial run.")
    ] = True,
    partial: Annotated[
        list[str] | None, _flag("Segmenter: raw text with some [[words]] marked.", metavar="FILE")
    ] = None,
    words: Annotated[
        list[str] | None, _flag("Segmenter: a list of words to learn.", metavar="FILE")
    ] = None,
    raw: Annotated[
        list[str] | None,
        _flag("Segmenter: raw text, to learn --words in or to discover words in.", metavar="FILE"),
    ] = None,
    lexicon: Annotated[list[str] | None, _flag("A word list to draw features from.")] = None,
    templates: Annotated[str | None, _flag("A CRF++ template file, or a named set.")] = None,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    seed: Seed = 0,
    threads: Annotated[int, Option(min=1, max=256, help="Never changes a linear model.")] = 1,
    json: Json = False,
    # From here on, each goes to the algorithms that take an option of that name.
    epochs: Annotated[int | None, _flag("The most passes or iterations.")] = None,
    optimiser: Annotated[str | None, _flag("CRF: online or lbfgs.")] = None,
    penalty: Annotated[str | None, _flag("CRF: none, l2 or l1.")] = None,
    cost: Annotated[float | None, _flag("CRF: higher weakens the penalty.", "--cost", "-c")] = None,
    min_count: Annotated[
        int | None, _flag("CRF: drop features seen less often.", "--min-count", "-f")
    ] = None,
    prune: Annotated[float | None, _flag("CRF: drop features with smaller weights.")] = None,
    tags: Annotated[int | None, _flag("Segmenter: 4 or 6 character tags.")] = None,
    gold_tags: Annotated[
        bool | None,
        _flag("Parser: learn from the corpus's tags, not predicted ones.", "--gold-tags"),
    ] = None,
    beam: Annotated[int | None, _flag("Parser: hypotheses kept.")] = None,
    runs: Annotated[int | None, _flag("Beam parser: training runs to average.")] = None,
    classifier: Annotated[str | None, _flag("Greedy parser: maxent, svm, tree or memory.")] = None,
    variant: Annotated[str | None, _flag("Greedy parser: plain, root-first or two-phase.")] = None,
    skip_broken: Annotated[
        bool | None, _flag("Parser: skip and count the broken trees.", "--skip-broken")
    ] = None,
    features: Annotated[int | None, _flag("Parser: the most features stored.")] = None,
    rules: Annotated[
        str | None,
        _flag("Constraint parser: a file of rules, or 'ud-chinese'; induced if not given."),
    ] = None,
    encoder: Annotated[
        str | None, _flag("Transformer: a Hugging Face name, or a folder.", metavar="NAME")
    ] = None,
    layers: Annotated[int | None, _flag("Transformer: keep only the lowest layers.")] = None,
    frozen_layers: Annotated[int | None, _flag("Transformer: low layers not to train.")] = None,
    batch_size: Annotated[int | None, _flag("Transformer: characters in a step.")] = None,
    learning_rate: Annotated[float | None, _flag("Transformer: the encoder's peak rate.")] = None,
    checkpoint: Annotated[
        str | None, _flag("Transformer: resume from here; MODEL.checkpoint by default.")
    ] = None,
) -> None:
    """Train a model on annotated files. A parser comes with the tagger that it needs."""
    from jufa.pipeline.job import Job

    if not (files or partial or words or raw):
        raise UsageError("give an annotated corpus to learn from")
    names = [parameter.name for parameter in context.command.params]
    values = {name: context.params[name] for name in names[names.index("epochs") :] if name}
    job = Job(
        task.value,
        files or (),
        dev=dev,
        general_dev=general_dev,
        algorithm=algorithm,
        base=base,
        lexicons=lexicon or (),
        partial=partial or (),
        word_lists=words or (),
        raw_text=raw or (),
        estimate=estimate,
        templates=templates,
        format=input_format,
        encoding=encoding,
        seed=seed,
        options={name: value for name, value in values.items() if value is not None},
    )
    if not run_job(job, output, threads, json) and base and estimate and files and not json:
        note("there is too little annotation to measure the gain; give some to --dev")


def run_job(job: "Job", output: str, threads: int, json: bool) -> dict[str, Any]:
    """Train with progress bars, then print the scores and return them."""
    with progress_bars() as progress:
        card = job.run(output, threads, progress).card
    if "warning" in card:
        note(card["warning"])
    scores: dict[str, Any] = card["scores"]
    if json:
        print_json(scores)
    elif scores:
        print_rows("", scores)
    return scores
