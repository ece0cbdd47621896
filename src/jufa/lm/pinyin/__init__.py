"""Pinyin to characters."""

from jufa.lm.pinyin.model import PinyinModel

__all__ = ["PinyinModel"]
