"""Teaching the starting model what a project has proofread, and measuring the learning curve."""

import json
import zlib
from contextlib import suppress
from dataclasses import dataclass, replace

from jufa.component import Progress, Training, no_progress
from jufa.errors import UsageError
from jufa.models import Model
from jufa.parsers.base import Parser
from jufa.parsers.labeller import Labeller
from jufa.parsers.trees import gold_trees
from jufa.pipeline import Pipeline
from jufa.pipeline.training import train
from jufa.text import Sentence
from jufa.text.sentence import TAGS
from jufa.treebank import Agreement, Scheme, agree, sentence_faults
from jufa.workbench.assistant import Assistant
from jufa.workbench.database import now
from jufa.workbench.errors import RuleError
from jufa.workbench.labels import has_relation
from jufa.workbench.project import START, Project, load_model
from jufa.workbench.ranking import proofread, rerank

MIN_SENTENCES = 10
HELD_OUT, MAX_HELD_OUT = 5, 500
"""One sentence in five is held out, up to this many."""
SHARES = (4, 2, 1)
"""The curve's points have a quarter, a half and all of the rest."""


@dataclass(frozen=True)
class Retraining:
    project: Project
    person: str

    def __call__(self, progress: Progress = no_progress) -> dict[str, int]:
        """A model of all the sentences is adopted, unless the curve ends below its start."""
        scheme = self.project.scheme
        with self.project.reading() as db:
            start = load_model(db, START)
            sentences = [s for s in proofread(db, -1) if not sentence_faults(s, scheme)]
        require_enough(len({sentence.text for sentence in sentences}))
        # In an order that does not depend on the other sentences, so runs hold out much the same.
        sentences.sort(key=lambda sentence: zlib.crc32(sentence.text.encode()))
        held = sentences[: min(len(sentences) // HELD_OUT, MAX_HELD_OUT)]
        held_texts = {sentence.text for sentence in held}
        rest = [sentence for sentence in sentences if sentence.text not in held_texts]

        sizes = [len(rest) // share for share in SHARES]
        curve = [{"sentences": 0, **_scores(start, held, scheme)}]
        for step, size in enumerate(sizes):
            progress("training", sum(sizes[:step]), sum(sizes) + len(sentences))
            model = _trained(start, rest[:size], scheme)
            curve.append({"sentences": size, **_scores(model, held, scheme)})
        progress("training", sum(sizes), sum(sizes) + len(sentences))
        adopted = curve[-1]["las"] >= curve[0]["las"]
        content = self._final(start, sentences, curve[-1]) if adopted else None

        with self.project.writing() as db:
            training = db.execute(
                """INSERT INTO trainings (author, time, sentences, held_out, curve, adopted)
                   VALUES (?, ?, ?, ?, ?, ?)""",
                [self.person, now(), len(sentences), len(held), json.dumps(curve), adopted],
            ).lastrowid
            if content:
                db.execute("DELETE FROM models WHERE training != ?", [START])
                db.execute("INSERT INTO models VALUES (?, ?)", [training, content])
        rerank(self.project, progress)
        return {"sentences": len(sentences), "adopted": adopted}

    def _final(self, start: Model, sentences: list[Sentence], scores: dict[str, float]) -> bytes:
        model = _trained(start, sentences, self.project.scheme)
        data = {"sentences": len(sentences), "words": sum(map(len, sentences))}
        model.card |= {
            "recipe": {"task": "pipeline", "scheme": self.project.scheme.name},
            "data": [{"file": self.project.path.name, **data}],
            "scores": {"held out": {k: v for k, v in scores.items() if k != "sentences"}},
        }
        return model.to_bytes()


def require_enough(sentences: int) -> None:
    if sentences < MIN_SENTENCES:
        raise RuleError("too_few", f"proofread {MIN_SENTENCES} different sentences, then retrain")


def headline(agreement: Agreement, scheme: Scheme) -> dict[str, float]:
    names = {"words": "words", "tags": scheme.tag_column, "uas": "uas", "las": "las"}
    return {name: round(agreement.scores.get(key, 0), 2) for name, key in names.items()}


def _scores(model: Model, held: list[Sentence], scheme: Scheme) -> dict[str, float]:
    """Of what an annotator would be given."""
    assistant = Assistant(model, scheme)
    drafts = (assistant.complete(assistant.cut(s.text), confidence=False) for s in held)
    return headline(agree(held, drafts), scheme)


def _trained(start: Model, sentences: list[Sentence], scheme: Scheme) -> Model:
    """`start` continued. The default model stands in for what it lacks or cannot continue."""
    default = Model.load()
    if not start.fills("heads"):
        own = {part.task: part for part in start.parts if part.task == "segmenter"}
        start = Model([own.get(part.task, part) for part in default.parts], start.card)
    with suppress(UsageError):
        return _continued(start, sentences, scheme)
    return _continued(default, sentences, scheme)


def _continued(base: Model, sentences: list[Sentence], scheme: Scheme) -> Model:
    if scheme.tag_column == "xpos" and base.fills("upos"):
        # With its own UPOS beside the scheme's tags, the parser can still use what it knew.
        nlp = Pipeline(base)
        sentences = [replace(s, upos=[tag for _, tag in nlp.tag(s.words)]) for s in sentences]
    else:
        other = [column for column in TAGS if column != scheme.tag_column]
        sentences = [sentence.copy(without=other) for sentence in sentences]
    model = train("pipeline", sentences, base=base)
    *others, last = model.parts
    parser = last.component
    if isinstance(parser, Parser) and _has_foreign(parser.labeller.labels, scheme):
        # The labels of another scheme would crowd out the new ones.
        trees = gold_trees(sentences, parser.max_words)
        labeller = Labeller.train(sentences, trees, parser.reader, Training())
        model = Model([*others, replace(parser, labeller=labeller)])
    model.card = {"continues": base.card}
    return model


def _has_foreign(labels: list[str], scheme: Scheme) -> bool:
    return not all(has_relation(scheme, label.partition(":")[0]) for label in labels)
