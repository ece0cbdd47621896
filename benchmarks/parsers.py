"""Train, score and time jufa's statistical parsers beside UDPipe 1, on gold words and tags.

    python benchmarks/parsers.py TRAIN.conllu TEST.conllu [--only beam mate] [--peer FILE]
    python benchmarks/parsers.py LARGE.conllu --scaling beam

Times are CPU seconds on one core. Parsing is timed in turns with the peer; the best turn counts.
"""

import argparse
import json
import multiprocessing
import pickle
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
from timing import timed
from ufal import udpipe

from jufa.component import Training
from jufa.evaluate import evaluate
from jufa.formats import read_sentences
from jufa.parsers import ALGORITHMS

RUNS = {
    "beam": ("beam", {}),
    "mate": ("mate", {}),
    "mst": ("mst", {}),
    "greedy": ("greedy", {}),
    **{name: ("greedy", {"variant": name}) for name in ("root-first", "two-phase")},
    **{name: ("greedy", {"classifier": name}) for name in ("svm", "tree", "memory")},
}
PEER_DEFAULT_ITERATIONS = 10
TURNS = 3


def train(name, sentences, **more):
    algorithm, options = RUNS[name]
    return resolve_name(ALGORITHMS[algorithm]).train(sentences, Training(), **options, **more)


def peer_sentences(path):
    reader = udpipe.InputFormat.newConlluInputFormat()
    reader.setText(path.read_text(encoding="utf-8"))
    sentences = []
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.append(sentence)
    return sentences


def trained_peer(path, treebank, iterations):
    """The peer, and its training time scaled to its default iterations. Both are kept at `path`."""
    record = path.with_suffix(".json")
    if not record.exists():
        options = "none", "none", f"iterations={iterations}"
        model, seconds = timed(
            udpipe.Trainer.train, "morphodita_parsito", peer_sentences(treebank), [], *options
        )
        path.write_bytes(model)
        record.write_text(json.dumps(seconds * PEER_DEFAULT_ITERATIONS / iterations))
    return udpipe.Model.load(str(path)), json.loads(record.read_text())


def run_peer(peer, beam, path, gold):
    sentences = peer_sentences(path)
    _, seconds = timed(lambda: [peer.parse(s, f"beam_search={beam}") for s in sentences])
    predicted = [sentence.copy() for sentence in gold]
    for sentence, parsed in zip(predicted, sentences, strict=True):
        words = [parsed.words[i + 1] for i in range(len(sentence))]
        sentence.heads = [word.head for word in words]
        sentence.deprels = [word.deprel for word in words]
    return predicted, seconds


def run_parser(parser, gold, confidence=False):
    predicted = [sentence.copy(without=("heads", "deprels")) for sentence in gold]
    _, seconds = timed(lambda: [parser.annotate(s, confidence=confidence) for s in predicted])
    return predicted, seconds


def errors_in_doubtful_tenth(parser, gold):
    predicted, _ = run_parser(parser, gold, confidence=True)
    if "heads" not in predicted[0].confidence:
        return ""
    wrong = np.concatenate([s.heads for s in predicted]) != np.concatenate([s.heads for s in gold])
    order = np.argsort(np.concatenate([s.confidence["heads"] for s in predicted]), kind="stable")
    return f"{wrong[order[: len(order) // 10]].sum() / wrong.sum():.1%}"


def compare(arguments):
    peer, peer_seconds = trained_peer(arguments.peer, arguments.train, arguments.peer_iterations)
    sentences, gold = list(read_sentences(arguments.train)), list(read_sentences(arguments.test))
    runners = {
        f"UDPipe, beam {b}": partial(run_peer, peer, b, arguments.test, gold) for b in (1, 5)
    }
    notes = dict.fromkeys(runners, (f"{peer_seconds:.0f}", "", ""))
    for name in arguments.only:
        print(f"training {name}", file=sys.stderr)
        parser, seconds = timed(train, name, sentences)
        runners[name] = partial(run_parser, parser, gold)
        size = len(pickle.dumps(parser)) / 1e6
        notes[name] = f"{seconds:.0f}", f"{size:.0f}", errors_in_doubtful_tenth(parser, gold)
    turns = [{name: run() for name, run in runners.items()} for _ in range(TURNS)]
    print("| parser | UAS | LAS | µs a word | training, s | MB | errors in the doubtful tenth |")
    print("|---" * 7 + "|")
    for name in runners:
        scores = evaluate(gold, turns[0][name][0])
        pace = min(turn[name][1] for turn in turns) / sum(map(len, gold)) * 1e6
        cells = name, f"{scores.uas:.1f}", f"{scores.las:.1f}", f"{pace:.1f}", *notes[name]
        print("|", " | ".join(cells), "|")


def train_on_part(name, path, count, options):
    _, seconds = timed(train, name, list(islice(read_sentences(path), count)), **options)
    unit = 1 if sys.platform == "darwin" else 1024
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def scale(arguments):
    total = sum(1 for _ in read_sentences(arguments.train))
    options = {"epochs": arguments.epochs} if arguments.epochs else {}
    for count in total // 8, total:
        # A fresh process for each size, so that each has its own peak of memory.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            job = pool.submit(train_on_part, arguments.scaling, arguments.train, count, options)
            seconds, peak = job.result()
        print(f"{count:,} sentences: {seconds:.0f} s, {peak / 1e9:.2f} GB", flush=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path, nargs="?")
    parser.add_argument("--only", nargs="*", choices=RUNS, default=list(RUNS))
    parser.add_argument("--peer", type=Path, default=Path("build/peer.udpipe"), help="its cache")
    parser.add_argument("--peer-iterations", type=int, default=PEER_DEFAULT_ITERATIONS)
    parser.add_argument("--scaling", choices=RUNS, help="train on an eighth of TRAIN, then on all")
    parser.add_argument("--epochs", type=int, help="for --scaling")
    arguments = parser.parse_args()
    if arguments.scaling:
        scale(arguments)
    elif arguments.test:
        arguments.peer.parent.mkdir(parents=True, exist_ok=True)
        compare(arguments)
    else:
        parser.error("give TEST or --scaling")


if __name__ == "__main__":
    main()
