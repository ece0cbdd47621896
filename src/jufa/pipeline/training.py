"""Train the components of a model, each on what the ones before it will really give it."""

import inspect
import logging
from collections.abc import Sequence
from dataclasses import fields, replace
from functools import partial
from typing import Any

from jufa.component import Annotator, Component, Training
from jufa.errors import DataError, UsageError
from jufa.learn.settings import Settings
from jufa.models import TASKS, Model, find_algorithm
from jufa.models.model import Part
from jufa.parsers.base import Parser
from jufa.parsers.trees import check_length
from jufa.taggers.base import Tagger
from jufa.taggers.folds import FOLDS, jackknife, retagged
from jufa.text import Column, Sentence
from jufa.text.sentence import TAGS
from jufa.text.tree import check_tree, tree_fault

STAGES = ("segmenter", "tagger", "parser")
WITHOUT_CORPUS = ("partial", "words", "raw")
"""The options from which a segmenter can learn with no annotated sentence."""
LABELS: dict[str, tuple[Column, ...]] = {
    "tagger": TAGS,
    "parser": ("deprels",),
    "pipeline": (*TAGS, "deprels"),
}
LARGE_CORPUS = 300_000
"""From this many words on, two folds stand in for five, and a parser gets no gold-tagged copies."""
MIN_FOLDED = 100
"""With fewer distinct sentences, a tagger that lacks a fold is nothing like the real one."""


def train(
    task: str,
    sentences: Sequence[Sentence],
    training: Training = Training(),  # noqa: B008  (frozen)
    *,
    algorithm: str | None = None,
    base: Model | None = None,
    gold_tags: bool = False,
    **options: Any,
) -> Model:
    """Train a "segmenter", a "tagger", a "parser" (with the tagger it needs) or a "pipeline".

    With `base`, its component for the task is continued and its others are kept, except a parser
    whose tagger has changed its tag set. Each of `options` goes to the algorithms that take it. A
    parser learns from predicted tags unless `gold_tags`.
    """
    classes = _plan(task, algorithm, sentences, base)
    taken = {stage: option_names(cls) for stage, cls in classes.items()}
    if task == "parser" and "tagger" in taken:
        taken["tagger"] &= {"lexicons", "prune"}
    if gold_tags and "parser" not in classes:
        raise UsageError(f"this {task} has no option 'gold-tags'")
    for name in sorted(options.keys() - set().union(*taken.values())):
        raise UsageError(f"this {task} has no option {name.replace('_', '-')!r}")
    if not any(sentences) and not (task == "segmenter" and any(map(options.get, WITHOUT_CORPUS))):
        raise DataError("there is nothing to learn from; give at least one annotated sentence")
    parts: dict[str, Part] = {part.task: part for part in base.parts} if base else {}
    # Whatever a later stage would refuse is refused here, before any long work.
    chosen = {}
    for stage, cls in classes.items():
        chosen[stage] = cls.checked_options(**{k: options[k] for k in options if k in taken[stage]})
        if stage in parts:
            chosen[stage]["base"] = _continued(parts[stage], cls)
        if issubclass(cls, Parser):
            _check_trees(sentences, cls.max_words, options.get("skip_broken", False))
    if training.dev and not base:
        for column in (column for stage in classes for column in LABELS.get(stage, ())):
            _warn_of_new_labels(column, sentences, training.dev)

    def fit(stage: str, examples: Sequence[Sentence], training: Training) -> Component:
        return classes[stage].train(examples, training, **chosen[stage])

    trained: dict[str, Component] = {}
    for stage in classes:
        examples, stage_training = sentences, training
        tagger = trained.get("tagger") or ("tagger" in parts and parts["tagger"].component)
        if stage == "parser" and isinstance(tagger, Annotator) and not gold_tags:
            stage_training = replace(training, dev=[retagged(s, tagger) for s in training.dev])
            refit = partial(fit, "tagger") if "tagger" in trained else None
            examples = _parser_examples(task, sentences, tagger, refit, training)
        trained[stage] = fit(stage, examples, stage_training)
        if stage == "tagger" and stage in parts and _other_tags(parts[stage], trained[stage]):
            # The old parser could not read them, so it is neither kept nor continued.
            parts.pop("parser", None)
            chosen.get("parser", {}).pop("base", None)
    everything = parts | trained
    return Model(everything[stage] for stage in TASKS if stage in everything)


def option_names(algorithm: type[Component]) -> set[str]:
    """A trainer's keyword options; `**settings` stands for the fields of the CRF's `Settings`."""
    names = set()
    for parameter in inspect.signature(algorithm.train).parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY:
            names.add(parameter.name)
        elif parameter.kind is parameter.VAR_KEYWORD:
            names |= {field.name for field in fields(Settings)} - {"seed", "threads"}
    return names


def _plan(
    task: str, algorithm: str | None, sentences: Sequence[Sentence], base: Model | None
) -> dict[str, type[Component]]:
    """The class to train for each stage."""
    inherited = {part.task: part.algorithm for part in base.parts} if base else {}
    if base and ("pipeline" in inherited or algorithm in TASKS["pipeline"]):
        raise UsageError(
            "a transformer or joint model cannot be continued or mixed in; drop --from"
        )
    if task != "pipeline":
        plan = {task: find_algorithm(task, algorithm or inherited.get(task))}
        tagged = any(sentence.has(column) for sentence in sentences for column in TAGS)
        if task == "parser" and tagged and "tagger" not in inherited:
            return {"tagger": find_algorithm("tagger")} | plan
        return plan
    if algorithm in TASKS["pipeline"]:
        return {task: find_algorithm(task, algorithm)}
    known = dict.fromkeys(name for names in TASKS.values() for name in names)
    if algorithm is not None and algorithm not in known:
        raise UsageError(f"no algorithm is called {algorithm!r}; choose from {', '.join(known)}")
    return {
        stage: find_algorithm(
            stage, algorithm if algorithm in TASKS[stage] else inherited.get(stage)
        )
        for stage in STAGES
    }


def _check_trees(sentences: Sequence[Sentence], max_words: int, skip_broken: bool) -> None:
    for sentence in sentences:
        if not (skip_broken and tree_fault(sentence)):
            check_tree(sentence)
            check_length(sentence, max_words)


def _warn_of_new_labels(
    column: Column, sentences: Sequence[Sentence], dev: Sequence[Sentence]
) -> None:
    known = {label for sentence in sentences for label in sentence.column(column)} - {None}
    new = [(label, s) for s in dev for label in s.column(column) if label and label not in known]
    if known and new:
        names = ", ".join(map(repr, list(dict.fromkeys(label for label, _ in new))[:10]))
        problem = f"{len(new)} dev word(s) have {column} never seen in training ({names})"
        logging.getLogger(__name__).warning(
            "%s", DataError(f"{problem}; they count as errors", new[0][1].place)
        )


def _continued(part: Part, algorithm: type[Component]) -> Component:
    if part.algorithm != algorithm.algorithm or "base" not in option_names(algorithm):
        other = "" if part.algorithm == algorithm.algorithm else f" as {algorithm.algorithm!r}"
        raise UsageError(
            f"a {part.algorithm!r} {part.task} cannot be continued{other}; train without --from"
        )
    return part.component


def _other_tags(old: Part, new: Component) -> bool:
    before = old.component
    if isinstance(before, Tagger) and isinstance(new, Tagger):
        return not before.labels.resembles(new.labels)
    return False


def _parser_examples(
    task: str, sentences: Sequence[Sentence], tagger: Annotator, refit: Any, training: Training
) -> list[Sentence]:
    """The trees under predicted tags. `refit` trains the tagger anew, if it has seen them."""
    if refit is None or len({s.text for s in sentences}) < MIN_FOLDED:
        return [retagged(sentence, tagger) for sentence in sentences]
    large = sum(map(len, sentences)) >= LARGE_CORPUS
    tagged = jackknife(
        "tagging folds",
        sentences,
        training,
        fit=refit,
        use=lambda trained, index: retagged(sentences[index], trained),
        whole=tagger,
        columns=tagger.fills,
        count=2 if large else FOLDS,
    )
    examples = [tagged[index] for index in range(len(sentences))]
    # A parser on its own is often given right tags, and learns to trust those too.
    if task == "parser" and not large:
        examples += [sentence for sentence in sentences if not tree_fault(sentence)]
    return examples
