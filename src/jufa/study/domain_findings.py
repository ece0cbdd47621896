"""Qiu, Shi and Wang's findings on domains, each as a test on one domain's scores."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jufa.study.bench import Estimate, Results
from jufa.study.distance import Distance
from jufa.study.report import Finding
from jufa.study.table import grouped

OWN_PART, WHOLE, SAME_SIZE = "its own part", "the whole domain", "as many from the whole"
MATCHES_FAR, FEW, MANY = 1_000, 2_000, 5_000
"""The paper's numbers of domain sentences."""
NEGLIGIBLE = 0.5
"""A gain that may be nothing, and is surely under this many points, is no help."""
Verdict = tuple[bool | None, str]


class Domain(NamedTuple):
    name: str
    distance: Distance
    sizes: list[int]
    general_sizes: list[int]
    parts: int


def findings(domain: Domain, results: Results) -> list[Finding]:
    judge = _Judge(domain, results)
    tests = {
        "In a near domain, a treebank of under 5,000 sentences does not match the general one; in "
        "a far domain 1,000 sentences do.": judge.worth,
        "Under 2,000 domain sentences, mixing clearly helps.": judge.mixing,
        "Under 2,000 domain sentences, more general data helps more.": judge.more_general,
        "Over 5,000 sentences, mixing helps a near domain, and a far domain does as well "
        "alone.": judge.when_large,
        "A domain made of unlike parts should be split.": judge.splitting,
    }
    return [Finding(f"{domain.name}: {claim}", *test()) for claim, test in tests.items()]


class _Judge:
    def __init__(self, domain: Domain, results: Results) -> None:
        self.domain = domain
        self.results = results
        self.kind = domain.distance.kind
        self.general = domain.general_sizes[-1]
        self.few = [size for size in domain.sizes if size < FEW]

    def scores(self, general: int, sizes: list[int]) -> NDArray[np.float64]:
        """[seeds], averaged over these sizes of the domain."""
        fixed = {"domain": self.domain.name, "general sentences": general}
        rows = [self.results.by_seed(**fixed, **{"domain sentences": size}) for size in sizes]
        return np.mean(rows, axis=0)

    def worth(self) -> Verdict:
        leads = {
            size: Estimate.of(self.scores(0, [size]) - self.scores(self.general, [0]))
            for size in self.domain.sizes
        }
        listed = ", ".join(f"{lead} with {size:,}" for size, lead in leads.items())
        evidence = f"It is {self.kind}. Against the general corpus alone, its own score {listed}."
        ahead = [size for size, lead in leads.items() if lead.positive]
        behind = [size for size, lead in leads.items() if lead.positive is False]
        if self.kind == "near" and any(size < MANY for size in ahead):
            return False, evidence
        if self.kind == "near" and any(size >= MANY for size in behind):
            return True, evidence
        if self.kind == "far" and any(size >= MATCHES_FAR for size in behind):
            return False, evidence
        if self.kind == "far" and any(size <= MATCHES_FAR for size in ahead):
            return True, evidence
        if self.kind == "middling":
            return None, f"{evidence} The claim is about near and far domains only."
        return None, f"{evidence} These sizes do not tell."

    def mixing(self) -> Verdict:
        if not self.few:
            return None, "It needs a size under 2,000."
        gain = Estimate.of(self.scores(self.general, self.few) - self.scores(0, self.few))
        return _if_positive(gain, f"Averaged over those sizes, the general corpus adds {gain}.")

    def more_general(self) -> Verdict:
        less = self.domain.general_sizes[0]
        if not self.few or less == self.general:
            return None, "It needs a size under 2,000, and two sizes of the general corpus."
        gain = Estimate.of(self.scores(self.general, self.few) - self.scores(less, self.few))
        return _if_positive(gain, f"From {less:,} to {self.general:,} general sentences: {gain}.")

    def when_large(self) -> Verdict:
        size = self.domain.sizes[-1]
        gain = Estimate.of(self.scores(self.general, [size]) - self.scores(0, [size]))
        evidence = f"It is {self.kind}. To {size:,} of its sentences, mixing adds {gain}."
        if size < MANY:
            return None, f"{evidence} It needs 5,000."
        if self.kind == "middling":
            return None, f"{evidence} The claim is about near and far domains only."
        if self.kind == "far" and gain.interval is not None:
            return not gain.positive, evidence
        return _if_positive(gain, evidence)

    def splitting(self) -> Verdict:
        if not self.domain.parts:
            return None, "It has no unlike parts that are large enough to test."
        own = self._on_parts(OWN_PART)
        whole, sample = (Estimate.of(own - self._on_parts(other)) for other in (WHOLE, SAME_SIZE))
        return _if_positive(
            whole,
            f"A model for each of its {self.domain.parts} parts scores {whole} against one for "
            f"all, and {sample} against models of the same sizes drawn from the whole.",
        )

    def _on_parts(self, trained_on: str) -> NDArray[np.float64]:
        """[seeds]: the parts' scores, weighted by their words."""
        rows = grouped(self.results.rows, ["domain", "trained on"])[self.domain.name, trained_on]
        measure = self.results.measures[0]
        means = [
            np.average([row[measure] for row in parts], weights=[row["words"] for row in parts])
            for parts in grouped(rows, ["seed"]).values()
        ]
        return np.array(means)


def _if_positive(gain: Estimate, evidence: str) -> Verdict:
    if gain.positive is not None:
        return gain.positive, evidence
    if gain.interval is not None and gain.mean + gain.interval < NEGLIGIBLE:
        return False, evidence
    return None, f"{evidence} The interval does not tell."
