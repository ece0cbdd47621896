"""Teaching a fast model through raw text that another model has labelled."""

from jufa.distill.job import Distillation
from jufa.distill.labelling import Labelled, label

__all__ = ["Distillation", "Labelled", "label"]
