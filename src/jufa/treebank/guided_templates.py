"""The features of a learnt conversion: a parser's own, and those that read the source tree."""

from jufa.features.slots import Slots
from jufa.parsers import arcs, labeller
from jufa.parsers.kernels.words import COLUMNS
from jufa.treebank.guide import NUMBERS

ARC_SLOTS = Slots(arcs.SLOTS.words, [*arcs.SLOTS.numbers, *NUMBERS], COLUMNS)
CELL_SLOTS = Slots(labeller.SLOTS.words, [*labeller.SLOTS.numbers, *NUMBERS], COLUMNS)
_GUIDED_ARCS = [
    """path, path d_rel, path d_rel h_rel, path d_rel h_rel d_top h_top, path d_rel h_rel between,
    path d_rel h_rel gap, path d_rel gap h_gap, path d_rel h_rel d_rank h_rank,
    path d_rel d_rank d_side, path d_rel h_kids, path d_rel d_kids, path d_rel d_up,
    path d_rel h_rel h_up h_side, path d_rel gap higher faces, path d_rel h_rel higher,
    d_rel h_rel gap between, path d_rel d_edge h_edge h_rel, path d_rel d_left d_right,
    path d_rel h_left h_right, path d_rel d_top h_top between""",
    """path d_rel d.tag, path d_rel h.tag, path d_rel d.tag h.tag, path d_rel d.word,
    path d_rel h.word, path d_rel h_rel d.word, path d_rel h_rel d.tag h.tag,
    path d.word gap higher, path d.word h_rel between, path d_rel h_rel h:d.position,
    path d_rel h_rel a:b.commas, d.word h_rel a:b.commas a:b.puncts,
    d.word gap h_gap a:b.commas higher, path d.word h_rel h_rank h_edge,
    path d.word d+1.upos d-1.upos, path d_rel d.upos h.upos between,
    path d.word h.upos h_rel a:b.commas""",
]
ARC_TEMPLATES = [*map(arcs.sided, _GUIDED_ARCS), arcs.TEMPLATES[0]]
CELL_TEMPLATES = [
    """d_rel, d_rel path side, d_rel d.tag, d_rel d.word, d_rel h_rel path side, d_rel d_kids,
    d_rel path side d.tag h.tag, d_rel h.word, d_rel d_left side, d_rel d_right side, d_rel h_kids,
    d_rel dl.word, d_rel dr.word, d_rel h.upos side, d_rel d.upos h.upos, d_rel d.last,
    d_rel d_rank side, d_rel h:d.commas side, d_rel d_up path, d_rel h.last, d.tag h_rel side,
    d_rel d_kids h.upos side, d_rel h:d.position, d_rel d+1.word, d_rel d-1.word""",
    *labeller.TEMPLATES,
]
