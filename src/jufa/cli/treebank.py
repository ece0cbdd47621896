"""`jufa treebank`"""

from collections.abc import Iterator
from typing import Annotated

from typer import Argument, Option, Typer

from jufa.cli.display import note, print_json, print_rows, print_table
from jufa.cli.options import Encoding, InputFormat, Inputs, Json
from jufa.formats import read_sentences
from jufa.text import Sentence

app = Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Measure, check, search, divide and convert treebanks.",
)


def _read(files: list[str] | None, format: str | None, encoding: str | None) -> Iterator[Sentence]:
    return (s for path in files or ["-"] for s in read_sentences(path, format, encoding))


@app.command()
def stats(
    files: Inputs = None,
    references: Annotated[
        list[str] | None,
        Option("--reference", "-r", metavar="FILE", help="A corpus to count unseen words against."),
    ] = None,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Count sentences, words, arcs and labels, and the words that other corpora lack."""
    from jufa import treebank

    found = treebank.stats(
        _read(files, input_format, encoding),
        {path: read_sentences(path, None, encoding) for path in references or ()},
        on_broken=lambda sentence: note(str(treebank.sentence_faults(sentence)[0])),
    )
    report = found.to_dict()
    if json:
        print_json(report)
        return
    rows = [(k.replace("_", " "), v) for k, v in report.items() if isinstance(v, int | float)]
    rows += [(f"% unseen in {name}", rate) for name, rate in found.unseen_rate.items()]
    print_table(["measure", ""], rows)
    for column in filter(report.get, ("upos", "xpos", "relations")):
        print()
        counts = report[column].items()
        print_table([column, "words", "%"], ((k, n, 100 * n / found.words) for k, n in counts))


@app.command()
def agree(
    first: Annotated[str, Argument(metavar="FIRST", help="One annotation.")],
    second: Annotated[str, Argument(metavar="SECOND", help="Another, of the same text.")],
    shared: Annotated[
        bool, Option("--shared", help="Compare only the sentences that both files have.")
    ] = False,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Measure how far two annotations agree, and list where they do not."""
    from jufa import treebank

    sides = (read_sentences(path, input_format, encoding) for path in (first, second))
    found = treebank.agree(*sides, shared_only=shared)
    for path, count in zip((first, second), found.left_out, strict=True):
        if count:
            note(f"left out {count} sentences that only {path} has")
    if json:
        print_json(found.to_dict())
        return
    for kind, text, ours, theirs in found.disagreements:
        print(f"{ours.place}: {kind} of {text}: {ours.value} | {theirs.value} ({theirs.place})")
    shown = {"% of all words": found.scores, "% of shared words": found.on_shared_words}
    print_rows("agreement", shown | {"kappa": found.kappa})
