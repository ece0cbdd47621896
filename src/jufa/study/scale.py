"""The learning curve, after Qiu, Shi and Wang (2015)."""

from collections.abc import Sequence
from itertools import pairwise
from math import log2

from jufa.study.bench import Bench, Estimate, Results, Trial
from jufa.study.plots import Plot
from jufa.study.report import Finding, Report
from jufa.study.samples import GIVEN_TEST, HELD_OUT, Size, checked_sizes, folds, round_sizes
from jufa.text import Sentence

PAPER_STEPS = {(1_000, 5_000): (2.3, 2.8), (5_000, 10_000): (0.6, 0.9)}


def study_scale(
    corpus: Sequence[Sentence],
    bench: Bench,
    *,
    test: Sequence[Sentence] | None = None,
    sizes: Sequence[Size] = (),
) -> Report:
    """Train on each of `sizes` sentences: by default all, and round numbers down to a fortieth."""
    learner = bench.learner(corpus)
    corpus, test = learner.usable(corpus), None if test is None else learner.usable(test)
    splits = folds(corpus, bench.seeds, test)
    most = len(splits[0].train)
    steps = checked_sizes(sizes or [*round_sizes(most / 40, 0.8 * most), most], most, "the corpus")
    trials = [
        Trial({"sentences": size}, seed, fold.train[:size], fold.test)
        for size in steps
        for seed, fold in enumerate(splits)
    ]
    results = bench.run(learner, trials)
    rows = results.table("sentences")
    notes = bench.notes(learner, {"Corpus": corpus} | ({"Test": test} if test else {}))
    plots = [
        Plot("Learning curve", "sentences", measure, lines=True, log_x=True)
        for measure in learner.measures
        if measure in rows[0]
    ]
    findings = [_shape(results, steps), _amounts(results, steps)]
    return Report("Scale", rows, [*notes, GIVEN_TEST if test else HELD_OUT], findings, plots)


def _shape(results: Results, sizes: list[int]) -> Finding:
    claim = "More data always helps, less and less."
    if len(sizes) < 3:
        return Finding(claim, None, "It needs three sizes.")
    steps = [
        (results.by_seed(sentences=b) - results.by_seed(sentences=a)) / log2(b / a)
        for a, b in pairwise(sizes)
    ]
    gains = list(map(Estimate.of, steps))
    slowing = Estimate.of(steps[0] - steps[-1])
    listed = ", ".join(f"{gain} up to {n:,}" for gain, n in zip(gains, sizes[1:], strict=True))
    evidence = f"Each doubling changes {results.measures[0]} by {listed}."
    if any(gain.positive is False for gain in [*gains, slowing]):
        return Finding(claim, False, evidence)
    if slowing.positive and all(gain.mean > 0 for gain in gains):
        return Finding(claim, True, evidence)
    return Finding(claim, None, f"{evidence} The intervals do not tell.")


def _amounts(results: Results, sizes: list[int]) -> Finding:
    claim = "Five times the data adds 2.3 to 2.8 points, and a further doubling 0.6 to 0.9."
    if not {size for step in PAPER_STEPS for size in step} <= set(sizes):
        return Finding(claim, None, "It needs 1,000, 5,000 and 10,000 sentences.")
    gains = {
        (a, b): Estimate.of(results.by_seed(sentences=b) - results.by_seed(sentences=a))
        for a, b in PAPER_STEPS
    }
    evidence = " ".join(f"From {a:,} to {b:,}: {gain}." for (a, b), gain in gains.items())
    return Finding(claim, all(gain.reaches(*PAPER_STEPS[s]) for s, gain in gains.items()), evidence)
