"""`jufa distill`"""

from typing import Annotated, Any

from typer import Option
from typer.core import TyperCommand

from jufa.cli.options import Encoding, InputFormat, Json, Seed, UserWords
from jufa.cli.train import Task, run_job
from jufa.files import refuse_overwriting
from jufa.formats.word_lists import read_word_list


class ManyFiles(TyperCommand):
    """Lets --raw and --gold take several files each, as a shell's wildcard gives them."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        flag = None
        for argument in args:
            if argument.startswith("-") and argument != "-":
                flag = argument if argument in ("--raw", "--gold") else None
            elif flag and spread[-1] != flag:
                spread.append(flag)
            spread.append(argument)
        return super().parse_args(ctx, spread)


def distill(
    teacher: Annotated[str, Option(metavar="MODEL", help="The model that labels, or 'default'.")],
    raw: Annotated[list[str], Option(metavar="FILE...", help="Plain text to label.")],
    output: Annotated[str, Option("--output", "-o", metavar="MODEL", help="The model to write.")],
    gold: Annotated[
        list[str] | None, Option(metavar="FILE...", help="Annotated corpora to learn from too.")
    ] = None,
    dev: Annotated[str | None, Option(help="Held-out data, to stop early and report on.")] = None,
    base: Annotated[
        str | None, Option("--from", metavar="MODEL", help="Continue this model, or 'default'.")
    ] = None,
    task: Annotated[Task, Option(help="What the student learns.")] = Task.pipeline,
    min_confidence: Annotated[
        float, Option(min=0, max=1, help="Drop sentences that the teacher is less sure of.")
    ] = 0,
    gold_weight: Annotated[int, Option(min=1, max=100, help="Times a gold sentence counts.")] = 2,
    cache: Annotated[
        str | None, Option(metavar="FILE", help="Where labels are kept; MODEL.labels by default.")
    ] = None,
    user_words: UserWords = None,
    lexicon: Annotated[list[str] | None, Option(help="A word list to draw features from.")] = None,
    epochs: Annotated[int | None, Option(help="The most passes over the data.")] = None,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    seed: Seed = 0,
    threads: Annotated[int, Option(min=1, max=256, help="Never changes the model.")] = 1,
    json: Json = False,
) -> None:
    """Label raw text with a teacher, then train a fast model on that and any gold."""
    from jufa.distill import Distillation

    refuse_overwriting(user_words or (), output)
    job = Distillation(
        task.value,
        gold or (),
        teacher=teacher,
        raw=raw,
        cache=cache or f"{output}.labels",
        user_words=[entry for path in user_words or () for entry in read_word_list(path)],
        min_confidence=min_confidence,
        gold_weight=gold_weight,
        dev=dev,
        base=base,
        lexicons=lexicon or (),
        format=input_format,
        encoding=encoding,
        seed=seed,
        options={} if epochs is None else {"epochs": epochs},
    )
    run_job(job, output, threads, json)
