"""Training from files to a file, with the card that records it."""

import hashlib
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any

from jufa.component import Progress, Training, no_progress
from jufa.errors import DataError, Place, UsageError
from jufa.features.templates import Templates
from jufa.files import FilePath, atomic_write, display_name, read_lines, refuse_overwriting
from jufa.formats import read_sentences
from jufa.formats.word_lists import read_word_list
from jufa.models import Model
from jufa.pipeline.pipeline import Pipeline
from jufa.pipeline.scoring import GivenLevel, headline_scores
from jufa.pipeline.training import train
from jufa.segmenters.template_sets import NAMED_SETS, named_templates
from jufa.text import Sentence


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
    templates: str | None = None
    format: str | None = None
    encoding: str | None = None
    seed: int = 0
    options: dict[str, Any] = field(default_factory=dict)

    def run(self, output: FilePath, threads: int = 1, progress: Progress = no_progress) -> Model:
        """Train, score and save. If anything fails, a file already at `output` stays as it was."""
        refuse_overwriting(self.inputs(), output)
        with atomic_write(output, binary=True) as file:  # A bad path fails before the long work.
            base = None if self.base is None else Model.load(self.base)
            corpora = [self._read(path) for path in self.files]
            held_out = {"dev": self.dev, "general dev": self.general_dev}
            gold = {name: self._read(path) for name, path in held_out.items() if path is not None}
            options = self._file_options(output) | self.options
            training = Training(gold.get("dev", ()), self.seed, threads, progress)
            sentences, about = self.examples([s for corpus in corpora for s in corpus], training)
            model = train(
                self.task,
                sentences,
                training,
                algorithm=self.algorithm,
                base=base,
                **options,
            )
            model.card = {
                "recipe": self._recipe(),
                "data": list(map(describe_corpus, self.files, corpora)),
                "scores": self._scores(model, base, gold),
                **about,
            } | ({"continues": base.card} if base else {})
            file.write(model.to_bytes())
        if "checkpoint" in options and "checkpoint" not in self.options:
            options["checkpoint"].unlink(missing_ok=True)
        return model

    def inputs(self) -> list[FilePath | None]:
        """The files that the model must not replace."""
        named = self.dev, self.general_dev, self.templates, self.options.get("checkpoint")
        return [*self.files, *self.lexicons, *named, self.options.get("rules")]

    def examples(
        self, gold: list[Sentence], training: Training
    ) -> tuple[list[Sentence], dict[str, Any]]:
        """The sentences to learn from, and what the card should add about them."""
        return gold, {}

    def _read(self, path: FilePath) -> list[Sentence]:
        return read_corpus(path, self.format, self.encoding)

    def _file_options(self, output: FilePath) -> dict[str, Any]:
        options: dict[str, Any] = {}
        if self.algorithm == "transformer":
            options["checkpoint"] = Path(f"{output}.checkpoint")
        if self.lexicons:
            options["lexicons"] = [list(read_word_list(path)) for path in self.lexicons]
        if self.templates and self.templates.lower() in map(str.lower, NAMED_SETS):
            options["templates"] = named_templates(self.templates)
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
            scores[name] = after = headline_scores(Pipeline(model), sentences, given)
            if base:
                before = headline_scores(Pipeline(base), sentences, given)
                scores[f"{name}, before"] = before
                scores[f"{name}, change"] = {k: round(after[k] - v, 2) for k, v in before.items()}
        return scores


def read_corpus(path: FilePath, format: str | None, encoding: str | None) -> list[Sentence]:
    """All of a file's sentences, of which there must be some."""
    if sentences := list(read_sentences(path, format, encoding)):
        return sentences
    raise DataError("holds no sentences; give an annotated corpus", Place(display_name(path), 1))


def describe_corpus(path: FilePath, sentences: Sequence[Sentence]) -> dict[str, Any]:
    """A card's entry. The folder is left out, since models get shared."""
    digest = hashlib.sha256()
    for s in sentences:
        for cells in (s.words, s.upos, s.xpos, s.deprels):
            digest.update(f"{' '.join(filter(None, cells))}\n".encode(errors="surrogatepass"))
        digest.update(f"{s.heads}\n".encode())
    return {
        "file": Path(display_name(path)).name,
        "sentences": len(sentences),
        "words": sum(map(len, sentences)),
        "sha256 of the annotation": digest.hexdigest(),
    }
