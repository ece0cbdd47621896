"""Score the teacher in int8 beside its float32 PyTorch form, and time both.

    python benchmarks/transformer.py CORPORA teacher.jufa

The float32 weights come from the checkpoint that recipes/teacher.py leaves beside the model.
"""

from functools import partial
from pathlib import Path

import torch
import typer
from safetensors.torch import load_file
from timing import timed

from jufa import Model, Pipeline
from jufa.cli.display import print_rows
from jufa.formats import read_sentences
from jufa.neural.encoder import load_encoder
from jufa.neural.network import Network
from jufa.neural.transformer import Transformer
from jufa.pipeline.scoring import headline_scores


@torch.inference_mode()
def run(module, *arrays):
    outputs = module(*(torch.tensor(array)[None] for array in arrays))
    return [output[0].numpy() for output in (outputs if type(outputs) is tuple else [outputs])]


def in_pytorch(model, checkpoint):
    small, recipe = model.parts[0].component, model.card["recipe"]
    encoder, _ = load_encoder(recipe["encoder"], recipe["layers"], 0)
    sizes = encoder.config.hidden_size, len(small.labels.upos), len(small.labels.relations)
    network = Network(encoder, *sizes).eval()
    network.load_state_dict(load_file(checkpoint), strict=False)
    parts = [partial(run, part) for part in (network.units, network.words, network.relations)]
    return Model([Transformer(small.vocabulary, small.labels, parts)])


def measure(model, path):
    nlp, gold = Pipeline(model), list(read_sentences(path))
    scores, seconds = timed(headline_scores, nlp, gold, "text")
    characters = sum(len(sentence.text) for sentence in gold)
    return scores | {"characters/s": round(characters / seconds)}


def main(corpora: Path, teacher: Path):
    torch.set_num_threads(1)
    small = Model.load(teacher)
    exact = in_pytorch(small, teacher.with_suffix(".checkpoint"))
    runs = [("gsdsimp", "int8", small), ("gsdsimp", "float32", exact), ("gsd", "int8", small)]
    rows = {f"{n}, {form}": measure(m, corpora / f"ud/{n}/test.conllu") for n, form, m in runs}
    print_rows("test, from raw text", rows)


if __name__ == "__main__":
    typer.run(main)
