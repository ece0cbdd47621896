"""Time `jufa.jieba` beside rjieba and jieba, and `cut` with a large user dictionary.

python benchmarks/jieba_speed.py CORPORA
"""

import logging
import subprocess
import sys
from pathlib import Path

import jieba
import jieba.posseg
import rjieba
import typer
from timing import best_speeds, opening

import jufa
import jufa.jieba.posseg
from jufa.cli.display import print_table
from jufa.formats import read_sentences

LOAD = """
import sys, time, jufa
jufa.cut("今天")
start = time.process_time()
jufa.load(user_words=sys.argv[1]).cut("今天")
print(time.process_time() - start)
"""


def calls(paragraphs):
    flat = "".join(paragraphs)[:300_000]
    short = [flat[at : at + 10] for at in range(0, len(flat), 10)]
    for size, lines in (("paragraphs", paragraphs), ("10 characters", short)):
        own, theirs = best_speeds([jufa.jieba.lcut, rjieba.cut], lines)
        yield f"lcut, {size}", own, "rjieba.cut", theirs, own / theirs
        (theirs,) = best_speeds([jieba.lcut], opening(lines, 50_000), 3)
        yield "", None, "jieba.lcut", theirs, own / theirs
    for name, ours, peer in (
        ("lcut_for_search", jufa.jieba.lcut_for_search, jieba.lcut_for_search),
        ("jufa.cut_for_search", jufa.cut_for_search, jieba.lcut_for_search),
        ("posseg.lcut", jufa.jieba.posseg.lcut, jieba.posseg.lcut),
    ):
        ours("中华人民共和国")
        # One round, since a second would find every word's grams and tags remembered.
        (own,) = best_speeds([ours], paragraphs, 1)
        (theirs,) = best_speeds([peer], opening(paragraphs, 30_000), 3)
        yield name, own, "jieba", theirs, own / theirs


def user_words(paragraphs, path):
    own, plain = best_speeds([jufa.load(user_words=path).cut, jufa.load().cut], paragraphs)
    yield "cut, 349,046 user words", own, "without", plain, own / plain
    (tokenizer := jufa.jieba.Tokenizer()).load_userdict(path)
    own, plain = best_speeds([tokenizer.lcut, jufa.jieba.lcut], paragraphs, 3)
    yield "jufa.jieba.lcut with them", own, "without", plain, own / plain
    runs = [subprocess.check_output([sys.executable, "-c", LOAD, path]) for _ in range(3)]
    yield "loading them (s)", min(map(float, runs)), "", None, None


def main(corpora: Path):
    jieba.setLogLevel(logging.ERROR)
    news = (sentence.text for sentence in read_sentences(corpora / "pd1998/train.txt"))
    paragraphs = opening(news, 700_000)
    rows = [*calls(paragraphs), *user_words(paragraphs, corpora / "lexicons/jieba/dict.txt")]
    print_table(["M characters a CPU second", "jufa", "peer", "", "ratio"], rows)


if __name__ == "__main__":
    typer.run(main)
