"""Annotating corpora of any size, in parts that survive a kill."""

from jufa.annotate.analysis import Analysis
from jufa.annotate.folder import Summary
from jufa.annotate.job import annotate

__all__ = ["Analysis", "Summary", "annotate"]
