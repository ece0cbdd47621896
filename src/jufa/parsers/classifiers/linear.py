"""Maximum entropy and the support vector machine: one linear model, trained in two ways."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from jufa.component import Training
from jufa.learn.logistic import logistic_gradient
from jufa.learn.weights import LinearWeights, dropout
from jufa.parsers.classifiers.base import Classifier, Lessons, indicator_matrix, scikit_learn
from jufa.parsers.kernels.greedy import BARRED, decisions
from jufa.parsers.kernels.scorer import Scorer
from jufa.parsers.kernels.stack import ACTIONS, LinearPolicy
from jufa.parsers.kernels.words import Words
from jufa.parsers.model import Model
from jufa.parsers.stack import GREEDY_TEMPLATES, SLOTS
from jufa.parsers.training import passes
from jufa.state import State

FEATURE_LIMIT = 150_000
EPOCHS = 10
RATE = 0.1
DROPOUT = 0.15
SVM_PENALTY = 0.03


@dataclass(frozen=True)
class LinearClassifier(Classifier):
    model: Model

    def policy(self, words: Words) -> LinearPolicy:
        return LinearPolicy(self.model.scorer(words))

    def to_state(self) -> State:
        return self.model.to_state()

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(Model.from_state(state, SLOTS, ACTIONS))


class Maxent(LinearClassifier):
    @classmethod
    def train(cls, lessons: Lessons, training: Training) -> Self:
        """After one pass it follows its own mistakes, to learn the best way on from them."""
        table = SLOTS.compile(GREEDY_TEMPLATES)
        linear = LinearWeights.empty(ACTIONS).linear(rate=RATE)
        random = np.random.default_rng(training.seed)
        count = len(lessons.sentences)
        for i in passes("heads", count, EPOCHS, training, random):
            words = lessons.reader(lessons.sentences[i])
            scorer = Scorer(table, linear, words, dropout(random, DROPOUT), remember=True)
            slots, costs, _ = decisions(
                LinearPolicy(scorer), lessons.trees[i], lessons.known[i], linear.clock > count
            )
            scores = np.where(costs == BARRED, -np.inf, scorer.score_all(slots))
            cheapest = costs == costs.min(axis=1, keepdims=True)
            scorer.update_all(slots, logistic_gradient(scores, cheapest))
            linear.clock += 1
        return cls(Model(SLOTS, GREEDY_TEMPLATES, LinearWeights.of(linear, FEATURE_LIMIT)))


class Svm(LinearClassifier):
    needs_scikit_learn = True

    @classmethod
    def train(cls, lessons: Lessons, training: Training) -> Self:
        """Each action against the rest. The templates stand in for a polynomial kernel."""
        machine = scikit_learn("svm").LinearSVC(
            C=SVM_PENALTY, dual=True, tol=0.1, fit_intercept=False, random_state=training.seed
        )
        keys, actions = lessons.examples(GREEDY_TEMPLATES)
        matrix, places = indicator_matrix(keys, min_count=2)
        table = np.zeros((len(places), ACTIONS), np.float32)
        for action in range(ACTIONS):
            training.progress("heads", action, ACTIONS)
            chosen = actions == action
            if chosen.any() and not chosen.all():
                table[:, action] = machine.fit(matrix, chosen).coef_[0]
            else:
                table[:, action] = 0.01 if chosen.any() else -0.01
        training.progress("heads", ACTIONS, ACTIONS)
        weights = LinearWeights.quantised(keys.flat[places], table, FEATURE_LIMIT)
        return cls(Model(SLOTS, GREEDY_TEMPLATES, weights))
