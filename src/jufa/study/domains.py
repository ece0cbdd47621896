"""General data, domain data and their mixtures, after Qiu, Shi and Wang (2015)."""

from collections.abc import Iterator, Mapping, Sequence

from jufa.errors import DataError, UsageError
from jufa.study.bench import Bench, Trial
from jufa.study.distance import Distance, Profile, reference
from jufa.study.domain_findings import OWN_PART, SAME_SIZE, WHOLE, Domain, findings
from jufa.study.parts import unlike_parts
from jufa.study.plots import Plot
from jufa.study.report import Report
from jufa.study.samples import (
    GIVEN_TEST,
    HELD_OUT,
    Fold,
    Size,
    apart_from,
    checked_sizes,
    folds,
    round_sizes,
    shuffled,
)
from jufa.study.tags import with_shared_tags
from jufa.text import Sentence
from jufa.treebank import vocabulary

SMALLEST = 50
MIXTURE = "domain", "general sentences", "domain sentences"


def study_domains(
    general: Sequence[Sentence],
    domains: Mapping[str, Sequence[Sentence]],
    bench: Bench,
    *,
    test: Sequence[Sentence] | None = None,
    general_sizes: Sequence[Size] = (),
    sizes: Sequence[Size] = (),
) -> Report:
    """Score on each domain the general corpus alone, that domain alone, and both together.

    By default it takes all of the general corpus and about a fifth, and all of a domain and about
    a third and a tenth. Several domains share the models trained on general data alone.
    """
    if not domains or (test is not None and len(domains) > 1):
        raise UsageError("give one or more domains; with a test set, just the one that it is from")
    learner = bench.learner(general)
    general = learner.usable(general)
    tested = "" if test is None else f"Test of {next(iter(domains))}"
    others = {**domains} if test is None else {**domains, tested: test}
    others = {name: learner.usable(corpus) for name, corpus in others.items()}
    notes = bench.notes(learner, {"General": general} | others)
    notes.append(HELD_OUT if test is None else GIVEN_TEST)
    general = without_overlap(general, [s for corpus in others.values() for s in corpus], notes)

    splits = {name: folds(others[name], bench.seeds, others.get(tested)) for name in domains}
    steps = {name: _sizes(sizes, len(splits[name][0].train), (3, 10), name) for name in domains}
    general_steps = _sizes(general_sizes, len(general), (4,), "the general corpus")
    if learner.parses:  # It can take a while, so the sizes are checked first.
        general, retagged, foreign = with_shared_tags(general, others)
        splits = {n: folds(retagged[n], bench.seeds, retagged.get(tested)) for n in domains}
        others = {**retagged}
        notes += [f"{name} has other tags, so a general tagger tagged it." for name in foreign]

    seen, own = reference(general)
    known = vocabulary(seen)
    orders = [shuffled(general, seed) for seed in range(bench.seeds)]
    trials: list[Trial] = []
    studied = []
    for name in domains:
        parts = [[others[name][i] for i in part.sentences] for part in unlike_parts(others[name])]
        distance = Distance(Profile.of(others[name], known), Profile.of(own, known))
        notes.append(f"{name} is {distance.kind}: {distance}.")
        trials += mixtures(name, splits[name], orders, steps[name], general_steps)
        on_parts = list(_on_parts(name, splits[name], parts))
        trials += on_parts
        studied.append(
            Domain(name, distance, steps[name], general_steps, len(parts) * any(on_parts))
        )
    results = bench.run(learner, trials)

    rows = [row for row in results.table(*MIXTURE) if row["general sentences"] is not None]
    plots = [
        Plot(
            name,
            "domain sentences",
            learner.measures[0],
            ["general sentences"],
            lines=True,
            rows=[row for row in rows if row["domain"] == name],
        )
        for name in domains
    ]
    found = [finding for domain in studied for finding in findings(domain, results)]
    return Report("Domains", rows, notes, found, plots)


def without_overlap(
    general: Sequence[Sentence], domain: Sequence[Sentence], notes: list[str]
) -> list[Sentence]:
    """The general sentences that the domain does not have too. Any others go on the `notes`."""
    kept = apart_from(general, domain)
    if not kept:
        problem = "all of the general corpus is in the domain too; give two different corpora"
        raise DataError(problem, general[0].place)
    if shared := len(general) - len(kept):
        notes.append(f"Left out {shared:,} general sentences that a domain has too.")
    return kept


def mixtures(
    name: str,
    splits: Sequence[Fold],
    general: Sequence[list[Sentence]],
    sizes: Sequence[int],
    general_sizes: Sequence[int],
) -> Iterator[Trial]:
    """`splits` and `general` have an entry for each seed."""
    for some in 0, *general_sizes:
        for size in (0, *sizes) if some else sizes:
            settings = dict(zip(MIXTURE, (name, some, size), strict=True))
            for seed, fold in enumerate(splits):
                yield Trial(settings, seed, general[seed][:some] + fold.train[:size], fold.test)


def _sizes(asked: Sequence[Size], most: int, shares: Sequence[int], name: str) -> list[int]:
    usual = [size for share in shares for size in round_sizes(SMALLEST, most / share)[-1:]]
    return checked_sizes(asked or [*usual, most], most, name)


def _on_parts(name: str, splits: list[Fold], parts: list[list[Sentence]]) -> Iterator[Trial]:
    """Each part's own model, the whole domain's, and that of a sample as large as the part."""
    members = [set(map(id, part)) for part in parts]
    divided = [
        [Fold(*([s for s in side if id(s) in part] for side in fold)) for part in members]
        for fold in splits
    ]
    usable = [[part for part in fold if part.train and part.test] for fold in divided]
    for seed, (fold, own) in enumerate(zip(splits, usable, strict=True) if all(usable) else ()):
        for train, test in own:
            samples = {OWN_PART: train, WHOLE: fold.train, SAME_SIZE: fold.train[: len(train)]}
            for trained_on, sample in samples.items():
                settings = {"domain": name, "trained on": trained_on, "seed": seed}
                yield Trial(settings | {"words": sum(map(len, test))}, seed, sample, test)
