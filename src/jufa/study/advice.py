"""Should I build a treebank for my domain, and how large?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from jufa.component import Progress, no_progress
from jufa.errors import DataError, UsageError
from jufa.models import Model
from jufa.pipeline import Pipeline
from jufa.study.distance import FAR, NEAR, Distance, Profile, reference
from jufa.study.domain_findings import FEW, MANY, MATCHES_FAR
from jufa.study.domains import without_overlap
from jufa.study.learner import Learner, has_trees
from jufa.study.parts import Part, unlike_parts
from jufa.study.pilot import MIN_SENTENCES, Pilot, run_pilot
from jufa.study.samples import first_words, shuffled
from jufa.study.table import Row
from jufa.text import Sentence
from jufa.treebank import stats, vocabulary

Verdict = Literal["general", "mix", "build"]
MEASURED, RULE = "measured", "rule of thumb"
MIN_WORDS = 200
MAX_CHARACTERS = 4_000_000
"""Of a longer text, runs of lines are taken evenly from end to end."""
RUN = 50
PARSED_WORDS = 5_000
PAPER_SENTENCES = 128_738
NEAR_WORTH = 10_000
"""The near domain's sentences that the paper's general treebank is worth. No smaller one can be."""
BY_DISTANCE: dict[str, Verdict] = {"near": "general", "middling": "mix", "far": "build"}
SENTENCES: dict[Verdict, int] = {"general": 0, "mix": FEW, "build": MANY}
SUMMARIES: dict[Verdict, str] = {
    "general": "Use the general model, if its annotation scheme suits you.",
    "mix": "Mix: train on the general corpus and about {:,} sentences of the domain together.",
    "build": "Build a corpus of about {:,} sentences for the domain.",
}
RULES: dict[Verdict, str] = {
    "general": "In a near domain, a large general treebank is worth 10,000 of the domain's "
    f"sentences, so one of under {MANY:,} is not worth building.",
    "mix": f"Up to {FEW:,} domain sentences, adding the general treebank clearly helps.",
    "build": f"In a far domain, {MATCHES_FAR:,} sentences match the general treebank. Mix the two "
    f"up to {FEW:,}; from {MANY:,}, the domain's do as well alone.",
}


class Statement(NamedTuple):
    basis: str
    """"measured" on the given data, or a "rule of thumb" from Qiu, Shi and Wang (2015)."""
    text: str


@dataclass(frozen=True)
class Advice:
    verdict: Verdict
    basis: str
    """Of the verdict, which is measured if a trial on annotated domain sentences decided it."""
    sentences: int
    """About how many annotated domain sentences to have in all."""
    statements: list[Statement]
    distance: Distance
    parts: list[Part]
    pilot: Pilot | None

    @property
    def summary(self) -> str:
        return SUMMARIES[self.verdict].format(self.sentences)

    def to_dict(self) -> Row:
        return {
            "verdict": self.verdict,
            "basis": self.basis,
            "sentences": self.sentences,
            "summary": self.summary,
            "statements": [statement._asdict() for statement in self.statements],
            "distance": self.distance.kind,
            "domain": self.distance.domain.to_dict(),
            "general": self.distance.general.to_dict(),
            "parts": [
                {"sentences": len(p.sentences), "share": round(p.share, 2), "typical": p.typical}
                for p in self.parts
            ],
            "pilot": self.pilot and self.pilot.to_dict(),
        }


def advise(
    general: Sequence[Sentence],
    domain: str | Sequence[str] | Sequence[Sentence],
    *,
    task: str | None = None,
    progress: Progress = no_progress,
) -> Advice:
    """Whether to use the general model, to mix or to build. `domain` is text or a small corpus.

    `task` is "parser" or "segmenter"; by default the first, if `general` has trees.
    """
    learner = Learner.for_corpus(general, task)
    general = learner.usable(general)
    items = domain.splitlines() if isinstance(domain, str) else domain
    sentences = [item for item in items if isinstance(item, Sentence)]
    if 0 < len(sentences) < len(items):
        raise UsageError("give the domain as texts or as sentences, not both")
    found: list[str] = []
    pilot = None
    if sentences and (has_trees(sentences) or not learner.parses):
        sentences = _enough(learner.usable(sentences))
        general = without_overlap(general, sentences, found)
        seen, own = reference(general)
        known = vocabulary(seen)
        distance = Distance(Profile.of(sentences, known), Profile.of(own, known))
        if len(sentences) >= MIN_SENTENCES:
            pilot = run_pilot(general, sentences, learner, progress)
    else:
        lines = [item if isinstance(item, str) else item.text for item in items]
        sentences, distance = _from_text(general, lines, learner.parses, found, progress)
    parts = unlike_parts(sentences)

    shown = pilot and pilot.verdict
    verdict = shown or BY_DISTANCE[distance.kind]
    if verdict == "general" and not shown and len(general) < NEAR_WORTH:
        verdict = "mix"
    wanted = SENTENCES[verdict]
    if pilot and shown and len(sentences) >= wanted:
        wanted = len(sentences) * (2 if pilot.doubling.low > 0 else 1)
    found += _describe(sentences, distance, parts) + (pilot.describe() if pilot else [])
    rules = _rules(verdict, distance, len(general), learner.parses, bool(parts), bool(pilot))
    statements = [Statement(MEASURED, text) for text in found]
    statements += [Statement(RULE, text) for text in rules]
    return Advice(verdict, MEASURED if shown else RULE, wanted, statements, distance, parts, pilot)


def _from_text(
    general: list[Sentence], lines: list[str], parses: bool, notes: list[str], progress: Progress
) -> tuple[list[Sentence], Distance]:
    """The general corpus's held-out text is cut and parsed just as the domain's, errors and all."""
    lines = list(dict.fromkeys(lines))
    if (step := -(-sum(map(len, lines)) // MAX_CHARACTERS)) > 1:
        lines = [line for number, line in enumerate(lines) if number // RUN % step == 0]
        notes.append(f"The text is long, so one run of {RUN} lines in every {step} was read.")
    seen, own = reference(general)
    nlp = Pipeline(Model([Learner("segmenter").train(seen, progress=progress)]))
    known = vocabulary(seen)
    notes.append("The text was cut by a segmenter trained on the general corpus.")

    def cut(texts: list[str]) -> list[Sentence]:
        return [sentence for text in texts for sentence in nlp.analyse(text, ()).sentences]

    def profile(sentences: list[Sentence]) -> Profile:
        found = Profile.of(sentences, known)
        if not parses:
            return found
        sample = first_words(shuffled(sentences, 0), PARSED_WORDS)
        docs = Pipeline(Model.load()).pipe(sentence.text for sentence in sample)
        trees = stats(sentence for doc in docs for sentence in doc.sentences)
        return found._replace(dependency_distance=trees.mean_dependency_distance)

    sentences = _enough(cut(lines))
    return sentences, Distance(profile(sentences), profile(cut([s.text for s in own])))


def _enough(sentences: list[Sentence]) -> list[Sentence]:
    if (words := sum(map(len, sentences))) < MIN_WORDS:
        raise DataError(
            f"the domain's {words} words are too few to judge; give {MIN_WORDS} or more"
        )
    return sentences


def _describe(sentences: list[Sentence], distance: Distance, parts: list[Part]) -> list[str]:
    ours, theirs = distance
    said = [
        f"The domain has {len(sentences):,} sentences, and {distance}.",
        f"Its sentences average {ours.sentence_length:.1f} words, against "
        f"{theirs.sentence_length:.1f}.",
    ]
    if ours.dependency_distance and theirs.dependency_distance:
        source = "" if has_trees(sentences) else ", in the default model's trees for a sample"
        said.append(
            f"Its dependencies span {ours.dependency_distance:.1f} words, against "
            f"{theirs.dependency_distance:.1f}{source}."
        )
    for number, part in enumerate(parts, 1):
        said.append(
            f"Unlike part {number} of {len(parts)} holds {part.share:.0f}% of the words. Typical "
            f"of it: {' '.join(part.typical)}"
        )
    return said if parts else [*said, "No unlike parts were found in it."]


def _rules(
    verdict: Verdict, distance: Distance, size: int, parses: bool, parted: bool, tried: bool
) -> list[str]:
    rules = {
        f"By its unseen words the domain is {distance.kind}: {distance.excess:+.1f} points, where "
        f"near is under {NEAR:g} and far over {FAR:g}.": True,
        RULES[verdict]: True,
        "A domain made of unlike parts should be split: judge each part, and annotate some of "
        "each.": parted,
        f"These rules come from a general treebank of {PAPER_SENTENCES:,} sentences. Yours has "
        f"{size:,}, so domain data will pay sooner.": size < PAPER_SENTENCES / 4,
        f"A general corpus of under {NEAR_WORTH:,} sentences is too small to stand in for even a "
        "near domain's.": size < NEAR_WORTH and distance.kind == "near" and verdict == "mix",
        "They were found for parsing, not for segmentation.": not parses,
        "They assume that the domain follows the general corpus's annotation scheme. With "
        f"{MIN_SENTENCES} or more annotated sentences as the domain, jufa measures the gain "
        "instead.": not tried,
    }
    return [rule for rule, applies in rules.items() if applies]
