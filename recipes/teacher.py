"""Train the transformer that teaches the default model. Run it again to resume.

python recipes/teacher.py CORPORA -o teacher.jufa
"""

from pathlib import Path
from typing import Annotated, Any

import typer
from everyday import everyday_sentences

from jufa import Pipeline, Sentence
from jufa.cli.display import print_rows, progress_bars
from jufa.component import Training
from jufa.formats import read_sentences
from jufa.pipeline.corpora import describe_corpus
from jufa.pipeline.scoring import headline_scores
from jufa.pipeline.training import train

SEED = 0
ENCODER = "google-bert/bert-base-chinese"


def treebank(corpora: Path) -> list[Sentence]:
    """Each GSD sentence once, alternately in simplified and traditional script."""
    simplified, traditional = (
        list(read_sentences(corpora / "ud" / name / "train.conllu")) for name in ("gsdsimp", "gsd")
    )
    return simplified[::2] + traditional[1::2]


def main(
    corpora: Path,
    output: Annotated[Path, typer.Option("-o")],
    layers: int = 8,
    frozen_layers: int = 3,
    epochs: int = 3,
    threads: int = 1,
) -> None:
    gold, everyday = treebank(corpora), everyday_sentences()
    options: dict[str, Any] = {
        "algorithm": "transformer",
        "encoder": ENCODER,
        "layers": layers,
        "frozen_layers": frozen_layers,
        "epochs": epochs,
    }
    with progress_bars() as progress:
        training = Training(seed=SEED, threads=threads, progress=progress)
        checkpoint = output.with_suffix(".checkpoint")
        model = train(
            "pipeline", gold, training, late=everyday * 2, checkpoint=checkpoint, **options
        )
    dev = list(read_sentences(corpora / "ud/gsdsimp/dev.conllu"))
    model.card = {
        "name": "jufa teacher",
        "terms": "CC BY-SA 4.0, as UD Chinese GSD; the encoder is Apache-2.0",
        "data": [describe_corpus("train.conllu", gold), describe_corpus("everyday.txt", everyday)],
        "note": "The everyday sentences are model-labelled.",
        "recipe": options | {"command": "python recipes/teacher.py CORPORA", "seed": SEED},
        "scores": {"ud/gsdsimp dev": headline_scores(Pipeline(model), dev, "text")},
    }
    model.save(output)
    print_rows("from raw text", model.card["scores"])


if __name__ == "__main__":
    typer.run(main)
