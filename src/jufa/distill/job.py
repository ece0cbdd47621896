"""Training from raw files and a teacher, as well as from gold files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jufa.component import Training
from jufa.distill.labelling import label
from jufa.errors import DataError, UsageError
from jufa.files import FilePath, display_name
from jufa.models import Model
from jufa.pipeline.corpora import describe_corpus, read_raw
from jufa.pipeline.job import Job
from jufa.pipeline.pipeline import Pipeline
from jufa.segmenters.dictionary import UserWords
from jufa.text import Column, Sentence
from jufa.text.tree import check_tree

TAUGHT: dict[str, tuple[Column, ...]] = {
    "segmenter": ("words",),
    "tagger": ("upos", "xpos"),
    "parser": ("heads",),
    "pipeline": ("heads",),
}
"""For each task, the columns of which a teacher must fill one."""


@dataclass(frozen=True, kw_only=True)
class Distillation(Job):
    """`files` hold the gold, and may be none."""

    teacher: FilePath
    raw: Sequence[FilePath]
    cache: FilePath | None = None
    user_words: UserWords = ()
    """Words that the teacher keeps whole, so that the student learns them."""
    min_confidence: float = 0.0
    gold_weight: int = 2

    def inputs(self) -> list[FilePath | None]:
        return [*super().inputs(), *self.raw, self.teacher, self.cache]

    def examples(
        self, gold: list[Sentence], training: Training
    ) -> tuple[list[Sentence], dict[str, Any]]:
        teacher = Model.load(self.teacher)
        if not any(map(teacher.fills, TAUGHT[self.task])):
            raise UsageError(f"this teacher cannot teach a {self.task}; choose another --task")
        if "heads" in TAUGHT[self.task]:
            for sentence in gold:  # before any long work
                check_tree(sentence)
        lines = [
            line for path in self.raw for line in read_raw(path, self.encoding, "give it to --gold")
        ]
        nlp = Pipeline(teacher, self.user_words)
        labelled = label(nlp, lines, self.cache, training.threads, training.progress)
        kept = [sentence for sentence, confidence in labelled if confidence >= self.min_confidence]
        if not kept:
            surest = max(confidence for _, confidence in labelled)
            raise DataError(f"the teacher's surest sentence has {surest}; lower --min-confidence")
        about = {
            "raw files": [Path(display_name(path)).name for path in self.raw],
            "sentences labelled": len(labelled),
            "kept": describe_corpus("model-labelled", kept),
            "min confidence": self.min_confidence,
            "gold weight": self.gold_weight,
            "teacher": teacher.card,
        }
        note = "Its training data is wholly or partly model-labelled."
        return gold * self.gold_weight + kept, {"note": note, "distillation": about}
