"""Train one kind of model on many samples, with several seeds, and compare the scores."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jufa.component import Progress, no_progress
from jufa.errors import UsageError
from jufa.files import FilePath
from jufa.parallel import Remote
from jufa.study.learner import Learner
from jufa.study.runner import Study, fingerprint
from jufa.study.table import INTERVAL, Row, summarise
from jufa.text import Sentence


class Trial(NamedTuple):
    """One score to find. Trials that train on the same sentences with one seed share a model."""

    settings: Row
    seed: int
    train: Sequence[Sentence]
    test: Sequence[Sentence]


class Estimate(NamedTuple):
    mean: float
    interval: float | None
    """Half of the 95% interval; None from one seed."""

    @classmethod
    def of(cls, by_seed: Iterable[float]) -> "Estimate":
        (row,) = summarise(({"x": float(value)} for value in by_seed), (), ["x"])
        return cls(row["x"], row.get("x" + INTERVAL))

    @property
    def positive(self) -> bool | None:
        """None if the interval does not tell."""
        if self.interval is None or -self.interval < self.mean <= self.interval:
            return None
        return self.mean > 0

    def reaches(self, low: float, high: float) -> bool:
        return low - (self.interval or 0) <= self.mean <= high + (self.interval or 0)

    def __str__(self) -> str:
        return f"{self.mean:+.1f}" + ("" if self.interval is None else f" ± {self.interval:.1f}")


@dataclass(frozen=True)
class Results:
    rows: list[Row]
    """Each trial's settings and scores."""
    measures: list[str]

    def by_seed(self, **settings: object) -> NDArray[np.float64]:
        """[seeds]: the main score with these settings. Differences of two are paired."""
        found = (row for row in self.rows if settings.items() <= row.items())
        return np.array([row[self.measures[0]] for row in found])

    def table(self, *by: str) -> list[Row]:
        known = [name for name in self.measures if any(row[name] is not None for row in self.rows)]
        return summarise(self.rows, by, known)


@dataclass(frozen=True)
class Bench:
    """What the studies of scale, quality and domains share. In one folder they share runs too."""

    folder: FilePath
    _: KW_ONLY
    task: str | None = None
    """"parser" or "segmenter"; by default the first, if the corpus has trees."""
    algorithm: str | None = None
    full: bool = False
    seeds: int = 3
    workers: int | Remote = 1
    progress: Progress = no_progress

    def __post_init__(self) -> None:
        if self.seeds < 1:
            raise UsageError(f"a study needs 1 or more seeds, not {self.seeds}")

    def learner(self, corpus: Sequence[Sentence]) -> Learner:
        return Learner.for_corpus(corpus, self.task, self.algorithm, self.full)

    def run(self, learner: Learner, trials: Sequence[Trial]) -> Results:
        named = _Names()
        keys = [(named(trial.train), trial.seed, named(trial.test)) for trial in trials]
        tests: dict[tuple[str, int], set[str]] = {}
        for train, seed, test in keys:
            tests.setdefault((train, seed), set()).add(test)
        runs = [{"train": t, "seed": s, "tests": sorted(names)} for (t, s), names in tests.items()]
        study = Study("training", runs, partial(_measure, learner, named.samples), learner.settings)
        done = dict(zip(tests, study.run(self.folder, self.workers, self.progress), strict=True))
        rows = [
            trial.settings | done[train, seed]["scores"][test]
            for trial, (train, seed, test) in zip(trials, keys, strict=True)
        ]
        return Results(rows, learner.measures)

    def notes(self, learner: Learner, corpora: Mapping[str, Sequence[Sentence]]) -> list[str]:
        """The method, and each corpus's size and hash."""
        spread = f"Figures are means over {self.seeds} seeds, ± half of the 95% interval."
        return [
            f"Trained {learner}. {spread if self.seeds > 1 else 'One seed gives no intervals.'}",
            *(
                f"{name}: {len(corpus):,} sentences, {sum(map(len, corpus)):,} words, "
                f"SHA-256 {fingerprint(corpus)}."
                for name, corpus in corpora.items()
            ),
        ]


class _Names:
    """Names samples by their content. They overlap, so each sentence is hashed only once."""

    def __init__(self) -> None:
        self.samples: dict[str, Sequence[Sentence]] = {}
        self._hashes: dict[int, str] = {}

    def __call__(self, sample: Sequence[Sentence]) -> str:
        self._hashes |= {id(s): fingerprint([s]) for s in sample if id(s) not in self._hashes}
        name = hashlib.sha256("".join(self._hashes[id(s)] for s in sample).encode()).hexdigest()
        self.samples[name] = sample
        return name


def _measure(
    learner: Learner, samples: Mapping[str, Sequence[Sentence]], run: Row, progress: Progress
) -> Row:
    train = samples[run["train"]]
    trained = learner.train(train, run["seed"], progress)
    words = {word for sentence in train for word in sentence.words}
    return {"scores": {name: learner.score(trained, samples[name], words) for name in run["tests"]}}
