"""The parser or segmenter that a study trains again and again, and how it is scored."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self, cast

from jufa.component import Annotator, Component, Progress, Training, no_progress
from jufa.errors import DataError, UsageError
from jufa.evaluate import evaluate
from jufa.models import Model, find_algorithm
from jufa.pipeline import Pipeline
from jufa.study.table import Row
from jufa.text import Sentence
from jufa.text.tree import tree_fault
from jufa.treebank import sentence_faults

MEASURES = {
    "parser": {"UAS": "uas", "LAS": "las"},
    "segmenter": {"F": "words", "OOV recall": "oov_recall"},
}
QUICK: dict[str, dict[str, Any]] = {"beam": {"beam": 4, "epochs": 4, "runs": 1}}


@dataclass(frozen=True)
class Learner:
    task: str = "parser"
    algorithm: str | None = None
    full: bool = False
    """Train with the algorithm's own defaults, even where a study has quicker settings."""

    def __post_init__(self) -> None:
        if self.task not in MEASURES:
            raise UsageError(f"cannot study a {self.task!r}; choose from {', '.join(MEASURES)}")
        find_algorithm(self.task, self.algorithm)

    @classmethod
    def for_corpus(
        cls,
        corpus: Sequence[Sentence],
        task: str | None = None,
        algorithm: str | None = None,
        full: bool = False,
    ) -> Self:
        """With no task, a parser if the corpus has trees, and otherwise a segmenter."""
        return cls(task or ("parser" if has_trees(corpus) else "segmenter"), algorithm, full)

    @property
    def parses(self) -> bool:
        return self.task == "parser"

    @property
    def measures(self) -> list[str]:
        """The first is the one that findings are judged by."""
        return list(MEASURES[self.task])

    @property
    def settings(self) -> Row:
        name = find_algorithm(self.task, self.algorithm).algorithm
        options = {} if self.full else QUICK.get(name, {})
        return {"task": self.task, "algorithm": name, "options": options}

    def usable(self, corpus: Sequence[Sentence]) -> list[Sentence]:
        """The sentences that it can learn from. Each broken tree is reported and left out."""
        sentences = [sentence for sentence in corpus if sentence.words]
        if not sentences:
            raise DataError("a corpus holds no sentences; give an annotated one")
        if not self.parses:
            return sentences
        if not has_trees(sentences):
            remedy = "give a treebank, or study segmentation with --task segmenter"
            raise DataError(f"has no trees; {remedy}", sentences[0].place)
        sound = []
        for sentence in sentences:
            if tree_fault(sentence):
                logging.getLogger(__name__).warning("%s (left out)", sentence_faults(sentence)[0])
            else:
                sound.append(sentence)
        if not sound:
            raise DataError("every tree is broken; correct the HEAD column", sentences[0].place)
        return sound

    def train(
        self, sentences: Sequence[Sentence], seed: int = 0, progress: Progress = no_progress
    ) -> Component:
        training = Training(seed=seed, progress=progress)
        trainer = find_algorithm(self.task, self.algorithm)
        return trainer.train(sentences, training, **self.settings["options"])

    def predict(self, trained: Component, gold: Sequence[Sentence]) -> list[Sentence]:
        """One result for each sentence. A parser is given its words and tags."""
        if not self.parses:
            nlp = Pipeline(Model([trained]))
            return [_segmented(nlp, sentence.text) for sentence in gold]
        parsed = [sentence.copy(without=("heads", "deprels")) for sentence in gold]
        for sentence in parsed:
            cast(Annotator, trained).annotate(sentence)
        return parsed

    def score(self, trained: Component, gold: Sequence[Sentence], vocabulary: set[str]) -> Row:
        scores = evaluate(gold, self.predict(trained, gold), vocabulary=vocabulary).to_dict()
        return {name: scores.get(key) for name, key in MEASURES[self.task].items()}

    def __str__(self) -> str:
        options = ", ".join(f"{name} {value}" for name, value in self.settings["options"].items())
        given = ", given words and tags; punctuation counts" if self.parses else ""
        return f"the {self.settings['algorithm']} {self.task} ({options or 'its defaults'}){given}"


def has_trees(sentences: Sequence[Sentence]) -> bool:
    return any(sentence.has("heads") for sentence in sentences)


def _segmented(nlp: Pipeline, text: str) -> Sentence:
    pieces = nlp.analyse(text, ()).sentences
    return Sentence(
        text,
        [word for piece in pieces for word in piece.words],
        [start for piece in pieces for start in piece.starts],
        [end for piece in pieces for end in piece.ends],
    )
