"""Time language models beside KenLM, and measure pinyin conversion.

    python benchmarks/language_models.py CORPORA [--only estimate|score|pinyin] [--lmplz PROGRAM]

Times are CPU seconds, and the best round counts. The memory figures need Linux.
"""

import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median
from typing import Annotated

import kenlm
import typer
from pypinyin import lazy_pinyin
from timing import JUFA, least_seconds, seconds, whole_process

import jufa
from jufa import lm
from jufa.cli.display import print_table
from jufa.files import read_blocks, read_lines
from jufa.formats import read_sentences

PARTS = ["estimate", "score", "pinyin"]
# A process inherits its parent's peak, so each reports its own high-water mark instead.
MEMORY = """
import sys, kenlm, jufa.lm
def megabytes(key):
    return int(open("/proc/self/status").read().split(key)[1].split()[0]) * 1024 / 1e6
lines = open(sys.argv[2], encoding="utf-8").read().splitlines()
before = megabytes("VmRSS:")
{}
print(megabytes("VmHWM:") - before)
"""


def megabytes(code, *arguments):
    command = [sys.executable, "-c", MEMORY.format(code), *map(str, arguments)]
    return float(subprocess.run(command, capture_output=True, check=True).stdout)


def spaced(corpora, split, folder):
    sentences = read_sentences(corpora / f"pd1998/{split}.txt")
    (folder / split).write_text("".join(" ".join(s.words) + "\n" for s in sentences), "utf-8")
    return folder / split


def estimate(corpora, folder, lmplz, rounds):
    """Both read the same spaced words and write ARPA."""
    laws, arpa = folder / "laws", folder / "out.arpa"
    cut = "".join(map(jufa.load().cut_lines, read_blocks(corpora / "raw/laws.txt.gz")))
    laws.write_text(re.sub(r"\n\s*\n", "\n", cut), "utf-8")
    rows = []
    for text in spaced(corpora, "train", folder), laws:
        for order in 3, 5:
            theirs = [lmplz, "-o", order, "-S", "1G", "-T", folder]
            ours = [*JUFA, "lm", "train", "--order", order, "-o", "-"]

            def call(text=text, order=order):
                lm.train(read_lines(text), order).save(arpa)

            def command(words, text=text):
                return whole_process(*words, stdin=text, stdout=arpa).seconds

            turns = [[*(command(c) for c in (theirs, ours)), seconds(call)] for _ in range(rounds)]
            peer, whole, python = map(min, zip(*turns, strict=True))
            rows.append([text.name, order, peer, python, peer / python, whole, peer / whole])
    print_table(["text", "order", "lmplz", "from Python", "ratio", "command", "ratio"], rows)


def score(corpora, folder):
    test, rows, loading = spaced(corpora, "test", folder), [], []
    lines, text = list(read_lines(test)), spaced(corpora, "train", folder)
    for order in 3, 5:
        model = lm.train(read_lines(text), order)
        model.save(arpa := folder / "model.arpa")
        model.save(stored := folder / "model.jufa")
        model, peer, report = lm.load(stored), kenlm.Model(str(arpa)), model.perplexity(lines)
        loads = [partial(kenlm.Model, str(arpa)), partial(lm.load, arpa), partial(lm.load, stored)]
        loading.append([order, sum(model.sizes), *least_seconds(loads, 3)])
        calls = [lambda p=peer: list(map(p.score, lines)), lambda m=model: m.score_all(lines)]
        theirs, ours = (least / report.tokens for least in least_seconds(calls, 25))
        sizes = [
            megabytes("list(map(kenlm.Model(sys.argv[1]).score, lines))", arpa, test),
            megabytes("jufa.lm.load(sys.argv[1]).score_all(lines)", stored, test),
        ]
        rows.append([order, report.perplexity, theirs * 1e9, ours * 1e9, theirs / ours, *sizes])
    header = ["order", "perplexity", "kenlm ns", "jufa ns", "ratio", "kenlm MB", "jufa MB"]
    print_table(header, rows)
    print_table(["order", "n-grams", "kenlm, ARPA", "jufa, ARPA", "jufa, model file"], loading)


def pinyin(corpora, folder):
    """A clause is the text between punctuation marks."""
    texts = ("".join(s.words) for s in read_sentences(corpora / "pd1998/test.txt"))
    pieces = (piece for text in texts for piece in re.split(r"\W+", text))
    clauses = [(c, lazy_pinyin(c)) for c in pieces if re.fullmatch("[\u4e00-\u9fff]+", c)]
    twenty = [syllables[:20] for _, syllables in clauses if len(syllables) >= 20]
    lm.PinyinModel.train(read_lines(spaced(corpora, "train", folder))).save(folder / "pinyin")
    trained, rows = lm.PinyinModel.load(folder / "pinyin"), []
    for name, model, gap in [
        ("pd1998, spaced", trained, " "),
        ("pd1998, unspaced", trained, ""),
        ("shipped, spaced", lm.PinyinModel.load(), " "),
    ]:
        results = [(text, model.convert(gap.join(syllables))) for text, syllables in clauses]
        right = sum(sum(map(str.__eq__, *pair)) for pair in results)
        times = [seconds(partial(model.convert, gap.join(s))) for s in twenty]
        rows.append(
            [name, 100 * right / sum(len(text) for text, _ in clauses), median(times) * 1e3]
        )
    print(f"{len(clauses)} clauses, {sum(len(text) for text, _ in clauses)} characters")
    print_table(["model", "% of characters", "ms for 20 syllables"], rows)


def main(
    corpora: Path,
    only: Annotated[list[str] | None, typer.Option(help=", ".join(PARTS))] = None,
    lmplz: str = "lmplz",
    rounds: int = 3,
) -> None:
    with tempfile.TemporaryDirectory() as name:
        if "estimate" in (only or PARTS):
            estimate(corpora, Path(name), lmplz, rounds)
        for part in score, pinyin:
            if part.__name__ in (only or PARTS):
                part(corpora, Path(name))


if __name__ == "__main__":
    typer.run(main)
