"""Score `jufa.jieba` beside jieba: word F1 on five test sets, and tags on People's Daily.

python benchmarks/jieba_accuracy.py CORPORA [--dev] [--only words|tags] [-m MODEL]
"""

import logging
from collections import Counter
from itertools import accumulate, pairwise
from pathlib import Path
from statistics import mean
from typing import Annotated

import jieba
import jieba.posseg
import typer

import jufa
import jufa.jieba.posseg
import jufa.models.model
from jufa.cli.display import print_table
from jufa.formats import read_sentences

TESTS = [
    "bakeoff2005/pku_test_gold.utf8",
    "bakeoff2005/msr_test_gold.utf8",
    *(f"domains/{domain}/test.txt" for domain in ("dermatology", "patent", "novel")),
]
DEV = ["pd1998/dev.txt", "bakeoff2005/msr_training_tenth.txt"]
TAGS = ["n", "nr", "ns", "nt", "v", "vn"]
# jieba's tags that People's Daily spells otherwise.
SPELLINGS = {"x": "w", "eng": "nx", "nrt": "nr", "nrfg": "nr"}
SPELLINGS |= dict.fromkeys(("ud", "ug", "uj", "ul", "uv", "uz"), "u")


def spans(words):
    return list(pairwise([0, *accumulate(map(len, words))]))


def word_f1(cut, sentences):
    right = total = 0
    for gold in sentences:
        found = cut("".join(gold))
        right += len(set(spans(gold)).intersection(spans(found)))
        total += len(gold) + len(found)
    return 200 * right / total


def words(corpora, names):
    rows = []
    for name in names:
        sentences = [sentence.words for sentence in read_sentences(corpora / name)]
        fine, ours, theirs = (
            word_f1(cut, sentences) for cut in (jufa.cut, jufa.jieba.lcut, jieba.lcut)
        )
        rows.append([name, fine, ours, theirs, ours - theirs])
    rows.append(["mean", *map(mean, list(zip(*rows, strict=True))[1:])])
    print_table(["word F1", "jufa.cut", "jufa.jieba", "jieba", "gain"], rows)


def tagged(posseg, text):
    pairs = posseg.lcut(text)
    flags = [SPELLINGS.get(pair.flag, pair.flag) for pair in pairs]
    return dict(zip(spans([pair.word for pair in pairs]), flags, strict=True))


def tags(path):
    """On the words that the gold file and both tools cut alike."""
    uses = Counter()
    for sentence in read_sentences(path):
        text = "".join(sentence.words)
        ours, theirs = tagged(jufa.jieba.posseg, text), tagged(jieba.posseg, text)
        for span, gold in zip(spans(sentence.words), sentence.xpos, strict=True):
            if span in ours and span in theirs:
                uses[gold.lower(), ours[span], theirs[span]] += 1

    def right(tool, tag, side):
        """Of the words that `side` gives this tag, the percentage that the tool has right."""
        among = Counter({use: n for use, n in uses.items() if tag in (use[side], "all")})
        return 100 * sum(n for use, n in among.items() if use[tool] == use[0]) / among.total()

    rows = [
        [
            tag,
            sum(n for use, n in uses.items() if tag in (use[0], "all")),
            *(right(tool, tag, 0) for tool in (1, 2)),
            *(right(tool, tag, tool) for tool in (1, 2)),
        ]
        for tag in ["all", *TAGS]
    ]
    print_table(["tag", "words", "recall", "jieba's", "precision", "jieba's"], rows)


def main(
    corpora: Path,
    dev: Annotated[bool, typer.Option("--dev", help="Score the tuning sets instead.")] = False,
    only: Annotated[str | None, typer.Option(help="words or tags")] = None,
    model: Annotated[Path | None, typer.Option("-m", help="In place of the default.")] = None,
):
    jieba.setLogLevel(logging.ERROR)
    jufa.models.model.DEFAULT_PATH = model or jufa.models.model.DEFAULT_PATH
    if only != "tags":
        words(corpora, DEV if dev else TESTS)
    if only != "words":
        tags(corpora / ("pd1998/dev.txt" if dev else "pd1998/test.txt"))


if __name__ == "__main__":
    typer.run(main)
