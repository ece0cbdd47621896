"""The features of the second-order parser: those of its pruner, and of parts with three words."""

from jufa.features.slots import Slots
from jufa.parsers.arcs import sided
from jufa.parsers.kernels.parts import NUMBER_SLOTS, WORD_SLOTS
from jufa.parsers.kernels.words import COLUMNS

SLOTS = Slots(WORD_SLOTS, NUMBER_SLOTS, COLUMNS)

# Mostly tags, so that it is no surer of the training trees than of new text.
PRUNER = [
    sided(
        """a.tag b.tag a:b.position, a.upos b.upos a:b.commas a:b.verbs, d.word h.upos a:b.commas,
        a.upos b.upos a:b.des a:b.joins, a.upos b.upos a:b.depth a:b.puncts, h.word d.upos,
        a.upos a+1.upos b-1.upos b.upos, a-1.upos a.upos b.upos b+1.upos,
        a.tag a+1.tag b.upos a:b.commas, a.upos b.tag b+1.tag a:b.commas,
        h.upos d.upos h.behind h.ahead, h.upos d.upos d.behind d.ahead,
        a-1.tag a.upos b.upos a:b.commas, a.upos b-1.tag b.upos a:b.commas"""
    )
]
SIBLINGS = [
    sided(
        """x.tag d.tag, x.word d.upos, x.upos d.word, x.word d.word, x.upos d.upos x:d.position,
        x.last d.last, x.upos d.upos x:d.commas x:d.verbs"""
    ),
    sided(
        """h.tag x.tag d.tag, h.upos x.upos d.upos, h.word x.upos d.upos, h.upos x.word d.upos,
        h.upos x.upos d.word, h.last h.upos x.upos d.upos, h.word x.word d.upos,
        h.upos x.upos d.upos h:x.commas x:d.commas, h.upos x.upos d.upos h+1.upos,
        h.upos x.upos d.upos h-1.upos, h.upos x.upos d.upos x-1.upos, h.upos x.upos d.upos x+1.upos,
        h.upos x.upos d.upos d-1.upos, h.upos x.upos d.upos d+1.upos,
        h.upos x.upos d.upos h:x.position"""
    ),
]
GRANDCHILDREN = [
    sided("x.tag d.tag, x.word d.upos, x.upos d.word, x.word d.word"),
    sided(
        """x.tag h.tag d.tag, x.upos h.upos d.upos, x.word h.upos d.upos, x.upos h.word d.upos,
        x.upos h.upos d.word, x.upos h.last d.word, x.upos h.upos d.upos x:h.commas h:d.commas,
        x.upos h.upos d.word x:h.commas, x.upos h.upos d.upos x:d.position,
        x.upos h.upos d.upos d+1.upos, x.upos h.upos d.upos d-1.upos,
        x.upos h.upos d.upos h+1.upos"""
    ),
]
