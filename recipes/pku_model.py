"""Build a segmenter and tagger in the Peking University standard, from People's Daily.

python recipes/pku_model.py 199801.txt [-o MODEL]

docs/corpora.md says where the file is. It states no licence, so the model is not shipped.
"""

from pathlib import Path
from typing import Annotated

import typer

from jufa import DataError, Model, Pipeline
from jufa.cli.display import print_rows, progress_bars
from jufa.component import Training
from jufa.errors import Place
from jufa.files import atomic_write, refuse_overwriting
from jufa.pipeline.corpora import describe_corpus, read_corpus
from jufa.pipeline.scoring import headline_scores
from jufa.pipeline.training import train

HELD_OUT = 1000
"""Lines for dev, and as many after them for test."""


def main(
    corpus: Path, output: Annotated[Path, typer.Option("-o")] = Path("pku.jufa"), seed: int = 0
) -> None:
    refuse_overwriting([corpus], output)
    sentences = read_corpus(corpus, "tagged", None)
    if len(sentences) <= 2 * HELD_OUT:
        raise DataError("is too short to hold lines out; use jufa train", Place(str(corpus)))
    training_set, held = sentences[: -2 * HELD_OUT], sentences[-2 * HELD_OUT :]
    with atomic_write(output, binary=True) as file, progress_bars() as progress:
        training = Training(seed=seed, progress=progress)
        models = [train(task, training_set, training) for task in ("segmenter", "tagger")]
        model = Model(part for each in models for part in each.parts)
        scores = {
            f"{name}, from {given}": headline_scores(Pipeline(model), gold, given)
            for name, gold in (("dev", held[:HELD_OUT]), ("test", held[HELD_OUT:]))
            for given in ("text", "words")
        }
        model.card = {
            "name": "Peking University standard",
            "sources": {"People's Daily 1998, by Peking University and Fujitsu": "none stated"},
            "data": [describe_corpus(corpus, training_set)],
            "recipe": {"command": "python recipes/pku_model.py 199801.txt", "seed": seed},
            "scores": scores,
        }
        file.write(model.to_bytes())
    print_rows("", scores)


if __name__ == "__main__":
    typer.run(main)
