"""A replacement for CRF++: its data, its output and its text model."""

from jufa.crfpp.labelling import label_rows
from jufa.crfpp.learning import convert, learn
from jufa.crfpp.model import load_crf

__all__ = ["convert", "label_rows", "learn", "load_crf"]
