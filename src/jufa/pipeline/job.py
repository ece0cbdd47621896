"""Training from files to a file, with the card that records it."""

import os
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from jufa.component import Progress, Training, no_progress
from jufa.errors import DataError, Place, UsageError
from jufa.features.templates import Templates
from jufa.files import FilePath, atomic_write, display_name, read_lines, refuse_overwriting
from jufa.formats.partial import read_partial
from jufa.formats.word_lists import Entry, read_word_list
from jufa.models import Model
from jufa.pipeline.corpora import describe_corpus, read_corpus, read_raw
from jufa.pipeline.pipeline import Pipeline
from jufa.pipeline.scoring import GivenLevel, headline_scores
from jufa.pipeline.training import train
from jufa.segmenters.template_sets import NAMED_SETS, named_templates
from jufa.taggers.base import Tagger
from jufa.taggers.continuing import in_own_column
from jufa.text import Column, Sentence
from jufa.text.sentence import TAGS

HELD_OUT = 5
"""A trial run holds out one sentence in this many."""
MIN_HELD_WORDS = 100
JUDGED_BY: dict[str, tuple[str, tuple[Column, ...]]] = {
    "tagger": ("tags", TAGS),
    "parser": ("trees", ("heads",)),
}


@dataclass(frozen=True)
class Job:
    task: str
    files: Sequence[FilePath]
    _: KW_ONLY
    dev: FilePath | None = None
    general_dev: FilePath | None = None
    """Data from outside the domain, to measure what continuing `base` loses."""
    algorithm: str | None = None
    base: FilePath | None = None
    lexicons: Sequence[FilePath] = ()
    partial: Sequence[FilePath] = ()
    word_lists: Sequence[FilePath] = ()
    raw_text: Sequence[FilePath] = ()
    estimate: bool = False
    """With `base` and no `dev`, measure the gain by a trial run that holds some sentences out."""
    templates: str | None = None
    format: str | None = None
    encoding: str | None = None
    seed: int = 0
    options: dict[str, Any] = field(default_factory=dict)

    def run(self, output: FilePath, threads: int = 1, progress: Progress = no_progress) -> Model:
        """Train, score and save. If anything fails, a file already at `output` stays as it was."""
        refuse_overwriting(self.inputs(), output)
        with atomic_write(output, binary=True) as file:  # A bad path fails before the long work.
            if self.general_dev and self.base is None:
                raise UsageError("--general-dev measures what --from loses; give both, or --dev")
            base = None if self.base is None else Model.load(self.base)
            corpora = [self._read(path) for path in self.files]
            held_out = {"dev": self.dev, "general dev": self.general_dev}
            gold = {name: self._read(path) for name, path in held_out.items() if path is not None}
            for sentences in gold.values():
                self._require_gold(sentences)
            options = self._file_options(output) | self.options
            training = Training(gold.get("dev", ()), self.seed, threads, progress)
            sentences, about = self.examples([s for corpus in corpora for s in corpus], training)
            options |= {"algorithm": self.algorithm, "base": base}
            model = train(self.task, sentences, training, **options)
            scores = self._scores(model, base, gold)
            if base and self.estimate and self.dev is None:
                rest, held = _trial_split(corpora)
                if held:
                    labelled = replace(training, progress=lambda s, *n: progress(f"trial: {s}", *n))
                    trial = train(self.task, rest, labelled, **options)
                    scores = self._scores(trial, base, {"held out": held}) | scores
            model.card = {
                "recipe": self._recipe(),
                "data": list(map(describe_corpus, self.files, corpora)),
                "scores": scores,
                **about,
            } | ({"continues": base.card} if base else {})
            if base and base.fills("heads") and not model.fills("heads"):
                model.card["warning"] = "the parser was left out, as it cannot read the new tags"
            file.write(model.to_bytes())
        if "checkpoint" in options and "checkpoint" not in self.options:
            options["checkpoint"].unlink(missing_ok=True)
        return model

    def inputs(self) -> list[FilePath | None]:
        """The files that the model must not replace."""
        named = self.dev, self.general_dev, self.templates, self.options.get("checkpoint")
        more = *self.lexicons, *self.partial, *self.word_lists, *self.raw_text
        return [*self.files, *more, *named, self.options.get("rules")]

    def examples(
        self, gold: list[Sentence], training: Training
    ) -> tuple[list[Sentence], dict[str, Any]]:
        """The sentences to learn from, and what the card should add about them."""
        return gold, {}

    def _read(self, path: FilePath) -> list[Sentence]:
        return read_corpus(path, self.format, self.encoding)

    def _require_gold(self, held_out: list[Sentence]) -> None:
        name, columns = JUDGED_BY.get(self.task, ("", ()))
        if columns and not any(s.has(column) for s in held_out for column in columns):
            problem = f"has no {name} to score a {self.task} by; give annotated held-out data"
            raise DataError(problem, held_out[0].place)

    def _entries(self, path: FilePath) -> list[Entry]:
        if entries := list(read_word_list(path)):
            return entries
        raise DataError("holds no words; write one a line", Place(display_name(path), 1))

    def _file_options(self, output: FilePath) -> dict[str, Any]:
        options: dict[str, Any] = {}
        if self.algorithm == "transformer":
            options["checkpoint"] = Path(f"{output}.checkpoint")
        if self.lexicons:
            options["lexicons"] = list(map(self._entries, self.lexicons))
        for name, paths, read in (
            ("partial", self.partial, partial(read_partial, encoding=self.encoding)),
            ("words", self.word_lists, self._entries),
            ("raw", self.raw_text, partial(read_raw, encoding=self.encoding)),
        ):
            if paths:
                options[name] = [item for path in paths for item in read(path)]
        if self.templates and self.templates.lower() in map(str.lower, NAMED_SETS):
            options["templates"] = named_templates(self.templates)
        elif self.templates and self.templates != "-" and not os.access(self.templates, os.F_OK):
            problem = f"is neither a file nor a named set; choose from {', '.join(NAMED_SETS)}"
            raise DataError(problem, Place(self.templates))
        elif self.templates:
            options["templates"] = Templates.parse(read_lines(self.templates), self.templates)
        if self.templates and self.task == "pipeline":
            raise UsageError("templates are for one task; train the segmenter or the tagger alone")
        return options

    def _recipe(self) -> dict[str, Any]:
        recipe = {
            "task": self.task,
            "algorithm": self.algorithm,
            "templates": self.templates and Path(self.templates).name,
            "lexicons": [Path(path).name for path in self.lexicons],
            "partial": [Path(path).name for path in self.partial],
            "words": [Path(path).name for path in self.word_lists],
            "raw": [Path(path).name for path in self.raw_text],
        }
        options = {k: v for k, v in self.options.items() if k != "checkpoint"}
        if "rules" in options:
            options["rules"] = Path(options["rules"]).name
        if "encoder" in options and Path(options["encoder"]).is_dir():
            options["encoder"] = Path(options["encoder"]).name
        return {k: v for k, v in recipe.items() if v} | options | {"seed": self.seed}

    def _scores(
        self, model: Model, base: Model | None, gold: dict[str, list[Sentence]]
    ) -> dict[str, dict[str, float]]:
        given: GivenLevel = "text" if self.task in ("segmenter", "pipeline") else "words"
        scores = {}
        for name, sentences in gold.items():
            for tagger in model.filling(*TAGS):
                if isinstance(tagger, Tagger):
                    sentences = list(in_own_column(tagger.labels, sentences))
            scores[name] = after = headline_scores(Pipeline(model), sentences, given)
            if base and (before := headline_scores(Pipeline(base), sentences, given)):
                scores[f"{name}, before"] = before
                scores[f"{name}, change"] = {
                    k: round(v - before[k], 2) for k, v in after.items() if k in before
                }
        return scores


def _trial_split(corpora: Sequence[list[Sentence]]) -> tuple[list[Sentence], list[Sentence]]:
    """The sentences to train on, and the end of each file to score, if that is enough to tell.

    Neighbouring sentences share words, so a random sample would overstate the gain.
    """
    cuts = [len(corpus) - len(corpus) // HELD_OUT for corpus in corpora]
    rest = [s for corpus, cut in zip(corpora, cuts, strict=True) for s in corpus[:cut]]
    seen = {sentence.text for sentence in rest}
    ends = (s for corpus, cut in zip(corpora, cuts, strict=True) for s in corpus[cut:])
    held = [sentence for sentence in ends if sentence.text not in seen]
    return rest, held if sum(map(len, held)) >= MIN_HELD_WORDS else []
