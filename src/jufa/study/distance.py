"""How far a domain lies from a general corpus, by the measures of Qiu, Shi and Wang (2015)."""

from collections.abc import Sequence, Set
from typing import Literal, NamedTuple

from jufa.study.samples import Fold, folds
from jufa.study.table import Row
from jufa.text import Sentence
from jufa.treebank import stats

# The paper's limits, 8% and 17% unseen, are against a news corpus of 128,738 sentences. News of
# that size lacks about 3% of its own held-out words, so the limits lie this far above that rate.
NEAR, FAR = 5.0, 14.0


class Profile(NamedTuple):
    sentence_length: float
    dependency_distance: float | None
    unseen: float
    """The percentage of its words that the general corpus lacks."""

    @classmethod
    def of(cls, sentences: Sequence[Sentence], known: Set[str]) -> "Profile":
        found = stats(sentences, {"": known})
        return cls(
            found.mean_sentence_length, found.mean_dependency_distance, found.unseen_rate[""]
        )

    def to_dict(self) -> Row:
        return {name: value and round(value, 2) for name, value in self._asdict().items()}


class Distance(NamedTuple):
    domain: Profile
    general: Profile
    """Of sentences held out of the general corpus."""

    @property
    def excess(self) -> float:
        return self.domain.unseen - self.general.unseen

    @property
    def kind(self) -> Literal["near", "middling", "far"]:
        return "near" if self.excess < NEAR else "far" if self.excess > FAR else "middling"

    def __str__(self) -> str:
        return (
            f"{self.domain.unseen:.1f}% of its words are unseen in the general corpus, against "
            f"{self.general.unseen:.1f}% of that corpus's own held-out words"
        )


def reference(general: Sequence[Sentence]) -> Fold:
    """The sentences whose words count as seen, and a tenth that gives the corpus's own rate."""
    return folds(general, 1, shares=10)[0]
