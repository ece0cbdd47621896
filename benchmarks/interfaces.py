"""Time each feature through each of its interfaces, beside its plainest Python call.

    python benchmarks/interfaces.py CORPORA [--only REGEX]

`--only` is matched against a row's feature and interface, as in "cut: HTTP". The columns are:

    start s    a new process that does the small job, for commands
    small ms   one sentence, once all is loaded
    M chars/s  on the input of ten times the large one
    large, ten times
               the time as a multiple of that of the feature's first row
    growth     from large to ten times, where 10 is linear
    one line   the ten times as a single line, as a multiple of the time for many lines

Times are CPU time, and over HTTP the server's. Apart from their start, commands run in this
process. The small job's time is taken from the others, so that loading a file does not hide them.
"""

import gc
import json
import os
import random
import re
import sys
import tempfile
import time
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from functools import cache, cached_property, partial
from itertools import chain, count, zip_longest
from pathlib import Path
from typing import NamedTuple

import typer
from pypinyin import lazy_pinyin
from timing import JUFA, call_on_each, opening, process_seconds, whole_process

import jufa
from jufa import annotate, cli, evaluate, jieba, keywords, lm, search, treebank
from jufa.cli.display import print_table
from jufa.files import read_lines
from jufa.formats import read_sentences, write_sentences

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from live_server import Client, LiveServer

LEAST_SECONDS = 0.15
"""A shorter job is repeated for this long."""
REQUEST_CHARACTERS = 250_000
HEADER = ["", "start s", "small ms", "M chars/s", "large", "ten times", "growth", "one line"]
QUERY = "人民法院应当在多少日内作出决定"


class Sample:
    """Some lines, and each form of them that a feature reads."""

    def __init__(self, lines, folder):
        self.lines, self.folder = lines, Path(tempfile.mkdtemp(dir=folder))
        self.outputs = (self.folder / f"output{number}" for number in count())

    def file(self, name, lines):
        (path := self.folder / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return path

    @cached_property
    def text(self):
        return self.file("text.txt", self.lines)

    @cached_property
    def spaced_lines(self):
        return [" ".join(jufa.cut(line)) for line in self.lines]

    @cached_property
    def spaced(self):
        return self.file("spaced.txt", self.spaced_lines)

    @cached_property
    def pinyin_lines(self):
        return [" ".join(lazy_pinyin(line, errors="ignore")) for line in self.lines]

    @cached_property
    def pinyin(self):
        return self.file("pinyin.txt", self.pinyin_lines)

    @cached_property
    def trees(self):
        with (path := self.folder / "trees.conllu").open("w", encoding="utf-8") as file:
            write_sentences((s for line in self.lines for s in jufa.parse(line).sentences), file)
        return path

    @cached_property
    def index(self):
        search.Index.build(self.lines).save(path := self.folder / "index")
        return path

    def pieces(self, size):
        """For an interface with a limit on a text's length."""
        return [line[at : at + size] for line in self.lines for at in range(0, len(line), size)]


# An interface turns a sample into a job, which is all that is timed.
def each_line(function, form="lines"):
    return lambda sample: partial(call_on_each, function, getattr(sample, form))


def whole(function, form="lines"):
    return lambda sample: partial(function, getattr(sample, form))


class Command:
    def __init__(self, *arguments):
        """`{text}` and the like stand for a sample's files, and `{output}` for a new path."""
        self.arguments = " ".join(map(str, arguments)).split()

    def on(self, sample):
        def filled(word):
            if word == "{output}":
                return next(sample.outputs)
            return getattr(sample, word[1:-1]) if word.startswith("{") else word

        return [str(filled(word)) for word in self.arguments]

    def __call__(self, sample):
        self.on(sample)
        command = typer.main.get_command(cli.app)

        def job():
            null = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
            with null, redirect_stdout(null), redirect_stderr(null):
                command(self.on(sample), standalone_mode=False)

        return job


class Endpoint(NamedTuple):
    server: object
    path: str
    limit: int = REQUEST_CHARACTERS
    confidence: bool = False

    def __call__(self, sample):
        batches, size = [[]], 0
        for text in sample.pieces(self.limit):
            if (size := size + len(text)) > self.limit or len(batches[-1]) == 5000:
                batches, size = [*batches, []], len(text)
            batches[-1].append(text)
        more = {"confidence": True} if self.confidence else {}
        bodies = [json.dumps({"texts": b} | more, ensure_ascii=False).encode() for b in batches]
        client = Client(self.server())

        def job():
            for body in bodies:
                assert client.send("POST", f"{self.path}/batch", body)[0] == 200

        return job

    def clock(self):
        return process_seconds(self.server().process.pid)


@cache
def spacy_pipeline():
    import jufa.spacy

    return jufa.spacy.load()


def in_spacy(part):
    return lambda sample: partial(call_on_each, part(spacy_pipeline()), sample.pieces(1_000_000))


class Feature(NamedTuple):
    characters: int
    """The large input's size, which takes the first interface about a twentieth of a second."""
    interfaces: dict
    one_line: bool = True


def features(server, language_model):
    nlp, scorer = jufa.load(), lm.load(language_model)
    to_words = annotate.Analysis(nlp, "words")

    def annotating(sample):
        return lambda path=sample.text: annotate.annotate(path, next(sample.outputs), to_words)

    def converted(path):
        call_on_each(len, treebank.convert(read_sentences(path), "conllx"))

    def evaluated(path):
        evaluate.evaluate(read_sentences(path), read_sentences(path))

    return {
        "cut": Feature(500_000, {
            "kernel": each_line(lambda line: nlp.cutter.cut(line, None)),
            "Python": each_line(jufa.cut),
            "command": Command("cut {text}"),
            "command, JSON": Command("cut --json {text}"),
            "HTTP": Endpoint(server, "cut"),
            "spaCy": in_spacy(lambda pipeline: pipeline.tokenizer),
            "annotate": annotating,
            "annotate, command": Command("annotate {text} --level words -j 1 -o {output}"),
        }),
        "coarse": Feature(500_000, {
            "Python": each_line(lambda line: nlp.cut(line, True)),
            "command": Command("cut --coarse {text}"),
            "jieba": each_line(jieba.lcut),
        }),
        "search mode": Feature(200_000, {
            "Python": each_line(jufa.cut_for_search),
            "command": Command("cut --search {text}"),
            "jieba": each_line(jieba.lcut_for_search),
        }),
        "tag": Feature(50_000, {
            "Python": each_line(jufa.tag),
            "command": Command("tag {text}"),
            "command, JSON": Command("tag --json {text}"),
            "HTTP": Endpoint(server, "tag"),
            "jieba": each_line(jieba.posseg.lcut),
        }),
        "parse": Feature(4_000, {
            "Python": each_line(jufa.parse),
            "command": Command("parse {text}"),
            "HTTP": Endpoint(server, "parse"),
            "spaCy": in_spacy(lambda pipeline: pipeline),
            "annotate, command": Command("annotate {text} -j 1 -o {output}"),
        }),
        "word confidence": Feature(20_000, {
            "kernel": each_line(nlp.segmenter.cut_probabilities),
            "Python": each_line(partial(nlp.analyse, columns=(), confidence=True)),
            "command": Command("cut --confidence {text}"),
        }),
        "tree confidence": Feature(400, {
            "Python": each_line(partial(nlp.parse, confidence=True)),
            "command": Command("parse --confidence {text}"),
            "HTTP": Endpoint(server, "parse", 10_000, confidence=True),
        }),
        "keywords": Feature(20_000, {
            "Python": each_line(keywords.extract),
            "jieba": each_line(jieba.analyse.extract_tags),
        }),
        "TextRank": Feature(10_000, {
            "Python": each_line(partial(keywords.extract, method="textrank")),
            "jieba": each_line(jieba.analyse.textrank),
        }),
        "lm score": Feature(300_000, {
            "Python": whole(scorer.score_all, "spaced_lines"),
            "Python, by line": each_line(scorer.score, "spaced_lines"),
            "command": Command("lm score -m", language_model, "{spaced}"),
        }),
        "pinyin": Feature(500, {
            "Python": each_line(lambda line: lm.PinyinModel.load().convert(line), "pinyin_lines"),
            "command": Command("lm pinyin {pinyin}"),
        }, one_line=False),
        "search index": Feature(100_000, {
            "Python": whole(search.Index.build),
            "command": Command("search index {text} -o {output}"),
        }),
        "search query": Feature(100_000, {
            "Python": whole(lambda path: search.Index.load(path).search(QUERY), "index"),
            "command": Command("search query {index}", QUERY),
        }, one_line=False),
        "eval": Feature(20_000, {
            "Python": whole(evaluated, "trees"),
            "command": Command("eval {trees} {trees}"),
        }, one_line=False),
        "treebank stats": Feature(20_000, {
            "Python": whole(lambda path: treebank.stats(read_sentences(path)), "trees"),
            "command": Command("treebank stats {trees}"),
        }, one_line=False),
        "treebank validate": Feature(20_000, {
            "Python": whole(treebank.validate, "trees"),
            "command": Command("treebank validate {trees}"),
        }, one_line=False),
        "treebank convert": Feature(20_000, {
            "Python": whole(converted, "trees"),
            "command": Command("treebank convert --to conllx {trees}"),
        }, one_line=False),
        "discover": Feature(50_000, {
            "Python": whole(nlp.discover),
            "command": Command("discover {text}"),
        }),
        "select": Feature(5_000, {
            "Python": whole(partial(treebank.select, count=100)),
            "command": Command("treebank select {text}"),
        }),
    }  # fmt: skip


def mixed_lines(corpora):
    """A novel, news and laws in turn, and then more of the laws."""
    names = "domains/novel/test.txt", "bakeoff2005/msr_test_gold.utf8"
    texts = [["".join(line.split()) for line in read_lines(corpora / name)] for name in names]
    laws = opening(read_lines(corpora / "raw/laws.txt.gz"), 6_000_000)
    return list(filter(None, chain.from_iterable(zip_longest(*texts, laws))))


def job_seconds(interface, sample):
    job, clock = interface(sample), getattr(interface, "clock", time.process_time)
    gc.freeze()  # Collections would otherwise walk every sample.
    start, calls = clock(), 0
    while not calls or (spent := clock() - start) < LEAST_SECONDS:
        job()
        calls += 1
    return spent / calls


def rows(name, feature, samples, wanted):
    small, large, tenfold, one_line = samples(feature.characters)
    first = None
    for label, interface in feature.interfaces.items():
        if first and label not in wanted:
            continue
        interface(large if first is None else small)()
        fixed = job_seconds(interface, small)
        sizes = [large, tenfold, *[one_line] * feature.one_line]
        once, ten, *long = (job_seconds(interface, sample) - fixed for sample in sizes)
        first = first or (once, ten)
        start = None
        if isinstance(interface, Command):
            start = whole_process(*JUFA, *interface.on(small), statuses=(0, 1)).seconds
        speed = sum(map(len, tenfold.lines)) / ten / 1e6
        ratios = once / first[0], ten / first[1], ten / once, long[0] / ten if long else None
        yield f"{name}: {label}", start, 1e3 * fixed, speed, *ratios


def main(corpora: Path, only: str = ""):
    lines = mixed_lines(corpora)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))

        @cache
        def server():
            return stack.enter_context(LiveServer(folder / "projects"))

        @cache
        def samples(characters):
            """The large one is drawn from the one of ten times, so that they read alike."""
            tenfold = opening(lines, 10 * characters)
            drawn = random.Random(0).sample(tenfold, len(tenfold))
            parts = opening(lines, 30), opening(drawn, characters), tenfold, ["".join(tenfold)]
            return [Sample(part, folder) for part in parts]

        lm.train(map(jufa.cut, lines[-20_000:])).save(language_model := folder / "lm.jufa")
        table = []
        for name, feature in features(server, language_model).items():
            if wanted := [key for key in feature.interfaces if re.search(only, f"{name}: {key}")]:
                table += rows(name, feature, samples, wanted)
    print_table(HEADER, table)


if __name__ == "__main__":
    typer.run(main)
