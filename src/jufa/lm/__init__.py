"""N-gram language models, and the noisy channel: pinyin to characters, and rescoring."""

from jufa.lm.decoder import Hypothesis, Lattice, decode
from jufa.lm.interpolation import fit_weights, interpolate
from jufa.lm.model import LanguageModel
from jufa.lm.pinyin import PinyinModel
from jufa.lm.rescoring import Rescorer
from jufa.lm.training import SmallCorpusWarning, train

__all__ = [
    "Hypothesis",
    "LanguageModel",
    "Lattice",
    "PinyinModel",
    "Rescorer",
    "SmallCorpusWarning",
    "decode",
    "fit_weights",
    "interpolate",
    "load",
    "train",
]

load = LanguageModel.load
