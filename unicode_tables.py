"""Build step: derive the kernels' character tables from `regex` and OpenCC."""

import sys
import unicodedata
from pathlib import Path

import numpy as np
import opencc
import regex

# In the order of `Kind` in src/jufa/text/kernels/units.pxd. A later pattern wins.
KINDS = {
    "OTHER": r"(?!)",
    "LETTER": r"\p{L}",
    "UPPER": r"[\p{Lu}\p{Lt}]",
    "HAN": r"[\p{Han}\p{Bopomofo}]",
    "DIGIT": r"\p{Nd}",
    "EMOJI": r"\p{Extended_Pictographic}",
    "FLAG_HALF": r"\p{Regional_Indicator}",
    "MARK": r"[\p{GCB=Extend}\p{GCB=SpacingMark}\p{GCB=ZWJ}]",
    "PREPEND": r"\p{GCB=Prepend}",
    "SPACE": r"[\s\x1c-\x1f]",
}
QUOTES = dict(zip("「」『』", "“”‘’", strict=True))


def character_kinds() -> np.ndarray:
    everything = "".join(map(chr, range(sys.maxunicode + 1)))
    kinds = np.zeros(len(everything), np.uint8)
    for kind, pattern in enumerate(KINDS.values()):
        for run in regex.finditer(f"{pattern}+", everything):
            kinds[run.start() : run.end()] = kind
    return kinds


def folded_pairs(kinds: np.ndarray) -> np.ndarray:
    """(character, the character that features see in its place), for those that differ."""
    simplify = opencc.OpenCC("t2s").convert
    pairs = []
    for code in range(0x32000):
        folded = character = chr(code)
        if unicodedata.decomposition(character).startswith(("<wide>", "<narrow>", "<small>")):
            folded = unicodedata.normalize("NFKC", character)
        if kinds[code] == list(KINDS).index("HAN"):
            folded = simplify(unicodedata.normalize("NFKC", character))
        folded = "0" if folded.isdecimal() else QUOTES.get(folded, folded).lower()
        if len(folded) == 1 and folded != character:
            pairs.append((code, ord(folded)))
    return np.array(pairs, np.uint32)


def write_tables(path: Path) -> None:
    kinds = character_kinds()
    np.savez(path, kinds=kinds, folded=folded_pairs(kinds))
