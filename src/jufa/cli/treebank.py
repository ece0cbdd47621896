"""`jufa treebank`: the commands that report on a treebank."""

from itertools import islice
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from jufa.cli import select, treebank_writing
from jufa.cli.display import JsonList, note, print_json, print_lines, print_rows, print_table
from jufa.cli.options import Encoding, InputFormat, Inputs, Json
from jufa.formats.terminal import printable

if TYPE_CHECKING:
    from jufa.treebank import Fault, Match, Validation

app = Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Measure, check, search, divide and convert treebanks.",
)
Values = list[str] | None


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
    from jufa.treebank.sources import read_nonempty

    found = treebank.stats(
        treebank.read_treebank(files or "-", input_format, encoding, treebank_writing.report),
        {path: read_nonempty(path, encoding) for path in references or ()},
        on_broken=treebank_writing.report_broken,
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
        counts = [(printable(k), n, 100 * n / found.words) for k, n in report[column].items()]
        print_table([column, "words", "%"], counts)


@app.command()
def validate(
    files: Inputs = None,
    scheme: Annotated[
        str,
        Option(metavar="NAME", help="ud, pmt, a TOML file or none; by default ud for UPOS tags."),
    ] = "auto",
    phrases: Annotated[
        int, Option(min=0, max=10_000, help="How many inconsistent phrases to list.")
    ] = 20,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """List every fault with its line, then phrases annotated in different ways. Faults exit 1."""
    from jufa import treebank

    listed = JsonList("faults")

    def show(fault: "Fault") -> None:
        if json:
            listed.add(fault.to_dict())
        else:
            print_lines([f"{fault} [{fault.kind}]"])

    found = treebank.validate(
        files or "-",
        None if scheme == "none" else scheme,
        phrases=phrases,
        on_fault=show,
        format=input_format,
        encoding=encoding,
    )
    if json:
        summary = {"valid": found.valid, "schemes": found.schemes}
        summary |= {"sentences": found.sentences, "faulty_sentences": found.faulty_sentences}
        varied = [variation.to_dict() for variation in found.variations]
        listed.finish(summary | {"counts": found.counts, "variations": varied})
    else:
        _summarise(found)
    raise Exit(0 if found.valid else 1)


def _summarise(found: "Validation") -> None:
    for text, analyses in found.variations:
        print_lines(["", f"{text} is annotated in different ways:"])
        print_lines(f"{each.count:6} × {each}  ({each.place})" for each in analyses)
    names = sorted(set(filter(None, found.schemes.values())))
    labels = [f"labels checked against {name}" for name in names]
    labels += ["give --scheme to check labels"] if None in found.schemes.values() else []
    sentences = f"{found.faulty_sentences} of {found.sentences} sentences"
    note("; ".join([f"faults: {found.counts.total()}, in {sentences}", *labels]))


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

    sides = (treebank.read_treebank(path, input_format, encoding) for path in (first, second))
    found = treebank.agree(*sides, shared_only=shared)
    for path, count in zip((first, second), found.left_out, strict=True):
        if count:
            note(f"left out {count} sentences that only {path} has")
    if json:
        print_json(found.to_dict())
        return
    print_lines(
        f"{a.place}: {kind} of {text}: {a.value or '_'} | {b.value or '_'} ({b.place})"
        for kind, text, a, b in found.disagreements
    )
    shown = {"% of all words": found.scores, "% of shared words": found.on_shared_words}
    print_rows("agreement", shown | {"kappa": found.kappa})


@app.command()
def query(
    files: Inputs = None,
    form: Annotated[Values, Option(metavar="WORD", help="The word, in either script.")] = None,
    tag: Annotated[Values, Option("--tag", metavar="TAG", help="Its UPOS or XPOS.")] = None,
    relation: Annotated[Values, Option(metavar="LABEL", help="Its relation.")] = None,
    head_form: Annotated[Values, Option(metavar="WORD", help="Its head.")] = None,
    head_tag: Annotated[Values, Option(metavar="TAG", help="Its head's tag.")] = None,
    head_relation: Annotated[Values, Option(metavar="LABEL", help="Its head's relation.")] = None,
    regex: Annotated[bool, Option("--regex", help="Values are regular expressions.")] = False,
    context: Annotated[int, Option(min=0, help="Words to show on each side.")] = 5,
    limit: Annotated[int | None, Option(min=1, max=10**9, help="Stop after this many.")] = None,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Show the words that meet every condition. Repeat an option to allow several values."""
    from jufa import treebank

    matches = treebank.query(
        treebank.read_treebank(files or "-", input_format, encoding, treebank_writing.report),
        form=form,
        tag=tag,
        relation=relation,
        head_form=head_form,
        head_tag=head_tag,
        head_relation=head_relation,
        regex=regex,
    )
    listed, count = JsonList("matches"), 0
    for match in islice(matches, limit):
        count += 1
        if json:
            listed.add(match.to_dict(context))
        else:
            print_lines([_in_context(match, context)])
    if json:
        listed.finish({"count": count})
    else:
        note(f"matches: {count}")


def _in_context(match: "Match", words: int) -> str:
    token, head, place = match
    before, after = match.context(words)
    cells = " ".join(filter(None, [token.upos or token.xpos, token.deprel]))
    cells += f" of {head.text}" if head else ""
    return f"{place}: {' '.join([*before, f'[{token.text}]', *after])}  {cells}".rstrip()


for command in treebank_writing.split, treebank_writing.merge, treebank_writing.convert:
    app.command()(command)
app.command()(select.select)
