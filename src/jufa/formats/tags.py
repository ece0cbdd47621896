"""Which column the tags of a file with one tag column belong in."""

from collections.abc import Iterable

from jufa.text import UPOS_TAGS

_UNIVERSAL = UPOS_TAGS | {"CONJ"}  # UD 1's name for CCONJ


def are_universal(tags: Iterable[str | None]) -> bool:
    """Whether these are UPOS tags. A few slips do not make them another tag set."""
    known = [tag for tag in tags if tag not in (None, "_", "")]
    return sum(tag in _UNIVERSAL for tag in known) >= 0.8 * len(known)
