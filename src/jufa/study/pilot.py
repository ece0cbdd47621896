"""One quick trial of general data, domain data and both, on a small annotated domain."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from jufa.component import Progress
from jufa.evaluate import Comparison, Difference, paired_bootstrap
from jufa.study.learner import MEASURES, Learner
from jufa.study.samples import first_words, folds, shuffled
from jufa.study.table import Row
from jufa.study.tags import with_shared_tags
from jufa.text import Sentence

MIN_SENTENCES = 50
MAX_WORDS = {"parser": 100_000, "segmenter": 2_000_000}
"""Of each corpus, so that a trial takes about a minute at most."""
RESAMPLES = 1_000


@dataclass(frozen=True)
class Pilot:
    measure: str
    general_sentences: int
    domain_sentences: int
    test_sentences: int
    mixed_over_general: Difference
    mixed_over_domain: Difference
    domain_over_general: Difference
    doubling: Difference
    """The domain's sentences alone, against half of them."""

    @property
    def verdict(self) -> Literal["mix", "build"] | None:
        """None if the domain's sentences made no clear difference, which few may not."""
        if max(self.mixed_over_general.low, self.domain_over_general.low) <= 0:
            return None
        return "mix" if self.mixed_over_domain.difference > 0 else "build"

    @property
    def scores(self) -> dict[str, float]:
        both, alone = self.mixed_over_general, self.domain_over_general
        return {"general": both.second, "domain": alone.first, "mixed": both.first}

    def describe(self) -> list[str]:
        general, domain, mixed = self.scores.values()
        return [
            f"On {self.test_sentences:,} held-out sentences, {self.measure} is {general:.1f} from "
            f"{self.general_sentences:,} general sentences, {domain:.1f} from "
            f"{self.domain_sentences:,} of the domain's, and {mixed:.1f} from both.",
            f"Adding the domain's changes it by {_text(self.mixed_over_general)}, and adding the "
            f"general ones by {_text(self.mixed_over_domain)}.",
            f"The last doubling of the domain's sentences changed it by {_text(self.doubling)}.",
        ]

    def to_dict(self) -> Row:
        fields = {k: v.to_dict() if isinstance(v, Difference) else v for k, v in vars(self).items()}
        return fields | {name: round(score, 2) for name, score in self.scores.items()}


def run_pilot(
    general: Sequence[Sentence], domain: Sequence[Sentence], learner: Learner, progress: Progress
) -> Pilot:
    general = first_words(shuffled(general, 0), MAX_WORDS[learner.task])
    if learner.parses:
        general, retagged, _ = with_shared_tags(general, {"": domain})
        domain = retagged[""]
    ((own, test),) = folds(domain, 1)
    own = first_words(own, MAX_WORDS[learner.task])
    name, measure = next(iter(MEASURES[learner.task].items()))

    def tried(stage: str, sentences: Sequence[Sentence]) -> Comparison:
        trained = learner.train(sentences, 0, lambda step, *n: progress(f"{stage}: {step}", *n))
        return Comparison(test, learner.predict(trained, test))

    def lead(first: Comparison, second: Comparison) -> Difference:
        return paired_bootstrap(first, second, samples=RESAMPLES)[measure]

    outside, mixed = tried("general", general), tried("both", general + own)
    alone, half = tried("domain", own), tried("half", own[: (len(own) + 1) // 2])
    leads = lead(mixed, outside), lead(mixed, alone), lead(alone, outside), lead(alone, half)
    return Pilot(name, len(general), len(own), len(test), *leads)


def _text(lead: Difference) -> str:
    return f"{lead.difference:+.1f} (95% interval {lead.low:+.1f} to {lead.high:+.1f})"
