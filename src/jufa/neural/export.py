"""From PyTorch to ONNX, with weights in int8."""

import logging
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from jufa.neural.graph import Graph
from jufa.neural.network import WIDTH, Network


def export(network: Network) -> tuple[Graph, Graph, Graph]:
    """The graphs that score units, words and relations."""
    ids, shapes = torch.ones(1, 5, dtype=torch.int64), torch.zeros(1, 5, dtype=torch.int64)
    edges = torch.zeros(1, 3, 2 * network.units.places.in_features)
    return (
        _graph(network.units, {"ids": ids, "shapes": shapes}),
        _graph(network.words, {"edges": edges}),
        _graph(network.relations, {end: torch.zeros(1, 3, WIDTH) for end in ("heads", "words")}),
    )


def _graph(module: torch.nn.Module, example: dict[str, torch.Tensor]) -> Graph:
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        exact, small = Path(folder, "float32.onnx"), Path(folder, "int8.onnx")
        torch.onnx.export(
            module,
            tuple(example.values()),
            exact,
            input_names=list(example),
            dynamic_axes={name: {1: "length"} for name in example},
            opset_version=17,
            dynamo=False,
        )
        logging.disable(logging.WARNING)  # the quantiser's advice, which is for jufa's authors
        try:
            # Seven bits, because without VNNI an x86 processor overflows on the products of eight.
            quantize_dynamic(
                exact,
                small,
                ["MatMul", "Gather"],
                per_channel=True,
                reduce_range=True,
                weight_type=QuantType.QInt8,
            )
        finally:
            logging.disable(logging.NOTSET)
        return Graph(np.fromfile(small, np.uint8))
