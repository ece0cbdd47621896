"""The named template sets of Yu, Wang and Fan's study, and the default ones built on them."""

from jufa.errors import UsageError
from jufa.features.templates import Templates
from jufa.segmenters.columns import LEXICON_COLUMNS, OWN_COLUMNS, ROLES

_SINGLE_6 = [(-1,), (0,), (1,)]
_DOUBLE_6 = [(-1, 0), (0, 1), (-1, 1)]
_SINGLE_10 = [(-2,), *_SINGLE_6, (2,)]
_DOUBLE_10 = [(-2, -1), (-1, 0), (0, 1), (1, 2), (-1, 1)]
NAMED_SETS: dict[str, list[tuple[int, ...]]] = {
    "TMPT-10": [*_SINGLE_10, *_DOUBLE_10],
    "TMPT-6": [*_SINGLE_6, *_DOUBLE_6],
    "TMPT-5": [*_SINGLE_6, *_DOUBLE_6[:2]],
    "T10-Single": [*_SINGLE_10],
    "T10-Double": [*_DOUBLE_10],
    "T6-Single": [*_SINGLE_6],
    "T6-Double": [*_DOUBLE_6],
    "C0": [(0,)],
}


def set_name(name: str) -> str:
    """A key of `NAMED_SETS`, from that key in any case."""
    for key in NAMED_SETS:
        if key.lower() == name.lower():
            return key
    raise UsageError(f"no template set is called {name!r}; choose from {', '.join(NAMED_SETS)}")


def named_templates(name: str, transition: bool = True) -> Templates:
    """A set from `NAMED_SETS` over column 0, with or without the bare transition `B`."""
    rows = NAMED_SETS[set_name(name)]
    return Templates.numbered(([(row, 0) for row in window] for window in rows), transition)


def default_templates(lexicons: int) -> Templates:
    """TMPT-10, the symbols' types, and each lexicon's roles."""
    # With a lexicon, the pair that skips a symbol adds no accuracy for its extra lookup.
    windows = NAMED_SETS["TMPT-10"][: 9 if lexicons else 10]
    cells = [[(row, 0) for row in window] for window in windows]
    cells += [[(row, 1)] for row in range(-2, 3)]
    for first in range(OWN_COLUMNS, OWN_COLUMNS + lexicons * LEXICON_COLUMNS, LEXICON_COLUMNS):
        singles = range(first, first + len(ROLES))
        pairs = range(singles.stop, first + LEXICON_COLUMNS)
        cells += [[(row, column)] for row in (-1, 0, 1) for column in singles]
        cells += [[(row, column)] for row in (-2, -1, 0, 1) for column in pairs]
    return Templates.numbered(cells)


def corpus_templates() -> Templates:
    """For a new model with no lexicon: the corpus's own column takes a lexicon's place."""
    # That column says enough of the two outer pairs, which are two fifths of all features.
    cells = [[(row, 0) for row in window] for window in (*_SINGLE_10, *_DOUBLE_6)]
    cells += [[(row, 1)] for row in (-1, 0, 1)]
    return Templates.numbered(cells + [[(row, OWN_COLUMNS)] for row in (-2, -1, 0, 1)])


def local_templates() -> Templates:
    """Neighbouring pairs alone: what they learn cannot change text that lacks those pairs."""
    return Templates.numbered(([(row, 0), (row + 1, 0)] for row in (-2, -1, 0, 1)), False)
