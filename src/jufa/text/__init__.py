"""Lossless text: documents, sentences and tokens, and the rules of writing."""

from jufa.text.sentence import UPOS_TAGS, Column, Sentence, Token

__all__ = ["UPOS_TAGS", "Column", "Sentence", "Token"]
