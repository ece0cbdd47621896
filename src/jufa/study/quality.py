"""One proofreading pass against two, after Qiu, Shi and Wang (2015)."""

from collections.abc import Sequence

from jufa.errors import DataError, UsageError
from jufa.study.bench import Bench, Estimate, Results, Trial
from jufa.study.learner import Learner
from jufa.study.mistakes import Mistakes
from jufa.study.plots import Plot
from jufa.study.report import Finding, Report
from jufa.study.samples import (
    GIVEN_TEST,
    HELD_OUT,
    Fold,
    Size,
    apart_from,
    checked_sizes,
    folds,
    shuffled,
)
from jufa.text import Sentence
from jufa.treebank import agree
from jufa.treebank.forms import folded_text

RATES = (3.0, 10.0)
PAPER_GAIN = 0.9, 1.4
ONCE, TWICE, AS_GIVEN = "one pass", "two passes", "as given"
Versions = dict[str, list[list[Sentence]]]
"""For each version and seed, the sentences in the order in which samples take them."""


def study_quality(
    first: Sequence[Sentence],
    second: Sequence[Sentence] | None,
    bench: Bench,
    *,
    test: Sequence[Sentence] | None = None,
    sizes: Sequence[Size] = (),
    rates: Sequence[float] = (),
) -> Report:
    """Train on the same sentences after one pass and after two, and score on the better version.

    `second` may cover only part of `first`, in any order. Without it, `first` counts as right and
    is compared with copies in which each of `rates` percent of the words are made wrong.
    """
    if rates and second is not None:
        raise UsageError("rates are for simulating a first pass; give them or a second version")
    if not all(0 < rate < 100 for rate in rates):
        raise UsageError("a rate is a percentage of the words, above 0 and below 100")
    learner = bench.learner(first)
    first, test = learner.usable(first), None if test is None else learner.usable(test)
    if second is None:
        corpora, best = {"Corpus": first}, AS_GIVEN
        splits = folds(first, bench.seeds, test)
    else:
        corpora, best = {"First pass": first, "Second pass": learner.usable(second)}, TWICE
        splits = folds(_covered(first, corpora["Second pass"]), bench.seeds, test)
    most = len(splits[0].train)
    doubling = [most // 4 * times for times in (1, 2, 4)] if most >= 4 else [most]
    steps = checked_sizes(sizes or doubling, most, "the second pass" if second else "the corpus")
    if second is None:
        worse, about = _simulated(first, splits, learner, rates or RATES)
    else:
        worse, about = _first_pass(first, corpora["Second pass"], splits, learner)

    trials = []
    for name, orders in ({best: [fold.train for fold in splits]} | worse).items():
        doubled = [2 * steps[-1]] if name == ONCE and 2 * steps[-1] <= min(map(len, orders)) else []
        trials += [
            Trial({"version": name, "sentences": size}, seed, order[:size], splits[seed].test)
            for size in steps + doubled
            for seed, order in enumerate(orders)
        ]
    results = bench.run(learner, trials)
    notes = bench.notes(learner, corpora | ({"Test": test} if test else {}))
    measure = learner.measures[0]
    return Report(
        "Quality" if second else "Quality, with simulated errors",
        results.table("version", "sentences"),
        [*notes, GIVEN_TEST if test else HELD_OUT, about],
        _findings(results, best, list(worse), steps),
        [Plot("Quality against size", "sentences", measure, ["version"], lines=True, log_x=True)],
    )


def _covered(first: Sequence[Sentence], second: Sequence[Sentence]) -> list[Sentence]:
    texts = set(map(folded_text, first))
    if covered := [sentence for sentence in second if folded_text(sentence) in texts]:
        return covered
    problem = "shares no sentence with the first pass; give two versions of one text"
    raise DataError(problem, second[0].place)


def _first_pass(
    first: Sequence[Sentence], second: Sequence[Sentence], splits: list[Fold], learner: Learner
) -> tuple[Versions, str]:
    """Each fold's sentences as they first were, and then those that had no second pass."""
    earlier = {folded_text(sentence): sentence for sentence in first}
    others = apart_from(first, second)
    orders = [
        [earlier[folded_text(sentence)] for sentence in fold.train]
        + shuffled(apart_from(others, fold.test), seed)
        for seed, fold in enumerate(splits)
    ]
    agreement = agree(first, second, shared_only=True)
    changed = 100 - agreement.scores["uas" if learner.parses else "words"]
    about = (
        f"The second pass covers {len(first) - agreement.left_out[0]:,} sentences of the first, "
        f"and changed {changed:.1f}% of their {'heads' if learner.parses else 'words'}."
    )
    if new := len(apart_from(second, first)):
        about += f" Its {new:,} other sentences are left out."
    return {ONCE: orders}, about


def _simulated(
    corpus: Sequence[Sentence], splits: list[Fold], learner: Learner, rates: Sequence[float]
) -> tuple[Versions, str]:
    if len(corpus) < 2:
        raise DataError("one sentence is too few to simulate errors in; give more", corpus[0].place)
    mistakes = Mistakes(corpus, learner)
    versions: Versions = {}
    for rate in sorted(set(rates)):
        orders = versions[f"{rate:g}% simulated errors"] = []
        for seed, fold in enumerate(splits):
            spoilt = dict(zip(map(id, corpus), mistakes.injected(rate, seed), strict=True))
            orders.append([spoilt[id(sentence)] for sentence in fold.train])
    return versions, (
        f"The errors are simulated, not a real first pass's: they are a weak {learner.task}'s own "
        "mistakes, let through at random."
    )


def _findings(results: Results, best: str, worse: list[str], sizes: list[int]) -> list[Finding]:
    def lead(version: str, pairs: list[tuple[int, int]]) -> Estimate:
        leads = [
            results.by_seed(version=best, sentences=ours)
            - results.by_seed(version=version, sentences=theirs)
            for ours, theirs in pairs
        ]
        return Estimate.of(sum(leads[1:], leads[0]) / len(leads))

    def judged(claim: str, pairs: list[tuple[int, int]], within: bool) -> Finding:
        if not pairs:
            return Finding(claim, None, "It needs a size that is twice another.")
        leads = {version: lead(version, pairs) for version in worse}
        listed = " and by ".join(f"{gain} against {name}" for name, gain in leads.items())
        evidence = f"Averaged over the sizes, the better version leads by {listed}."
        if best == AS_GIVEN:
            return Finding(claim, None, f"{evidence} Simulated errors cannot judge real ones.")
        held = False if within and not leads[ONCE].reaches(*PAPER_GAIN) else leads[ONCE].positive
        return Finding(claim, held, evidence + " The interval does not tell." * (held is None))

    twice = [(n, 2 * n) for n in sizes if results.by_seed(version=worse[0], sentences=2 * n).size]
    return [
        judged("A second pass adds 0.9 to 1.4 points.", [(n, n) for n in sizes], within=True),
        judged("A second pass beats twice the data proofread once.", twice, within=False),
    ]
