"""`jufa constraints`"""

from collections.abc import Iterator
from typing import Annotated, Any

from typer import Argument, Option, Typer

from jufa.cli.analyse import KEPT, Keep, ParseFormat, read_inputs, write_trees
from jufa.cli.display import print_json, print_rows
from jufa.cli.options import (
    Encoding,
    InputFormat,
    Inputs,
    Json,
    ModelPath,
    Output,
    SkipBroken,
    UserWords,
    load_pipeline,
)
from jufa.errors import DataError, Place
from jufa.files import atomic_write, refuse_overwriting
from jufa.models import Model
from jufa.text import Sentence
from jufa.text.sentence import TAGS

app = Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Parse by rules; induce and check them."
)
RulesPath = Annotated[
    str, Option("--rules", "-r", metavar="FILE", help="A file of rules, or 'ud-chinese'.")
]
Treebanks = Annotated[list[str], Argument(metavar="FILE...", help="Treebanks.")]


@app.command()
def parse(
    files: Inputs = None,
    rules: RulesPath = "ud-chinese",
    trees: Annotated[int, Option("--trees", "-n", min=1, help="The most trees a sentence.")] = 1,
    rank_by: Annotated[
        str | None,
        Option(metavar="MODEL", help="Order trees that the rules hold equal by this model."),
    ] = None,
    hard_only: Annotated[bool, Option("--hard-only", help="Ignore the weighted rules.")] = False,
    steps: Annotated[int, Option(min=1, help="Steps of search for each tree.")] = 50,
    model: ModelPath = None,
    output: Output = None,
    format: Annotated[ParseFormat, Option(help="What to write.")] = ParseFormat.conllu,
    input_format: Annotated[
        str | None, Option(metavar="NAME", help="text, or a corpus format.")
    ] = None,
    keep: Annotated[Keep, Option(help="How much of annotated input to keep.")] = Keep.tags,
    user_words: UserWords = None,
    encoding: Encoding = None,
) -> None:
    """Write each sentence's best trees, with the rules they break. MODEL gives words and tags."""
    from jufa.parsers.constraints import Rules, solve

    refuse_overwriting([rules, rank_by], output)
    grammar, nlp = Rules.load(rules, encoding), load_pipeline(model, user_words, output, files)
    grammar.require_tags(nlp.model.fills, "the model")
    ranker = None if rank_by is None else _parser(rank_by)

    def solved() -> Iterator[Sentence]:
        for item in read_inputs(files, input_format, encoding):
            for sentence in nlp.analyse(item, TAGS, keep=KEPT[keep]).sentences:
                options: Any = {"rank_by": ranker, "hard_only": hard_only, "steps": steps}
                yield from solve(grammar, sentence, trees, **options).noted()

    write_trees(solved(), format, output)


@app.command()
def induce(
    files: Treebanks,
    output: Output = None,
    skip_broken: SkipBroken = False,
    input_format: InputFormat = None,
    encoding: Encoding = None,
) -> None:
    """Write the rules that a treebank suggests."""
    from jufa.parsers import constraints

    refuse_overwriting(files, output)
    with atomic_write(output) as out:
        out.write(str(constraints.induce(_read(files, input_format, encoding, skip_broken))))


@app.command()
def check(
    files: Treebanks,
    rules: RulesPath = "ud-chinese",
    skip_broken: SkipBroken = False,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Count how often a treebank breaks each rule, and say where it first does."""
    from jufa.parsers.constraints import Rules, tally

    rows = tally(Rules.load(rules, encoding), _read(files, input_format, encoding, skip_broken))
    if json:
        print_json(rows)
    else:
        print_rows("rule", rows)


@app.command()
def show(model: ModelPath = None, output: Output = None) -> None:
    """Write out the rules for UD Chinese, or those of a constraint model, to read or edit."""
    from jufa.parsers.constraints import Rules
    from jufa.parsers.constraints.parser import ConstraintParser

    refuse_overwriting([model], output)
    if model is None:
        rules = Rules.load()
    elif isinstance(parser := _parser(model), ConstraintParser):
        rules = parser.rules
    else:
        raise DataError("holds no rules; give a model of --algorithm constraint", Place(model))
    with atomic_write(output) as out:
        out.write(str(rules))


def _parser(path: str) -> Any:
    if found := Model.load(path).filling("heads"):
        return found[0]
    raise DataError("holds no parser; give a model that has one", Place(path))


def _read(files: list[str], format: str | None, encoding: str | None, skip: bool) -> list[Sentence]:
    from jufa.parsers.trees import usable
    from jufa.pipeline.corpora import read_corpus

    return usable([s for path in files for s in read_corpus(path, format, encoding)], skip)
