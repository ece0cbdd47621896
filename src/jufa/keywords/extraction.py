"""From a text to its keywords."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from typing import Literal

from jufa.errors import UsageError
from jufa.keywords.ranking import Ranking, by_textrank, by_tfidf
from jufa.keywords.rarity import Rarity, open_rarity
from jufa.models import Model
from jufa.models.vocabulary import default_vocabulary
from jufa.pipeline import Pipeline
from jufa.pipeline.jieba_tags import DATE, NAMES, NUMBER, jieba_tags

CONTENT_TAGS = frozenset({*NAMES, "n", "nt", "v", "vn", "an", "i", "j", "l", "eng"})
# English words are unlisted, so these would count as rare.
STOP_WORDS = frozenset(
    """all an and are as at be been but by can for from has have if in is it its not of on one or
    that the then these this to was we were which will with you""".split()  # noqa: SIM905
)


def extract(
    text: str,
    top: int | None = 20,
    method: Literal["tfidf", "textrank"] = "tfidf",
    *,
    tags: Iterable[str] | None = None,
    stop_words: Iterable[str] = (),
    rarity: Rarity | None = None,
    nlp: Pipeline | None = None,
) -> Ranking:
    """The `top` keywords of a text, or all, each with its weight.

    `tags` are jieba's. Without them, the candidates are nouns, verbs, names and user words.
    """
    if method not in ("tfidf", "textrank"):
        raise UsageError(f"the method is tfidf or textrank, not {method!r}")
    if top is not None and top < 0:
        raise UsageError(f"top is a number of keywords, or None for all, not {top}")
    nlp = nlp or _default()
    words = nlp.cut(text, coarse=True)
    found = jieba_tags(words, default_vocabulary(), nlp.user_words.tags)
    if tags is None:
        allowed = [
            t in CONTENT_TAGS or w in nlp.user_words for w, t in zip(words, found, strict=True)
        ]
    else:
        allowed = list(map(as_set(tags).__contains__, found))
    chosen = candidates(words, allowed, STOP_WORDS | {word.lower() for word in as_set(stop_words)})
    if method == "textrank":
        return by_textrank(chosen)[:top]
    return by_tfidf(chosen, rarity or open_rarity())[:top]


def candidates(
    words: Sequence[str], allowed: Iterable[bool], stop_words: Collection[str]
) -> list[str | None]:
    """The allowed words, less stop words, single characters, numbers and signs."""
    return [
        word if keep and _is_term(word) and word.lower() not in stop_words else None
        for word, keep in zip(words, allowed, strict=False)
    ]


@lru_cache(1 << 15)
def _is_term(word: str) -> bool:
    """万一 and 千万 are words, but three numerals are a number."""
    if len(word) < 2 or not any(map(str.isalpha, word)) or (word[2:] and word.isnumeric()):
        return False
    return not NUMBER.fullmatch(word) and not DATE.fullmatch(word)


def as_set(items: Iterable[str]) -> frozenset[str]:
    """A string is one item: `("n")`, with its comma forgotten, is a common slip."""
    return frozenset([items] if isinstance(items, str) else items)


@cache
def _default() -> Pipeline:
    return Pipeline(Model.load())
