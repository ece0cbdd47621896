"""The classifiers that can choose the greedy parser's actions."""

from jufa.parsers.classifiers.base import Classifier, Lessons
from jufa.parsers.classifiers.linear import Maxent, Svm
from jufa.parsers.classifiers.memory import Memory
from jufa.parsers.classifiers.tree import DecisionTree

__all__ = ["CLASSIFIERS", "Classifier", "Lessons"]

CLASSIFIERS: dict[str, type[Classifier]] = {
    "maxent": Maxent,
    "svm": Svm,
    "tree": DecisionTree,
    "memory": Memory,
}
