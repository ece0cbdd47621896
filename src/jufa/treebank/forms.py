"""When two spellings count as the same word or sentence."""

from functools import cache
from unicodedata import normalize

from jufa.text import Sentence
from jufa.text.folding import Folding

# A table of single characters cannot convert these, since simplified text has both of each pair.
_VARIANTS = str.maketrans("著牠藉覆账砲姪", "着它借复帐炮侄")


def fold(text: str) -> str:
    """The text in simplified script and half width. Case and digits stay distinct."""
    return text.translate(_script_and_width())


def fold_variants(text: str) -> str:
    """As `fold`, for telling whether two texts are one: 看著 then matches 看着."""
    return fold(text).translate(_VARIANTS)


def unspaced_text(sentence: Sentence) -> str:
    """The same for every annotation of one sentence, however it is cut."""
    return "".join(sentence.text.split())


def folded_text(sentence: Sentence) -> str:
    return fold_variants(unspaced_text(sentence))


@cache
def _script_and_width() -> dict[int, str]:
    pairs = ((chr(code), chr(folded)) for code, folded in Folding.standard().pairs.tolist())
    table = {
        ord(c): normalize("NFKC", c) if c.isdecimal() or c.lower() != c else folded
        for c, folded in pairs
    }
    return table | dict.fromkeys(map(ord, "。｡"), ".")
