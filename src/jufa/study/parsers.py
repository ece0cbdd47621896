"""Every family of parser trained on one treebank, with its accuracy against its speed."""

from collections.abc import Sequence
from importlib.util import find_spec
from time import thread_time
from typing import Any, cast

from jufa.component import Annotator, Progress, Training, no_progress
from jufa.errors import DataError, UsageError
from jufa.evaluate import evaluate
from jufa.files import FilePath
from jufa.models import Model, find_algorithm
from jufa.parallel import Remote
from jufa.parsers.trees import usable
from jufa.study.plots import Plot
from jufa.study.report import Report
from jufa.study.runner import Study, fingerprint
from jufa.study.table import Row, grid
from jufa.text import Sentence
from jufa.text.tree import check_tree

# Each name's family, algorithm and options.
PARSERS: dict[str, tuple[str, str, dict[str, Any]]] = {
    **{name: ("generative", name, {}) for name in ("eisner-a", "eisner-b", "eisner-c")},
    **{name: ("graph-based", name, {}) for name in ("mst", "mate")},
    **{name: ("deterministic", name, {}) for name in ("beam", "greedy")},
    **{x: ("deterministic", "greedy", {"variant": x}) for x in ("root-first", "two-phase")},
    **{x: ("deterministic", "greedy", {"classifier": x}) for x in ("svm", "tree", "memory")},
    "written-rules": ("constraint", "constraint", {"rules": "ud-chinese"}),
    "induced-rules": ("constraint", "constraint", {}),
    "joint": ("joint", "joint", {}),
}
HELD_OUT = 10
"""Without a test treebank, the last of this many parts of the training one serves as one."""
SPEED = "words a second"
PLOTS = (
    Plot("Accuracy against speed", SPEED, "UAS", ["family"], log_x=True, names="parser"),
    Plot("Labelled accuracy against speed", SPEED, "LAS", ["family"], log_x=True, names="parser"),
    Plot("Accuracy against training time", "training seconds", "UAS", ["family"], names="parser"),
)


def study_parsers(
    train: Sequence[Sentence],
    test: Sequence[Sentence] | None,
    folder: FilePath,
    *,
    parsers: Sequence[str] = (),
    size: int | None = None,
    skip_broken: bool = False,
    seed: int = 0,
    workers: int | Remote = 1,
    progress: Progress = no_progress,
) -> Report:
    """Train each of `parsers`, or all, on the first `size` trees. Runs are kept in `folder`."""
    for name in set(parsers) - PARSERS.keys():
        raise UsageError(f"no parser is called {name!r}; choose from {', '.join(PARSERS)}")
    train, test = usable(train, skip_broken), test and usable(test, skip_broken)
    if test is None:
        split = len(train) - max(len(train) // HELD_OUT, 1)
        train, test = train[:split], train[split:]
    train = train[:size]
    if not train or not test:
        raise DataError("the study needs trees to train on and to test on; give more")
    for sentence in (*train, *test):  # before any long work
        check_tree(sentence)
    words = sum(map(len, test))

    def measure(run: Row, progress: Progress) -> Row:
        family, algorithm, options = PARSERS[run["parser"]]
        trainer = find_algorithm("pipeline" if family == "joint" else "parser", algorithm)
        started = thread_time()
        parser = trainer.train(train, Training(seed=seed, progress=progress), **options)
        trained = thread_time() - started
        parsed = [sentence.copy(without=("heads", "deprels")) for sentence in test]
        for sentence in parsed:
            sentence.fix_known("upos", "xpos")
        cast(Annotator, parser).annotate(parsed[0])  # Tables are built on first use.
        started = thread_time()
        for sentence in parsed:
            cast(Annotator, parser).annotate(sentence)
        seconds = thread_time() - started
        scores = evaluate(test, parsed).to_dict()
        return {
            "family": family,
            "UAS": scores["uas"],
            "LAS": scores.get("las"),
            "root": scores.get("root"),
            "whole trees": scores.get("unlabelled_match"),
            SPEED: round(words / max(seconds, 1e-6)),
            "training seconds": round(trained, 2),
            "MB": round(len(Model([parser]).to_bytes()) / 1e6, 2),
        }

    notes = [
        f"Trained on {len(train):,} trees and tested on {len(test):,} ({words:,} words).",
        "Every parser has its default settings, and is given the treebank's words and tags. "
        "Punctuation counts. Times are CPU time on one thread, and include labelling.",
    ]
    if not parsers:
        unfit = _unfit(train)
        parsers = [name for name in PARSERS if name not in unfit]
        notes += [f"{name} is left out: it needs {lack}." for name, lack in unfit.items()]
    context = {"train": fingerprint(train), "test": fingerprint(test), "seed": seed}
    study = Study("parsers", grid(parser=dict.fromkeys(parsers)), measure, context)
    return Report("Dependency parsers", study.run(folder, workers, progress), notes, (), PLOTS)


def _unfit(treebank: Sequence[Sentence]) -> dict[str, str]:
    """The parsers that cannot run here, with what each lacks."""
    upos, xpos = (any(s.has(column) for s in treebank) for column in ("upos", "xpos"))
    scikit = find_spec("sklearn") is not None
    needs = [
        ("written-rules", upos, "UPOS tags"),
        ("joint", upos or xpos, "tags"),
        *(
            (name, scikit, 'scikit-learn; run pip install ".[classifiers]"')
            for name in ("svm", "tree")
        ),
    ]
    return {name: lack for name, present, lack in needs if not present}
