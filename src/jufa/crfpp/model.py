"""A CRF on disk: in jufa's own format, or as CRF++'s text model."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TextIO

import numpy as np
from numpy.typing import NDArray

from jufa.decode.chain import MAX_LABELS
from jufa.errors import ModelError, Place, blaming
from jufa.features.kernels.hashing import hash_strings
from jufa.features.templates import Sequences, Templates
from jufa.features.weights import Weights
from jufa.files import FilePath, display_name, open_binary, read_lines
from jufa.learn.crf import CRF
from jufa.model_file import read_state, state_bytes
from jufa.state import damaged

KIND = "crf"
VERSION = 100
_ID = re.compile("[0-9]{1,10}")
Table = Sequence[Sequence[str]]
"""One sentence: a row of cells for each token."""


def crf_bytes(crf: CRF) -> bytes:
    return state_bytes(KIND, crf.to_state())


def load_crf(path: FilePath, encoding: str | None = None) -> CRF:
    """Read either form. `encoding` applies to a text model."""
    start = b""
    if Path(path).is_file():
        with ExitStack() as stack:
            start = open_binary(path, stack).read(9)
    if start.startswith(VERSION.to_bytes(4, "little")):
        problem = "is CRF++'s binary model; give the text model that `crf_learn -t` writes"
        raise ModelError(problem, Place(display_name(path)))
    if start.endswith(b"{"):  # safetensors: eight bytes of length, then JSON
        with blaming(Place(display_name(path))):
            return CRF.from_state(read_state(path, KIND))
    return _TextModel(path, encoding).read()


class _TextModel:
    def __init__(self, path: FilePath, encoding: str | None) -> None:
        self.name, self.number = display_name(path), 0
        self.lines = read_lines(path, encoding)

    def read(self) -> CRF:
        header = dict(re.sub("[ \t]", "", line).partition(":")[::2] for line in self._block())
        if "\u3000" in "".join(header.values()):
            raise self._damaged("its header has a full-width space, U+3000")
        if header.get("version") != str(VERSION) or not _ID.fullmatch(header.get("maxid", "")):
            problem = "is not a CRF model; give one from `jufa crf learn` or `crf_learn -t`"
            raise ModelError(problem, Place(self.name, 1))
        labels, size = tuple(self._block()), int(header["maxid"])
        if not 0 < len(labels) <= MAX_LABELS:
            raise self._damaged(f"there must be 1 to {MAX_LABELS} labels")
        lines = list(self._block())
        templates = Templates.parse([""] * (self.number - len(lines) - 1) + lines, self.name)
        widths = {"U": len(labels), "B": len(labels) ** 2}
        features: dict[str, dict[str, int]] = {kind: {} for kind in widths}
        for line in self._block():
            first, _, feature = line.replace("\t", " ").partition(" ")
            kind = feature[:1]
            if kind not in widths or not _ID.fullmatch(first) or int(first) + widths[kind] > size:
                raise self._damaged("expected an id below maxid, and a feature")
            features[kind][feature] = int(first)
        weights = np.fromiter(map(self._weight, self._block()), np.float32)
        if len(weights) != size:
            raise self._damaged(f"{len(weights)} weights, but maxid is {size}")
        tables = (_gathered(features[kind], weights, width) for kind, width in widths.items())
        return CRF(templates, labels, *tables)

    def _block(self) -> Iterator[str]:
        begun = False
        for line in self.lines:
            self.number += 1
            if line := line.strip(" \t"):
                begun = True
                yield line
            elif begun:
                return

    def _weight(self, line: str) -> float:
        try:
            if abs(weight := float(line)) < 1e9:
                return weight
        except ValueError:
            pass
        raise self._damaged("expected a weight")

    def _damaged(self, problem: str) -> ModelError:
        return damaged(problem, Place(self.name, self.number))


def _gathered(features: dict[str, int], weights: NDArray[np.float32], width: int) -> Weights:
    firsts = np.fromiter(features.values(), np.int64)
    return Weights.of(hash_strings(list(features)), weights[firsts[:, None] + np.arange(width)])


def write_text_model(crf: CRF, sentences: Iterable[Table], file: TextIO) -> None:
    """A CRF keeps only its features' hashes, so they are spelt from its training `sentences`."""
    ids, weights, size = {}, [], 0
    for feature, row in _features(crf, sentences):
        ids[feature] = size
        weights.append(row)
        size += len(row)
    columns = max(crf.templates.columns, 1)
    header = f"version: {VERSION}", "cost-factor: 1", f"maxid: {size}", f"xsize: {columns}"
    entries = (f"{ids[feature]} {feature}" for feature in sorted(ids))
    for block in header, crf.labels, crf.templates, entries:
        file.writelines(f"{line}\n" for line in block)
        file.write("\n")
    for row in weights:
        file.write("%.16f\n" * len(row) % tuple(row.tolist()))


def _features(crf: CRF, sentences: Iterable[Table]) -> Iterator[tuple[str, NDArray[np.float32]]]:
    """Each feature with its weights, in the order in which CRF++ numbers them."""
    kinds = [
        (templates, weights, first, np.arange(len(weights.values)) < len(weights.index))
        for templates, weights, first in (
            (crf.templates.unigram, crf.unigram, 0),
            (crf.templates.bigram, crf.bigram, 1),
        )
    ]
    for rows in sentences:
        sequences = Sequences.from_rows([rows], crf.templates.columns)
        for templates, weights, first, unseen in kinds:
            found = weights.index.find_all(templates.keys(sequences)[first:])
            for position, template in np.argwhere(unseen[found]).tolist():
                if unseen[feature := found[position, template]]:
                    unseen[feature] = False
                    text = templates[template].feature(rows, first + position)
                    yield text, weights.values[feature]
