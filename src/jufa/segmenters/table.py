"""The character table: a CRF's unigram weights, regrouped by the symbols that they depend on."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from jufa.features.kernels.index import KeyIndex
from jufa.features.templates import Sequences, Template, Templates
from jufa.features.weights import Weights, int8_scale
from jufa.learn.crf import CRF
from jufa.segmenters.columns import Columns, pair_keys, split_pairs, typed_symbols
from jufa.segmenters.kernels.table import PADDING
from jufa.state import State, require

# For a symbol alone, a pair, and a pair that skips one: where the first may stand in the window.
PLACES = (range(-2, 3), range(-2, 2), range(-1, 0))
SHAPE_NAMES = ("singles", "pairs", "skips")
UNSEEN = 0x10FFFF
BLOCK = 1 << 15


def table_slot(template: Template, columns: Columns) -> tuple[int, int] | None:
    """The shape and place under which a template folds into the table, if it does."""
    rows = {row + i for row, column in template.references for i in range(columns.spans[column])}
    first, last = min(rows, default=0), max(rows, default=0)
    shape = last - first
    fits = len(rows) <= 2 and shape < len(PLACES) and first in PLACES[shape]
    return (shape, first) if fits else None


def padded(symbols: NDArray[np.uint32], offsets: NDArray[np.int64]) -> NDArray[np.uint32]:
    """The sequences end to end, each between its two pads on either side."""
    places = np.column_stack([offsets[:-1], offsets[:-1], offsets[1:], offsets[1:]])
    return np.insert(symbols, places.ravel(), np.tile(PADDING, len(places)))


def shape_keys(symbols: NDArray[np.uint32], shape: int) -> NDArray[np.uint64]:
    return pair_keys(symbols[:-shape], symbols[shape:]) if shape else symbols.astype(np.uint64)


@dataclass(frozen=True, eq=False)
class CharacterTable:
    shapes: tuple[Weights, ...]
    """For each shape in `PLACES`, rows of [places * tags]."""
    bias: NDArray[np.float32]
    """[tags]: the score of a window of unseen symbols. Rows hold their difference from it."""

    @classmethod
    def compile(cls, crf: CRF, columns: Columns, keys: list[NDArray[np.uint64]]) -> Self:
        """Fold `crf` into float rows for the given keys of each shape."""
        slots: dict[tuple[int, int] | None, list[Template]] = defaultdict(list)
        for template in crf.templates.unigram:
            slot = table_slot(template, columns)
            assert slot is not None
            slots[slot].append(template.moved(-slot[1]))

        def rows(shape: int, keys: NDArray[np.uint64]) -> NDArray[np.float32]:
            first, last = split_pairs(keys) if shape else (keys.astype(np.uint32),) * 2
            windows = np.column_stack([first] + [last] * shape).ravel()
            offsets = np.arange(0, len(windows) + 1, shape + 1, dtype=np.int64)
            sequences = Sequences(columns.cells(windows, np.roll(windows, -1)), offsets)
            features = (Templates(slots[shape, place]).keys(sequences) for place in PLACES[shape])
            return np.hstack([crf.unigram.sum(found[:: shape + 1]) for found in features])

        shapes, bias = [], np.zeros(len(crf.labels), np.float32)
        for shape, wanted in enumerate(keys):
            unseen = rows(shape, shape_keys(np.full(shape + 1, UNSEEN, np.uint32), shape))
            bias += unseen.reshape(-1, len(bias)).sum(axis=0)
            blocks = [rows(shape, wanted[at : at + BLOCK]) for at in range(0, len(wanted), BLOCK)]
            shapes.append(Weights.of(wanted, np.vstack([unseen[:0], *blocks]) - unseen))
        return cls(tuple(shapes), bias)

    def __add__(self, other: "CharacterTable") -> Self:
        return type(self)(
            tuple(map(Weights.__add__, self.shapes, other.shapes)), self.bias + other.bias
        )

    def compacted(self, threshold: float) -> Self:
        """The form to store and run: int8 on one scale, with the pairs sorted by their symbols.

        Pairs whose weights all lie within `threshold` of zero are dropped.
        """
        singles, pairs, skips = shapes = list(map(self._centred, self.shapes))
        scale = int8_scale(np.concatenate([weights.peaks for weights in shapes]))
        ranks = [singles.index.find_all(side.astype(np.uint64)) for side in split_pairs(pairs.keys)]
        order = np.lexsort(ranks[::-1])
        kept = (
            np.arange(len(singles.index)),
            order[pairs.peaks[order] > threshold],
            np.flatnonzero(skips.peaks > threshold),
        )
        return type(self)(
            tuple(w.quantised(rows, scale) for w, rows in zip(shapes, kept, strict=True)), self.bias
        )

    def _centred(self, weights: Weights) -> Weights:
        """Only differences between tags matter, and centred rows use int8's range best."""
        rows = weights.values.reshape(len(weights.values), -1, len(self.bias)) * weights.scale
        rows -= (rows.max(axis=2, keepdims=True) + rows.min(axis=2, keepdims=True)) / 2
        return Weights(weights.index, rows.reshape(len(rows), -1))

    def to_state(self) -> State:
        parts = {name: w.to_state() for name, w in zip(SHAPE_NAMES, self.shapes, strict=True)}
        return State(arrays={"bias": self.bias}).with_parts(**parts)

    @classmethod
    def from_state(cls, state: State, tags: int) -> Self:
        shapes = tuple(
            Weights.from_state(state.part(name), len(places) * tags)
            for name, places in zip(SHAPE_NAMES, PLACES, strict=True)
        )
        compact = all(w.values.dtype == np.int8 and w.scale == shapes[0].scale for w in shapes)
        require(compact, "a character table must be int8 on one scale")
        return cls(shapes, state.array("bias", np.float32, tags))


def keys_by_frequency(
    symbols: NDArray[np.uint32], offsets: NDArray[np.int64], columns: Columns, skips: bool
) -> list[NDArray[np.uint64]]:
    """For each shape, what the training text and the lexicons hold, commonest first."""
    text = padded(symbols, offsets)
    ranked: list[NDArray[np.uint64]] = []
    for shape in range(len(PLACES)):
        index = KeyIndex()
        rows = [index.add_all(shape_keys(text, shape) if skips or shape < 2 else index.keys)]
        shares = [np.full(len(rows[0]), 1 / len(text))]
        for lexicon in columns.lexicons if shape < 2 else ():
            roles = lexicon.pairs if shape else lexicon.singles
            rows.append(index.add_all(roles.index.keys))
            shares.append(roles.frequencies / max(roles.frequencies.sum(), 1))
        # These score otherwise than an unseen symbol or pair does, even if they were never seen.
        if shape == 0:
            rows.append(index.add_all(typed_symbols()))
        elif shape == 1 and 2 in columns.spans:
            symbols = ranked[0].astype(np.uint32)
            rows.append(index.add_all(pair_keys(np.full_like(symbols, PADDING[1]), symbols)))
        shares += [np.zeros(len(unranked)) for unranked in rows[len(shares) :]]
        totals = np.bincount(np.concatenate(rows), np.concatenate(shares))
        ranked.append(index.keys[np.argsort(-totals, kind="stable")])
    return ranked
