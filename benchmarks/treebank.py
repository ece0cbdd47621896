"""Time the CoNLL-U reader beside the `conllu` package, and measure memory on a large file.

python benchmarks/treebank.py CORPORA [--only read|stream] [--megabytes 1000]
"""

import random
import tempfile
from collections import deque
from functools import partial
from itertools import count, cycle
from pathlib import Path
from typing import Annotated

import conllu
import typer
from timing import JUFA, least_seconds, whole_process

from jufa.cli.display import print_table
from jufa.formats import read_sentences

FILES = ["gsd/train", "gsdsimp/train", "hk/test", "beginner/test", "english-ewt/test"]
ROUNDS = 5


def read(corpora: Path) -> None:
    def theirs(path):
        with path.open(encoding="utf-8") as file:
            deque(conllu.parse_incr(file), 0)

    def ours(path):
        deque(read_sentences(path), 0)

    rows = []
    for name in FILES:
        path = corpora / f"ud/{name}.conllu"
        jufa, peer = least_seconds([partial(ours, path), partial(theirs, path)], ROUNDS)
        rows.append([name, path.stat().st_size / 1e6 / jufa, peer / jufa])
    print_table(["file", "jufa MB/s", "times conllu"], rows)


def write_varied(corpora: Path, path: Path, megabytes: int) -> None:
    """GSD's trees over and over with half their words made up, so that few phrases come twice."""
    choose = random.Random(0)
    trees = list(read_sentences(corpora / "ud/gsdsimp/train.conllu"))
    characters = list(map(chr, range(0x4E00, 0x9FA6)))
    with path.open("wb") as file:
        for number, tree in zip(count(), cycle(trees)):
            if file.tell() >= megabytes * 1e6:
                return
            lines = [f"# sent_id = {number}"]
            for index, word, upos, xpos, head, deprel in zip(
                count(1), tree.words, tree.upos, tree.xpos, tree.heads, tree.deprels
            ):
                form = word if choose.random() < 0.5 else "".join(choose.choices(characters, k=2))
                lines.append(f"{index}\t{form}\t_\t{upos}\t{xpos}\t_\t{head}\t{deprel}\t_\t_")
            file.write("\n".join([*lines, "\n"]).encode())


def stream(corpora: Path, megabytes: int) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        write_varied(corpora, path := Path(folder, "large.conllu"), megabytes)
        for command in ["stats", "-r", corpora / "ud/gsdsimp/train.conllu"], ["validate"]:
            usage = whole_process(*JUFA, "treebank", *command, path, statuses=(0, 1))
            rows.append([command[0], usage.seconds, round(usage.megabytes)])
    print_table([f"{megabytes} MB", "CPU s", "peak MB"], rows)


def main(
    corpora: Path,
    only: Annotated[str | None, typer.Option(help="read or stream")] = None,
    megabytes: int = 1000,
) -> None:
    if only != "read":  # First, since a child's peak starts from its parent's.
        stream(corpora, megabytes)
    if only != "stream":
        read(corpora)


if __name__ == "__main__":
    typer.run(main)
