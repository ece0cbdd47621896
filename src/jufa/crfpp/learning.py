"""What `crf_learn` does: from a template file and a column file to a model."""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np

from jufa.component import Progress, no_progress
from jufa.crfpp.model import Table, crf_bytes, load_crf, write_text_model
from jufa.decode.chain import MAX_LABELS
from jufa.errors import DataError, Place, UsageError
from jufa.features.kernels.hashing import hash_cells
from jufa.features.templates import Sequences, Templates, offsets_of
from jufa.files import FilePath, atomic_write, display_name, read_lines, refuse_overwriting
from jufa.formats import Rows, read_columns
from jufa.learn.problem import Examples
from jufa.learn.settings import Settings
from jufa.learn.trainer import train_crf

MAX_ITERATIONS = 10_000
ALGORITHMS = {
    "CRF-L2": Settings(optimiser="lbfgs", penalty="l2", epochs=MAX_ITERATIONS),
    "CRF-L1": Settings(optimiser="lbfgs", penalty="l1", epochs=MAX_ITERATIONS),
    "MIRA": Settings(optimiser="mira", epochs=MAX_ITERATIONS),
    "ONLINE": Settings(rate=0.1, dropout=0.1, rarity=1.0),
}


def learn(
    template: FilePath,
    train: FilePath,
    model: FilePath,
    *,
    algorithm: str = "CRF-L2",
    text_model: bool = False,
    encoding: str | None = None,
    progress: Progress = no_progress,
    **changes: Any,
) -> dict[str, float]:
    """Write `model`, and with `text_model` its name plus ".txt". Returns the run's figures.

    `changes` are fields of `jufa.learn.settings.Settings`.
    """
    name = "CRF-L2" if algorithm.upper() == "CRF" else algorithm.upper()
    if name not in ALGORITHMS:
        raise UsageError(f"no algorithm {algorithm!r}; choose from {', '.join(ALGORITHMS)}")
    settings = ALGORITHMS[name].updated(**changes)
    text_path = f"{os.fspath(model)}.txt"
    refuse_overwriting([template, train], model)
    refuse_overwriting([template, train], text_path if text_model else None)
    templates = Templates.parse(read_lines(template, encoding), display_name(template))
    with ExitStack() as stack:  # Opened first, so that a bad path fails before the long work.
        file = stack.enter_context(atomic_write(model, binary=True))
        text_file = stack.enter_context(atomic_write(text_path)) if text_model else None
        data = _TrainingData(read_columns(train, encoding), templates, display_name(train))
        examples, stage = data.examples, partial(progress, name)
        crf, rounds, objective = train_crf(templates, data.labels, examples, settings, None, stage)
        file.write(crf_bytes(crf))
        if text_file:
            write_text_model(crf, data.tables(), text_file)
    wrong = crf.predict(examples.sequences) != examples.gold
    spoilt = np.logical_or.reduceat(wrong, examples.sequences.offsets[:-1])
    return {
        "sentences": len(spoilt),
        "labels": len(crf.labels),
        "features": crf.size,
        "active": sum(int(np.count_nonzero(w.values)) for w in (crf.unigram, crf.bigram)),
        "iterations": rounds,
        "objective": round(objective, 5),
        "token errors %": round(100 * float(wrong.mean()), 3),
        "sentence errors %": round(100 * float(spoilt.mean()), 3),
    }


def convert(text_model: FilePath, model: FilePath, encoding: str | None = None) -> None:
    """Save a CRF++ text model in jufa's form, which opens faster."""
    refuse_overwriting([text_model], model)
    with atomic_write(model, binary=True) as file:
        file.write(crf_bytes(load_crf(text_model, encoding)))


class _TrainingData:
    """A column file as hashes and label numbers, with its text kept in a compact form."""

    def __init__(self, sentences: Iterable[Rows], templates: Templates, name: str) -> None:
        numbers: dict[str, int] = {}
        self._texts: list[str] = []
        cells = []
        gold: list[list[int]] = []
        for rows, place in sentences:
            if not gold:
                if len(rows[0]) < 2:
                    raise DataError("each row needs a token and then its label", place)
                templates.require_columns(len(rows[0]) - 1)
            gold.append([numbers.setdefault(row[-1], len(numbers)) for row in rows])
            if len(numbers) > MAX_LABELS:
                raise DataError(f"over {MAX_LABELS} labels; put the label last in each row", place)
            inputs = [cell for row in rows for cell in row[: templates.columns]]
            cells.append(hash_cells(inputs))
            self._texts.append("\n".join(map("\t".join, rows)))
        if not gold:
            raise DataError("holds no sentences; write a token and its label a row", Place(name, 1))
        self.labels = sorted(numbers)
        ranks = np.array(list(map(self.labels.index, numbers)), np.int32)
        offsets = offsets_of(map(len, gold))
        hashes = np.concatenate(cells).reshape(offsets[-1], templates.columns, 2)
        self.examples = Examples(Sequences(hashes, offsets), ranks[np.concatenate(gold)])

    def tables(self) -> Iterable[Table]:
        return ([line.split("\t") for line in text.split("\n")] for text in self._texts)
