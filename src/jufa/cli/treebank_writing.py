"""`jufa treebank split`, `merge` and `convert`"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any
from unicodedata import normalize

from typer import Exit, Option

from jufa.cli.display import note, print_json, print_rows, progress_bars
from jufa.cli.options import Encoding, InputFormat, Inputs, Json, Output, Seed
from jufa.errors import DataError, UsageError
from jufa.files import atomic_write, check_readable, check_writable, make_folder, refuse_overwriting
from jufa.formats import FORMATS, write_sentences
from jufa.text import Sentence
from jufa.text.tree import tree_fault

if TYPE_CHECKING:
    from jufa.treebank import Conversion

SUFFIXES = {"conllu": "conllu", "conllx": "conll", "jsonl": "jsonl"}
PART_NAMES = {2: ("train", "test"), 3: ("train", "dev", "test")}
_SHARE = re.compile(r"(?:(\w[\w-]*)=)?([0-9]*\.?[0-9]+)%?")
SameFormat = Annotated[
    str | None, Option(metavar="FORMAT", help="What to write; the input's format by default.")
]


class Conjunct(StrEnum):
    first = "first"
    last = "last"


def report(error: DataError) -> None:
    note(str(error))


def report_broken(sentence: Sentence) -> None:
    from jufa.treebank import sentence_faults

    note(str(sentence_faults(sentence)[0]))


def _reporting_broken(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    for sentence in sentences:
        if tree_fault(sentence) and sentence.has("heads"):
            report_broken(sentence)
        yield sentence


def _read_all(
    files: list[str] | None, format: str | None, encoding: str | None, to: str | None
) -> tuple[list[Sentence], str]:
    """The sentences, and the format to write them in: theirs, if they have one between them."""
    from jufa.treebank.conversion import check_format
    from jufa.treebank.sources import open_sources

    if to:
        check_format(to, FORMATS)
    sentences: list[Sentence] = []
    formats = set()
    for source in open_sources(files or "-", format, encoding):
        if found := list(_reporting_broken(source.sentences())):
            sentences += found
            formats.add(source.format if source.format in FORMATS else "conllu")
    return sentences, to or (formats.pop() if len(formats) == 1 else "conllu")


def split(
    output: Annotated[str, Option("--output", "-o", metavar="FOLDER", help="For the parts.")],
    files: Inputs = None,
    ratio: Annotated[
        str, Option(metavar="SHARES", help="train:dev:test, train:test, or named as a=3,b=1.")
    ] = "8:1:1",
    seed: Seed = 0,
    in_order: Annotated[
        bool, Option("--in-order", help="Cut the file into stretches, and do not shuffle.")
    ] = False,
    to: SameFormat = None,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Divide a corpus into train, dev and test files, with no sentence in two of them."""
    from jufa import treebank

    shares = _shares(ratio)
    sentences, format = _read_all(files, input_format, encoding, to)
    parts = treebank.split(sentences, shares, seed=seed, in_order=in_order)
    suffix = SUFFIXES.get(format, "txt")
    paths = {name: Path(output, f"{name}.{suffix}") for name in parts}
    for name in PART_NAMES[3]:
        if name not in parts and os.access(old := Path(output, f"{name}.{suffix}"), os.F_OK):
            raise UsageError(
                f"{old} would overlap the new parts; remove it, or name another folder"
            )
    for path in paths.values():
        refuse_overwriting(files or (), path)
    make_folder(output)
    with ExitStack() as stack:  # Parts of two different splits must never lie side by side.
        for name, part in parts.items():
            write_sentences(part, stack.enter_context(atomic_write(paths[name])), format)
    rows = {
        name: {"sentences": len(part), "words": sum(map(len, part)), "file": str(paths[name])}
        for name, part in parts.items()
    }
    if json:
        print_json(rows)
    else:
        print_rows("part", rows)


def _shares(ratio: str) -> dict[str, float]:
    pieces = re.split(r"[:,/\s]+", normalize("NFKC", ratio).strip())
    found = [match for piece in pieces if (match := _SHARE.fullmatch(piece))]
    names = [match[1] for match in found if match[1]] or PART_NAMES.get(len(found), ())
    if not len(pieces) == len(found) == len({name.lower() for name in names}):
        raise UsageError(f"cannot read the ratio {ratio!r}; write 8:1:1, 9:1 or a=3,b=1")
    return {name: float(match[2]) for name, match in zip(names, found, strict=True)}


def merge(
    files: Inputs = None,
    output: Output = None,
    exclude: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="Leave out the sentences of this corpus, such as a test set."),
    ] = None,
    keep_repeats: Annotated[
        bool, Option("--keep-repeats", help="Keep identical copies of a sentence.")
    ] = False,
    to: SameFormat = None,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Join corpora into one, without repeated sentences or repeated sent_ids."""
    from jufa import treebank
    from jufa.treebank.sources import read_nonempty

    refuse_overwriting([*(files or ()), *(exclude or ())], output)
    _require_output(json, output)
    sentences, format = _read_all(files, input_format, encoding, to)
    barred = (sentence for path in exclude or () for sentence in read_nonempty(path, encoding))
    merged = treebank.merge(sentences, exclude=barred, keep_repeats=keep_repeats)
    with atomic_write(output) as out:
        written = write_sentences(merged.sentences, out, format)
    for first, second in merged.conflicts:
        note(f"{second.place}: {first.place} has this text with another annotation; both are kept")
    counts = {"sentences": written, "repeats": merged.repeats, "excluded": merged.excluded}
    _finish(counts | {"conflicts": len(merged.conflicts)}, json)


def convert(
    files: Inputs = None,
    output: Output = None,
    to: Annotated[
        str,
        Option(
            metavar="FORMAT",
            help="conllu, conllx, jsonl, words, tagged, chars, or brackets from PMT dependencies.",
        ),
    ] = "conllu",
    coordination: Annotated[
        Conjunct | None, Option(help="The conjunct that is to head each coordination.")
    ] = None,
    learn: Annotated[
        tuple[str, str] | None,
        Option(metavar="SOURCE TARGET", help="Learn from the same sentences in two schemes."),
    ] = None,
    save: Annotated[str | None, Option(metavar="MODEL", help="Keep what --learn learns.")] = None,
    model: Annotated[
        str | None, Option("--model", "-m", metavar="MODEL", help="A conversion kept by --save.")
    ] = None,
    seed: Seed = 0,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Convert between formats and schemes. Trees that cannot be are named and left out."""
    from jufa import treebank
    from jufa.treebank.conversion import check_format

    check_format(to)
    if (learn and model) or (save and not learn):
        raise UsageError("give --learn SOURCE TARGET, with --save to keep it; or -m MODEL alone")
    inputs = [*(files or ()), *(learn or ()), model]
    refuse_overwriting(inputs, save)
    refuse_overwriting([*inputs, save], output)
    _require_output(json, output)
    conversion = treebank.Conversion.load(model) if model else None
    if learn:
        # Learning takes long, so a slip in a path is refused first.
        check_readable(files or ())
        check_writable([save, output])
        conversion = _learn(*learn, encoding, seed)
        if save:
            conversion.save(save)
        if save and not files and not output:
            return
    counts = {"converted": 0, "left_out": 0}

    def leave_out(error: DataError) -> None:
        counts["left_out"] += 1
        report(error)

    sentences = treebank.read_treebank(files or "-", input_format, encoding, leave_out)
    if not (conversion or coordination or to == "brackets"):
        sentences = _reporting_broken(sentences)
    by: Any = coordination.value if coordination else None
    texts = treebank.convert(
        sentences, to, conversion=conversion, coordination=by, on_error=leave_out
    )
    with atomic_write(output) as out:
        for text in texts:
            out.write(text)
            counts["converted"] += 1
        if counts["left_out"] and not counts["converted"]:
            raise DataError("no sentence could be converted; see the reasons above")
    _finish(counts, json)
    raise Exit(1 if counts["left_out"] else 0)


def _learn(source: str, target: str, encoding: str | None, seed: int) -> "Conversion":
    from jufa import treebank

    sides = (treebank.read_treebank(path, None, encoding, report) for path in (source, target))
    pairs = treebank.pair_sentences(next(sides), next(sides), report)
    with progress_bars() as progress:
        conversion = treebank.Conversion.learn(pairs, seed=seed, progress=progress)
    note(f"learnt from {len(pairs)} pairs of trees")
    return conversion


def _require_output(json: bool, output: str | None) -> None:
    if json and output in (None, "-"):
        raise UsageError("--json reports on stdout; give -o OUT for the sentences")


def _finish(counts: dict[str, int], json: bool) -> None:
    if json:
        print_json(counts)
    else:
        note("; ".join(f"{name.replace('_', ' ')}: {count}" for name, count in counts.items()))
