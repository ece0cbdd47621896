"""jieba's tags for coarse words.

Its dictionary tells people, places and organisations apart, which the default tagger cannot. The
tagger knows a word's use in its sentence, where the dictionary has one tag for all uses.
"""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import filterfalse

from jufa.models import Model
from jufa.segmenters.vocabulary import COMMON, ORDINARY, SUFFIX, Vocabulary
from jufa.taggers.base import Tagger

NAMES = ("nr", "nrfg", "nrt", "ns", "nz")
# For an unlisted word, or one whose listed tag does not fit, by the XPOS of UD Chinese GSD.
BY_USE = {
    "NN": "n", "SFN": "n", "NNB": "q", "VV": "v", "VC": "v", "MD": "v", "JJ": "a", "RB": "d",
    "CD": "m", "IN": "p", "BB": "p", "CC": "c", "DT": "r", "PRP": "r", "PRD": "r", "WP": "r",
    "UH": "y",
}  # fmt: skip
# The uses that overrule each listed tag.
OVERRULED = {
    "a": "VV", "b": "RB", "c": "MD VC NNB", "d": "VV VC NN NNB BB JJ", "f": "VV", "j": "VV",
    "m": "NN NNB SFN", "n": "VV VC MD JJ RB NNB PRD", "p": "CC VC NNB", "t": "VV RB IN",
    "ud": "VV", "ug": "VV", "ul": "UH", "uv": "NN SFN", "v": "JJ NNB", "vn": "VV RB",
    "zg": " ".join(BY_USE),
    **dict.fromkeys(NAMES, "NN VV JJ RB"),
}  # fmt: skip
IN_USE = {(tag, use): BY_USE[use] for tag, uses in OVERRULED.items() for use in uses.split()}
IN_USE |= {
    ("v", "NN"): "vn", ("a", "RB"): "ad", ("ad", "JJ"): "a", ("an", "JJ"): "a", ("ad", "NN"): "an",
    ("f", "NNP"): "j", ("q", "NNP"): "j",
}  # fmt: skip
HAN = re.compile("[〇\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
DATE = re.compile(r"(?:[\d〇○零一二三四五六七八九]{4}年|[\d一二三四五六七八九十]+(?:月份?|日))")
NUMBER = re.compile(r"第?\d[\d.．,%％‰eE+多余万亿千百-]*")
RARE = 20
PERSON_ODDS = 2
STRETCH = 1000
"""The tagger is given this many words at a time, which bounds its memory."""


def jieba_tags(
    words: list[str], vocabulary: Vocabulary, user_tags: Mapping[str, str | None]
) -> list[str]:
    """A tag for each of a text's words. White space, like punctuation, is `x`."""
    solid = [*filterfalse(str.isspace, words)]
    ends = [*range(STRETCH, len(solid), STRETCH), len(solid)]
    used = _tagger().pairs(solid, ends, "xpos") if solid else []
    tags = [flag_of(word, use, vocabulary) for word, use in used]
    if user_tags:
        tags = [user_tags.get(word) or tag for word, tag in zip(solid, tags, strict=True)]
    if len(solid) == len(words):
        return tags
    rest = iter(tags)
    return ["x" if word.isspace() else next(rest) for word in words]


@lru_cache(1 << 15)
def flag_of(word: str, use: str, vocabulary: Vocabulary) -> str:
    """jieba's tag for a word that the tagger gave the XPOS `use`."""
    if word[-1] in "年月份日" and DATE.fullmatch(word):
        return "t"
    listed = vocabulary.tag(word)
    if (listed == "nr" or (not listed and use == "NNP")) and _ends_as_thing(word, vocabulary):
        return vocabulary.name_endings.get(vocabulary.folding(word[-1]), "n" if listed else "nz")
    if listed == "nr" and use != "NNP" and vocabulary.person_odds(word) <= PERSON_ODDS:
        return BY_USE.get(use, listed)
    if listed in NAMES and not vocabulary.has_role(word, ORDINARY):
        return listed
    if use in ("NN", "NNP") and _is_person(word, use, listed, vocabulary):
        return "nr"
    if listed:
        return IN_USE.get((listed, use), listed)
    if NUMBER.fullmatch(word):
        return "m"
    if not HAN.search(word):
        return "eng" if any(map(str.isalpha, word)) else "x"
    if use == "NNP":
        return vocabulary.name_endings.get(vocabulary.folding(word[-1]), "nr")
    return BY_USE.get(use, "n")


def _ends_as_thing(word: str, vocabulary: Vocabulary) -> bool:
    """In a suffix that given names lack, or a common noun: jieba lists many such as people."""
    if len(word) > 2 and vocabulary.has_role(word[-1], SUFFIX):
        unlike_name = len(word) > 3 or vocabulary.person_odds(word) < 2 * PERSON_ODDS
        return unlike_name and vocabulary.given_name_odds(word[-1]) < 0.5
    head = word[-2:]
    return len(word) > 3 and vocabulary.has_role(head, COMMON) and vocabulary.tag(head) == "n"


def _is_person(word: str, use: str, listed: str, vocabulary: Vocabulary) -> bool:
    """A surname used as a name, or a rare word whose characters are those of names."""
    if len(word) == 1:
        return use == "NNP" and listed != "j" and vocabulary.person_odds(word) > PERSON_ODDS
    if len(word) == 3 and listed:  # jieba has 周恩来 as a time, so a listed tag proves little.
        return vocabulary.person_odds(word) > PERSON_ODDS * (2 if use == "NNP" else 4)
    return (
        len(word) <= 3
        and listed in ("", "n")
        and vocabulary.frequency(word) < RARE
        and vocabulary.person_odds(word) > PERSON_ODDS
    )


@cache
def _tagger() -> Tagger:
    """Always the default model's, since the rules are written for its tags."""
    (tagger,) = Model.load().filling("xpos")
    assert isinstance(tagger, Tagger)
    return tagger
