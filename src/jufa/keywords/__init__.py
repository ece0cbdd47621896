"""The words that a text is about, by tf-idf or TextRank."""

from jufa.keywords.extraction import extract
from jufa.keywords.ranking import Ranking, by_textrank, by_tfidf
from jufa.keywords.rarity import Rarity, open_rarity, read_rarity

__all__ = ["Ranking", "Rarity", "by_textrank", "by_tfidf", "extract", "open_rarity", "read_rarity"]
