"""Build the model that ships in the package, from the open corpora alone.

python recipes/default_model.py CORPORA [-o MODEL]
"""

from pathlib import Path
from typing import Annotated

import lexicons
import typer
from typed import as_typed

from jufa import Model, Pipeline, Sentence
from jufa.cli.display import print_rows, progress_bars
from jufa.component import Training
from jufa.formats import read_sentences
from jufa.pipeline.job import describe_corpus
from jufa.pipeline.scoring import headline_scores
from jufa.pipeline.training import train
from jufa.text.folding import Folding

SEED = 0
SEGMENTER = {"epochs": 20, "dropout": 0.2, "prune": 0.15}
TAGGER_AND_PARSER = {"prune": 0.15}
TREEBANKS = ("ud/gsdsimp", "ud/gsd")
SOURCES = {
    "UD Chinese GSD and GSDSimp, by Google and the UD contributors": "CC BY-SA 4.0",
    "jieba's dictionary, by Sun Junyi": "MIT",
    "CC-CEDICT, published by MDBG": "CC BY-SA 4.0",
}


def both_scripts(simplified: list[Sentence], traditional: list[Sentence]) -> list[Sentence]:
    """The simplified sentences, and the traditional ones that still differ once folded."""
    fold = Folding.standard()
    seen = {fold(sentence.text) for sentence in simplified}
    return simplified + [s for s in traditional if fold(s.text) not in seen]


def main(
    corpora: Path,
    output: Annotated[Path, typer.Option("-o")] = Path("src/jufa/models/default.jufa"),
    threads: int = 1,
) -> None:
    def read(name: str) -> list[Sentence]:
        return list(read_sentences(corpora / name))

    training_sets = {name: read(f"{name}/train.conllu") for name in TREEBANKS}
    sentences = both_scripts(*training_sets.values())
    sentences += as_typed(sentences)  # Without these, 看git is one word and an emoji is a noun.
    word_lists = [lexicons.jieba(corpora), lexicons.cedict(corpora)]
    with progress_bars() as progress:
        training = Training(seed=SEED, threads=threads, progress=progress)
        words = train("segmenter", sentences, training, lexicons=word_lists[:1], **SEGMENTER)
        syntax = train("parser", sentences, training, lexicons=word_lists, **TAGGER_AND_PARSER)
    model = Model(words.parts + syntax.parts)
    scores = {
        f"{name} dev": headline_scores(Pipeline(model), read(f"{name}/dev.conllu"), "text")
        for name in TREEBANKS
    }
    model.card = {
        "name": "jufa default",
        "terms": "CC BY-SA 4.0; see NOTICE.md beside the model in the package",
        "sources": SOURCES,
        "data": [describe_corpus("train.conllu", s) | {"of": n} for n, s in training_sets.items()],
        "note": "The simplified training set has GSDSimp 2.12's forms and GSD 2.16's annotation.",
        "recipe": {"command": "python recipes/default_model.py CORPORA", "seed": SEED},
        "scores": scores,
    }
    model.save(output)
    print_rows("from raw text", scores)


if __name__ == "__main__":
    typer.run(main)
