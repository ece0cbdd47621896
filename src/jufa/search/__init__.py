"""Ranked retrieval of Chinese text, and its evaluation."""

from jufa.search.index import Hit, Index
from jufa.search.measures import evaluate
from jufa.search.terms import Terms

__all__ = ["Hit", "Index", "Terms", "evaluate"]
