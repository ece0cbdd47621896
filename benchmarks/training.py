"""Time CRF training beside python-crfsuite, with the same templates.

    python benchmarks/training.py TRAIN TEST [--only segmenter lbfgs study scaling]

TRAIN and TEST are segmented corpora. Times are CPU seconds, and each whole run is a process of its
own, whose peak memory is reported too. Needs a POSIX system.
"""

import argparse
import json
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pycrfsuite
from timing import JUFA, whole_process

from jufa.formats import read_sentences
from jufa.learn.lbfgs import HISTORY
from jufa.learn.problem import Examples
from jufa.learn.trainer import train_crf
from jufa.segmenters.corpus_columns import CorpusColumns
from jufa.segmenters.examples import MarkedText
from jufa.segmenters.fitting import sequences_of
from jufa.segmenters.tagsets import TagSet
from jufa.segmenters.template_sets import corpus_templates, named_templates
from jufa.study.templates import EXACT, CharacterCorpus
from jufa.text.folding import Folding
from jufa.text.kernels.units import Scanner

PERCEPTRON_PASSES = 15
ITERATIONS = 10
"""The second half is timed, when L-BFGS has its full history."""
STUDY_ITERATIONS = 50


def usage(*command):
    seconds, wall, peak = whole_process(*command)
    return {"seconds": round(seconds, 1), "wall seconds": round(wall, 1), "MB": round(peak)}


def crfsuite(algorithm, iterations, templates, examples, model):
    """Train the peer on jufa's own features, and return the seconds of each iteration."""
    trainer = pycrfsuite.Trainer(algorithm, {"max_iterations": iterations}, verbose=False)
    if algorithm == "lbfgs":
        trainer.set_params({"c2": 0.5 / EXACT.cost, "num_memories": HISTORY})
    for i, labels in enumerate(np.split(examples.gold, examples.sequences.offsets[1:-1])):
        keys = templates.unigram.keys(examples.sequences[i : i + 1])
        features = [list(map(hex, row)) for row in keys.tolist()]
        trainer.append(features, list(map(str, labels.tolist())))
    trainer.train(str(model))
    return [iteration["time"] for iteration in trainer.logparser.iterations]


def perceptron(train, model):
    """The peer's whole run, on the columns and templates of `jufa train segmenter`."""
    text = MarkedText(Scanner(Folding.standard()), list(read_sentences(train)))
    columns = CorpusColumns([], text)
    sequences = sequences_of(columns, text.units)
    columns.hold_out(sequences.cells, slice(None))
    examples = Examples(sequences, *text.tags(TagSet(4)))
    seconds = crfsuite("ap", PERCEPTRON_PASSES, corpus_templates(), examples, model)
    Path(f"{model}.seconds").write_text(str(sum(seconds)))


def segmenter(train, test, folder):
    ours = usage(*JUFA, "train", "segmenter", train, "-o", folder / "model")
    scoring = [sys.executable, *JUFA, "eval", test, "-m", folder / "model", "--json"]
    ours["F"] = json.loads(subprocess.check_output(scoring))["words"]
    peer = usage(sys.executable, __file__, train, folder / "peer", "--perceptron")
    peer["seconds in its passes"] = round(float((folder / "peer.seconds").read_text()), 1)
    return {"jufa": ours, "crfsuite": peer, "ratio": round(ours["seconds"] / peer["seconds"], 3)}


def lbfgs(train, test, folder):
    templates, tagset, ticks = named_templates("TMPT-10"), TagSet(4), []
    examples = CharacterCorpus.of(list(read_sentences(train)), tagset).examples
    log = crfsuite("lbfgs", ITERATIONS, templates, examples, folder / "peer")[ITERATIONS // 2 :]
    peer = sum(log) / len(log)
    train_crf(
        templates,
        tagset.labels,
        examples,
        EXACT.updated(epochs=ITERATIONS),
        progress=lambda done, total: ticks.append(time.process_time()),
    )
    ours = (ticks[ITERATIONS] - ticks[ITERATIONS // 2]) / len(log)
    return {
        "seconds an iteration": {"jufa": round(ours, 3), "crfsuite": round(peer, 3)},
        "ratio": round(ours / peer, 3),
        f"seconds for {STUDY_ITERATIONS} of crfsuite's": round(STUDY_ITERATIONS * peer),
    }


def study(train, test, folder):
    options = "--test", test, "--quick", "--workers", 2, "-o", folder / "study"
    return usage(*JUFA, "study", "templates", train, *options)


def scaling(train, test, folder):
    """Every tenth sentence, the corpus, and ten copies. Only the first step adds features."""
    lines = Path(train).read_bytes().splitlines(keepends=True)
    (folder / "tenth").write_bytes(b"".join(lines[::10]))
    corpora = {"tenth": [folder / "tenth"], "whole": [train], "tenfold": [train] * 10}
    runs = {
        name: usage(*JUFA, "train", "segmenter", *files, "-o", folder / "model")
        for name, files in corpora.items()
    }
    ratios = [round(b["seconds"] / a["seconds"], 1) for a, b in pairwise(runs.values())]
    return runs | {"ratios": ratios}


def main():
    # A child's peak memory starts from this process's, so the one part run here comes last.
    parts = {part.__name__: part for part in (segmenter, scaling, study, lbfgs)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", help="one sentence a line")
    parser.add_argument("test")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--perceptron", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.perceptron:
        perceptron(given.train, model=given.test)
        return
    with TemporaryDirectory() as folder:
        for name in filter(given.only.__contains__, parts):
            print(name, json.dumps(parts[name](given.train, given.test, Path(folder))), flush=True)


if __name__ == "__main__":
    main()
