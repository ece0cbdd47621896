"""Mixing models, such as a general one and a domain's, into one back-off model."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from jufa.errors import DataError, UsageError
from jufa.lm.model import LanguageModel
from jufa.lm.ngrams import Ngrams, Numbers, log10
from jufa.lm.vocabulary import BEGIN, MARKER_NAMES, UNKNOWN, Text, Vocabulary, batches

LEAST_WEIGHT = 1e-4
"""Keeps a model's own words possible, however little the dev text has of them."""


def fit_weights(models: Sequence[LanguageModel], dev: Iterable[Text]) -> list[float]:
    """The weights that make the dev text likeliest, by expectation maximisation."""
    _check(models)
    parts = [np.empty((len(models), 0))]
    for batch in batches(dev):
        tokens = np.array([model.vocabulary.encode_nonblank(batch) for model in models])
        scores = [model.ngrams.trie.score(row) for model, row in zip(models, tokens, strict=True)]
        probabilities = 10 ** np.array(scores, np.float64) * (tokens != UNKNOWN)
        # How likely a model finds <unk> says nothing of its fit, so words new to all are left out.
        parts.append(probabilities[:, (tokens[0] != BEGIN) & probabilities.any(axis=0)])
    probabilities = np.concatenate(parts, axis=1)
    if not probabilities.size:
        raise DataError("the dev text is empty; give a sentence on each line")
    weights = np.full(len(models), 1 / len(models))
    for _ in range(1000):
        before = weights
        weights = weights * (probabilities / (weights @ probabilities)).mean(axis=1)
        if np.abs(weights - before).max() < 1e-7:
            break
    weights = np.maximum(weights, LEAST_WEIGHT)
    return (weights / weights.sum()).tolist()


def interpolate(
    models: Sequence[LanguageModel],
    *,
    dev: Iterable[Text] | None = None,
    weights: Sequence[float] | None = None,
) -> LanguageModel:
    """One model with the n-grams of all, under the given weights or those that fit `dev`.

    A listed n-gram gets the exact mixture, and back-off weights are then set so that each context
    sums to one (Stolcke 2002). A model gives nothing to a word that only the others know.
    """
    _check(models)
    if dev is not None and weights is None:
        weights = fit_weights(models, dev)
    elif weights is None or dev is not None:
        raise UsageError("give either dev text to fit the weights on, or the weights")
    if len(weights) != len(models) or not (min(weights) > 0 and abs(sum(weights) - 1) < 0.011):
        raise UsageError(f"give {len(models)} weights above 0 that add up to 1")
    weights = [weight / sum(weights) for weight in weights]
    vocabulary = _union(models, weights)
    numbers = [
        np.array([vocabulary.numbers[name] for name in model.vocabulary.names], np.int32)
        for model in models
    ]
    tables: list[list[Numbers]] = [[] for _ in range(max(model.order for model in models))]
    for model, merged in zip(models, numbers, strict=True):
        for parts, table in zip(tables, model.ngrams.tables(), strict=False):
            parts.append(merged[table])
    ngrams, _ = Ngrams.covering([np.concatenate(parts) for parts in tables], len(vocabulary))
    parents = ngrams.parents()
    mixture = np.zeros(len(parents))
    for model, merged, weight in zip(models, numbers, weights, strict=True):
        own = np.full(len(vocabulary), -1, np.int32)
        own[merged] = np.arange(len(merged))
        mixture += weight * _probabilities(model, own[ngrams.words], parents, ngrams.levels)
    ngrams.scores[1:] = np.minimum(log10(mixture[1:]), 0)
    ngrams.scores[1 + BEGIN] = 0
    _normalise(ngrams, parents, mixture)
    card = {"weights": weights, "interpolates": [model.card for model in models]}
    return LanguageModel(vocabulary, ngrams, card)


def _check(models: Sequence[LanguageModel]) -> None:
    if len(models) < 2:
        raise UsageError("give at least two models to interpolate")
    if len({model.unit for model in models}) > 1:
        raise UsageError("a model of words cannot be mixed with one of characters")


def _union(models: Sequence[LanguageModel], weights: Sequence[float]) -> Vocabulary:
    ranks: dict[str, float] = {}
    for model, weight in zip(models, weights, strict=True):
        for rank, name in enumerate(model.vocabulary.names[len(MARKER_NAMES) :], 1):
            ranks[name] = ranks.get(name, 0) - weight / rank
    return Vocabulary.of_names(sorted(ranks, key=ranks.__getitem__), models[0].unit)


def _probabilities(
    model: LanguageModel, words: Numbers, parents: Numbers, levels: list[slice]
) -> NDArray[np.float64]:
    """[nodes] of another trie, whose `words` are in this model's numbers, or -1 if it lacks one."""
    scores, states = np.zeros(len(words)), np.zeros(len(words), np.int32)
    for level in levels:
        known = np.maximum(words[level], UNKNOWN)
        scores[level], states[level] = model.ngrams.stepper.advance_all(
            states[parents[level]], known
        )
    return 10**scores * (words >= 0)


def _normalise(ngrams: Ngrams, parents: Numbers, probabilities: NDArray[np.float64]) -> None:
    for below, level in zip(ngrams.levels, ngrams.levels[1:], strict=False):
        shorter = 10 ** ngrams.backed_off(parents[level], ngrams.words[level]).astype(np.float64)
        rows, size = parents[level] - below.start, below.stop - below.start
        left = np.maximum(1 - np.bincount(rows, probabilities[level], size), 0)
        left_below = np.maximum(1 - np.bincount(rows, shorter, size), 1e-7)
        ngrams.backoffs[below] = log10(left / left_below)
