"""The features of a stack and a queue, after Zhang and Nivre (2011)."""

from jufa.features.slots import Slots
from jufa.parsers.kernels.stack import NUMBER_SLOTS, WORD_SLOTS
from jufa.parsers.kernels.words import COLUMNS

SLOTS = Slots(WORD_SLOTS, NUMBER_SLOTS, COLUMNS)


TEMPLATES = [
    """b0.word b0.tag, b0+1.word, b0.word b0+1.upos, b0.tag b0+1.tag b0+2.upos, b0.ahead b0.tag,
    b0.upos b0.verb, b0.upos b0.closer, b0.last b0.tag, b0.first b0.tag""",
    """s0.word, s0.last s0.tag, s0.first s0.tag, s0.shape s0.tag, s0-1.tag s0.tag s0+1.tag,
    s0.word s0.ahead, s0.upos s0-1.word, s0.upos s0+1.word""",
    """s0.word b0.word, s0.word b0.tag, s0.tag b0.word, s0.tag b0.tag s0:b0.position,
    s0.last s0.upos b0.upos, s0.upos b0.last b0.upos, s0.first s0.upos b0.upos,
    s0.tag b0.tag s0.length b0.length, s0.tag b0.tag b0+1.tag, s0.upos b0.upos b0+1.word,
    s0.upos b0.upos b0+1.upos b0+2.upos, s0.upos b0.upos b0.ahead, s0.word b0.ahead,
    s0.upos b0.upos s0:b0.commas s0:b0.verbs, s0.upos b0.upos s0:b0.des s0:b0.joins,
    s0-1.upos s0.upos b0.upos b0+1.upos, s0.upos s0+1.upos b0-1.upos b0.upos,
    s0.upos b0.upos b0.rest s0:b0.commas, s0.upos b0.upos s0.behind b0.behind s0:b0.commas,
    s0.opener s0.upos b0.upos s0:b0.commas, b0.opener s0.upos b0.upos s0:b0.commas""",
    """s1.word s0.word, s1.word s0.tag, s1.tag s0.word, s1.tag s0.tag s1:s0.position,
    s1.last s0.last, s1.last s1.upos s0.upos, s1.first s1.upos s0.upos, s1.upos s0.last s0.upos,
    s1.upos s0.upos s1:s0.commas s1:s0.verbs, s1.upos s0.upos s1:s0.des s1:s0.joins,
    s1=s0.tag s1=s0.last s1=s0.length s1:s0.joins s0.upos, s1-1.upos s1.upos s0.upos s0+1.upos,
    s1.upos s1+1.upos s0-1.upos s0.upos, s1.upos s0.upos s1.behind s0.behind s1:s0.commas,
    s1.opener s1.upos s0.upos s1:s0.commas, s0.opener s1.upos s0.upos s1:s0.commas""",
    """s1.tag s0.tag b0.tag, s1.word s0.upos b0.upos, s1.upos s0.word b0.upos,
    s1.upos s0.upos b0.word, s1.upos s0.upos b0.upos b0.ahead, s1.word b0.word,
    s1.word b0.ahead s0.upos, s1.upos s0.upos b0.upos s1:s0.commas s0:b0.commas,
    s1.upos s0.upos b0.word b0+1.upos, s1.upos s0.upos s1:s0.commas b0.rest b0.word,
    s1:s0.depth s0:b0.depth b0.upos""",
    """s2.upos s1.upos s0.upos b0.upos, s2.word s1.upos s0.upos,
    s2.upos s1.upos s0.upos s2:s1.commas s1:s0.commas""",
    """s0.tag s0l.tag s0l2.tag, s0.tag s0r.tag s0r2.tag, s0.word s0l_count, s0.tag s0l_tags,
    s0.tag s0r_tags, s0.word s0r_tags, s0.upos s0l2.word, s0.word s0l.tag""",
    """s0.tag s0l.tag b0.tag, s0.tag s0r.tag b0.tag, s0.upos s0l.word b0.upos,
    s0.upos s0r.word b0.upos, s0.upos s0l_tags b0.upos""",
    """s0.tag b0.tag b0l.tag, s0.upos b0.upos b0l.word, s0.word b0.upos b0l.upos,
    s0.upos b0.upos b0l_tags, s0.upos b0.word b0l.upos, s0.word b0l.word""",
    """s1.tag s0.tag s0l.tag, s1.upos s0.upos s0l.word, s1.upos s0.upos s0r.word,
    s1.upos s0.upos s0l_tags, s1.upos s0.upos s0r_tags""",
    """s1.upos s1l.word s0.upos, s1.tag s1r.tag s0.tag, s1.upos s1l_tags s0.upos,
    s1.upos s1r_tags s0.upos, s1.word s1r.upos""",
    "s1.upos s1l.upos s0.upos s0l.upos, s0.upos s0l.upos b0.upos b0l.upos, s0l.word b0l.word",
]

# A greedy parser has no second chance, so it looks ahead more; to be fast it reads less.
GREEDY_TEMPLATES = [
    """s0.word, s0.last s0.tag, s1.word, b0.word b0+1.upos, b0+1.word, b0.tag b0+1.tag b0+2.upos,
    s0.word b0.word, s0.word b0.tag, s0.tag b0.word, s0.tag b0.tag s0:b0.position,
    s0.upos b0.last b0.upos, s0.first s0.upos b0.upos, s0.tag b0.tag s0.length b0.length,
    s0.tag b0.tag b0+1.tag, s0.upos b0.upos b0+1.word, s0.upos b0.upos b0+1.upos b0+2.upos,
    s0.upos b0.upos b0.ahead, s0.word b0.ahead, s0.upos b0.upos b0.closer, s0.upos b0.upos b0.verb,
    s0.upos b0.upos b0.rest s0:b0.commas, s0.upos b0.upos s0.behind b0.behind s0:b0.commas,
    s0.opener s0.upos b0.upos s0:b0.commas, b0.opener s0.upos b0.upos s0:b0.commas,
    s1.word s0.upos b0.upos, s1.upos s0.word b0.upos, s1.upos s0.upos b0.word, s1.word s0.word,
    s1.tag s0.tag b0.tag, s1.tag s0.tag s1:s0.position, s1.word s0.upos b0.ahead,
    s1.upos s0.upos b0.upos b0.ahead, s1.upos s0.upos b0.word b0+1.upos, s1.last s0.last,
    s1.upos s0.upos b0.upos s1:s0.commas s0:b0.commas, s1.upos s0.upos s1:s0.commas b0.rest b0.word,
    s1:s0.depth s0:b0.depth b0.upos, s1.upos s0.upos s1:s0.des s1:s0.joins, s1.word b0.word,
    s2.upos s1.upos s0.upos b0.upos, s2.word s1.upos s0.upos,
    s0.tag s0l_tags, s0.word s0r_tags, s0.tag s0l.tag b0.tag, s0.tag s0r.tag b0.tag,
    s0.upos s0l.word b0.upos, s0.upos s0r.word b0.upos, s0.upos b0.upos b0l.word,
    s0.upos b0.upos b0l_tags, s0.word b0.upos b0l.upos, s1.upos s0.upos s0l.word,
    s1.upos s0.upos s0l_tags, s1.upos s0.upos s0r_tags, s1.upos s1l.word s0.upos,
    s1.upos s1r_tags s0.upos, s1.word s1r.upos, s1.upos s1l.upos s0.upos s0l.upos"""
]

# For the classifiers that combine features by themselves.
ATOMIC_TEMPLATES = [
    """s0.word, s0.upos, s0.xpos, b0.word, b0.upos, b0.xpos, s1.word, s1.upos, s1.xpos, s2.upos,
    b0+1.word, b0+1.tag, b0+2.upos, s0l.tag, s0l.word, s0r.tag, s1r.upos, b0l.tag,
    s0:b0.position, s0:b0.commas, s1:s0.commas, s1:s0.joins, b0.ahead, b0.rest"""
]
