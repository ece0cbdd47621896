"""Input far past each stated limit is refused, by a process with little memory and time."""

import os
import subprocess
import sys
from functools import partial
from itertools import repeat
from pathlib import Path

import psutil
import pytest
from samples import treebank

import jufa
from jufa import lm
from jufa.crfpp import learn, load_crf
from jufa.features.templates import Templates
from jufa.formats import read_sentences, sentences_from_blocks
from jufa.lm.candidates import read_candidates
from jufa.parsers.constraints.rules import Rules
from jufa.pipeline.training import train
from jufa.search.sources import read_queries
from jufa.treebank import load_scheme

resource = pytest.importorskip("resource", reason="needs POSIX resource limits")

CPU_SECONDS, MEMORY = 20, 1 << 30
"""For each case. They catch work that grows faster than the input, and are no measure of speed."""
STORED = Path(__file__).with_name("models") / "stored"
MANY = 200_000


def saved(text):
    Path("input").write_text(text, "utf-8")
    return "input"


def endless(block, format):
    return list(sentences_from_blocks(repeat(block), "input", format))


def stored(name):
    return jufa.load(STORED / f"{name}.jufa")


def parse(name, words):
    return stored(name).parse(["书"] * words)


def tagged(tags):
    return [jufa.Sentence.from_words(["书"], xpos=[f"t{tag}"]) for tag in range(tags)]


def crf_learn(labels):
    Path("templates").write_text("U:%x[0,0]\nB\n")
    return learn("templates", saved("".join(f"a {n}\n\n" for n in range(labels))), "model")


def arpa(order):
    sizes = "".join(f"ngram {n}=0\n" for n in range(2, order + 1))
    sections = "".join(f"\\{n}-grams:\n" for n in range(2, order + 1))
    unigrams = "\\1-grams:\n-1 <s>\n-1 </s>\n"
    return lm.load(saved(f"\\data\\\nngram 1=2\n{sizes}{unigrams}{sections}\\end\\\n"))


def rescore(text):
    return lm.Rescorer(lm.train(["书"], smoothing="add-k")).rerank([(text, 0.0)])


NESTED = "[" * MANY + "]" * MANY
PARSERS = {"beam": 10_000, "greedy": 10_000, "mst": 1000, "mate": 500, "eisner-c": 300}
# What the message must say, and the call.
CASES = {
    "brackets": (
        "1,000",
        lambda: list(read_sentences(saved("(A " * MANY + ")" * MANY), "brackets")),
    ),
    "endless brackets": ("1,000", lambda: endless("x (A\n" * 1000, "brackets")),
    "sinica": ("1,000", lambda: endless("a:S(" * MANY + "\n", "sinica")),
    "endless sentence": ("10,000,000", lambda: endless("1\t书\t_\n" * 10_000, "conllu")),
    "jsonl": ("JSON", lambda: endless(f'{{"tokens": {NESTED}}}\n', "jsonl")),
    "records": ("JSON", lambda: read_queries(saved(f'{{"text": {NESTED}}}'))),
    "candidates": ("expected", lambda: list(read_candidates(saved(NESTED)))),
    "scheme": ("not a scheme", lambda: load_scheme(saved(f"tags = {NESTED}"))),
    "nested rule": ("cannot read", lambda: Rules(f"hard a: never {'not ' * 50_000}root")),
    "long rule": ("cannot read", lambda: Rules(f"hard a: never {'root or ' * 20_000}root")),
    "endless templates": ("256", lambda: Templates.parse(repeat("U:%x[0,0]"))),
    "reach": ("8 rows", lambda: Templates.parse(["U:%x[999999999,0]"])),
    "crf labels": ("1024", lambda: crf_learn(MANY)),
    "crf model": ("1024", lambda: load_crf(saved("version: 100\nmaxid: 1\n\n" + "a\n" * MANY))),
    "tags": ("1024", lambda: train("tagger", tagged(20_000))),
    "hmm tags": ("255", lambda: train("tagger", tagged(1000), algorithm="hmm")),
    "beam width": ("256", lambda: train("parser", treebank(), beam=10**9)),
    **{name: (f"{n:,}", partial(parse, name, 20_000)) for name, n in PARSERS.items()},
    "constraint": ("300", partial(parse, "constraint", 20_000)),
    "explain": ("2000", lambda: stored("beam").explain("书" * 10 * MANY)),
    "best cuts": ("1000", lambda: stored("beam").best_cuts("书" * 100, 10**9)),
    "order": ("6", lambda: lm.train(["书"], 10**9)),
    "arpa order": ("100", lambda: arpa(50_000)),
    "pinyin": ("2,000", lambda: lm.PinyinModel.load().convert("xian" * MANY)),
    "rescoring": ("200,000", lambda: rescore("书" * 10 * MANY)),
}


def refuse_all():
    size = psutil.Process().memory_info().vms + MEMORY
    resource.setrlimit(resource.RLIMIT_AS, (size, size))
    _, ceiling = resource.getrlimit(resource.RLIMIT_CPU)
    for name, (_, call) in CASES.items():
        resource.setrlimit(resource.RLIMIT_CPU, (int(sum(os.times()[:2])) + CPU_SECONDS, ceiling))
        try:
            call()
        except jufa.JufaError as error:
            print(f"{name}\t{error!a}", flush=True)


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    script = f"import sys; sys.path.append({str(Path(__file__).parent)!a})\n"
    script += "import test_limits; test_limits.refuse_all()"
    folder = tmp_path_factory.mktemp("limits")
    return subprocess.run(
        [sys.executable, "-c", script], cwd=folder, capture_output=True, text=True
    )


@pytest.mark.parametrize("name", CASES)
def test_input_past_a_limit_is_refused(capped, name):
    messages = dict(line.split("\t") for line in capped.stdout.splitlines())
    assert CASES[name][0] in messages.get(name, ""), (capped.returncode, capped.stderr)
