"""The features of a stack and a queue, after Zhang and Nivre (2011)."""

from jufa.features.slots import Slots
from jufa.parsers.kernels.stack import NUMBER_SLOTS, WORD_SLOTS
from jufa.parsers.kernels.words import COLUMNS

SLOTS = Slots(WORD_SLOTS, NUMBER_SLOTS, COLUMNS)


def _pair(a: str, b: str) -> str:
    """An arc that could join slot `a` to slot `b`, which lies to its right."""
    return f"""{a}.word {b}.word, {a}.word {b}.tag, {a}.tag {b}.word, {a}.tag {b}.tag,
    {a}.upos {b}.upos {a}:{b}.position, {a}.tag {b}.tag {a}:{b}.position,
    {a}.word {b}.upos {a}:{b}.position, {a}.upos {b}.word {a}:{b}.position,
    {a}.last {a}.upos {b}.upos, {a}.upos {b}.last {b}.upos, {a}.last {b}.last,
    {a}.first {a}.upos {b}.upos, {a}.upos {b}.first {b}.upos,
    {a}.upos {b}.upos {a}:{b}.commas {a}:{b}.verbs, {a}.upos {b}.upos {a}:{b}.des {a}:{b}.joins,
    {a}.upos {b}.upos {a}:{b}.depth {a}:{b}.puncts, {a}.tag {b}.tag {a}.length {b}.length,
    {a}={b}.tag {a}={b}.last {a}={b}.length {a}:{b}.joins {b}.upos,
    {a}.tag {a}+1.tag {b}-1.tag {b}.tag, {a}-1.upos {a}.upos {b}.upos {b}+1.upos,
    {a}.upos {a}+1.upos {b}.upos {b}+1.upos, {a}-1.upos {a}.upos {b}-1.upos {b}.upos,
    {a}.upos {b}.upos {b}.ahead, {a}.upos {b}.upos {a}.behind {b}.behind {a}:{b}.commas,
    {a}.upos {b}.upos {b}.rest {a}:{b}.commas, {a}.opener {a}.upos {b}.upos {a}:{b}.commas,
    {b}.opener {a}.upos {b}.upos {a}:{b}.commas, {a}.upos {b}.upos {b}+1.word,
    {a}-1.word {a}.upos {b}.upos"""


TEMPLATES = [
    """b0.word, b0.tag, b0.word b0.tag, b0+1.word, b0+1.tag, b0.tag b0+1.tag, b0.word b0+1.tag,
    b0.tag b0+1.word, b0.word b0+1.word, b0.tag b0+1.tag b0+2.tag, b0+2.word, b0.ahead b0.tag,
    b0.upos b0.verb, b0.upos b0.closer""",
    """s0.word, s0.tag, s0.word s0.tag, s0.last s0.tag, s0.first s0.tag, s0.shape s0.tag,
    s0-1.tag s0.tag s0+1.tag, s0.word s0.ahead""",
    _pair("s0", "b0")
    + """, s0.tag b0.tag b0+1.tag, s0.word b0.tag b0+1.tag, s0.upos b0.upos b0+1.upos b0+2.upos,
    s0.word b0.ahead, s0.upos b0.word b0.ahead, s0.upos b0.word b0+1.word, s0.word b0+1.word,
    s0.upos b0.word b0+1.tag, s0.upos b0.upos b0.closer, s0.upos b0.upos b0.verb""",
    _pair("s1", "s0") + ", s1.word, s1.tag, s1.last s1.tag",
    """s1.tag s0.tag b0.tag, s1.word s0.upos b0.upos, s1.upos s0.word b0.upos,
    s1.upos s0.upos b0.word, s1.word s0.upos b0.word, s1.upos s0.upos b0.upos b0+1.upos,
    s1.upos s0.upos b0.upos b0.ahead, s1.word b0.word, s1.word b0.ahead s0.upos,
    s1.upos s0.upos b0.upos s1:s0.commas s0:b0.commas, s1.upos s0.upos b0.word b0+1.upos,
    s1.upos s0.upos s1:s0.commas b0.rest b0.word, s1:s0.depth s0:b0.depth b0.upos""",
    """s2.tag s1.tag s0.tag, s2.upos s1.upos s0.upos b0.upos, s2.word s1.upos s0.upos,
    s2.upos s1.word s0.upos, s2.upos s1.upos s0.upos s2:s1.commas s1:s0.commas""",
    """s0.tag s0l.tag s0l2.tag, s0.tag s0r.tag s0r2.tag, s0.word s0l_count, s0.word s0r_count,
    s0.tag s0l_count s0r_count, s0.tag s0l_tags, s0.tag s0r_tags, s0.word s0r_tags,
    s0.upos s0l.word, s0.upos s0r.word, s0.upos s0l2.word, s0.word s0l.tag, s0.word s0r.tag""",
    """s0.tag s0l.tag b0.tag, s0.tag s0r.tag b0.tag, s0.upos s0l.word b0.upos,
    s0.upos s0r.word b0.upos, s0.upos s0l_tags b0.upos, s0.upos s0r_tags b0.upos,
    s0l.word b0.word, s0.upos s0l.upos s0r.upos b0.word, s0.upos s0l.word s0r.word b0.upos""",
    """b0.tag b0l.tag b0l2.tag, b0.word b0l_count, b0.tag b0l_tags, b0.upos b0l.word,
    s0.tag b0.tag b0l.tag, s0.upos b0.upos b0l.word, s0.word b0.upos b0l.upos,
    s0.upos b0.upos b0l_tags, s0.upos b0.word b0l.upos, s0.upos b0.upos b0l.upos b0l2.upos,
    s0.word b0l.word, s0.upos b0.upos b0l2.word""",
    """s1.tag s0.tag s0l.tag, s1.tag s0.tag s0r.tag, s1.upos s0.upos s0l.word,
    s1.upos s0.upos s0r.word, s1.upos s0.upos s0l_tags, s1.upos s0.upos s0r_tags,
    s1.word s0.upos s0l.upos, s1.word s0.upos s0r.upos, s1.upos s0.upos s0l.word s0l2.word,
    s1.upos s0.upos s0l.upos s0l2.upos""",
    """s1.tag s1l.tag s0.tag, s1.tag s1r.tag s0.tag, s1.upos s1l.word s0.upos,
    s1.upos s1r.word s0.upos, s1.upos s1l_tags s0.upos, s1.upos s1r_tags s0.upos,
    s1.word s1r_count s0.upos, s1.upos s1r.upos s1r2.upos s0.upos, s1.word s1r.upos""",
    """s1.upos s1l.upos s0.upos s0l.upos, s1l.word s0l.word, s1.upos s1r.upos s0.upos s0l.word,
    s0.upos s0l.upos b0.upos b0l.upos, s0l.word b0l.word, s0.upos s0r.word b0.upos b0l.upos""",
]
