"""Which components run on a text, and how a set of them is trained."""

from jufa.pipeline.doc import Doc
from jufa.pipeline.pipeline import Pipeline

__all__ = ["Doc", "Pipeline"]
