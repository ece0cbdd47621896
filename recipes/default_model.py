"""Build the model that ships in the package, from the open corpora alone.

python recipes/default_model.py CORPORA TEACHER [-o MODEL]

TEACHER is the model that `teacher.py --epochs 2` writes. Its labels are kept beside it.
"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import lexicons
import typer
from everyday import everyday_sentences
from raw_text import chosen_sentences
from typed import as_typed

from jufa import Model, Pipeline, Sentence
from jufa.cli.display import print_rows, progress_bars
from jufa.component import Training
from jufa.distill import label
from jufa.formats import read_sentences
from jufa.pipeline.corpora import describe_corpus
from jufa.pipeline.scoring import headline_scores
from jufa.pipeline.training import train

SEED = 0
RAW_SENTENCES = 66_000
SEGMENTER = {"epochs": 15, "dropout": 0.2, "prune": 0.15}
TAGGER_AND_PARSER = {"prune": 0.3, "epochs": 4, "beam": 5}
BEAM = 4
"""One narrower than in training, which costs 0.3 LAS and parses a tenth faster."""
TREEBANKS = ("ud/gsdsimp", "ud/gsd")
SOURCES = {
    "UD Chinese GSD and GSDSimp, by Google and the UD contributors": "CC BY-SA 4.0",
    "jieba's dictionary, by Sun Junyi": "MIT",
    "CC-CEDICT, published by MDBG": "CC BY-SA 4.0",
    "Wikipedia's text, by its editors, through CMRC 2018, DRCD and Common Voice": "CC BY-SA",
    "Tatoeba's sentences, by its contributors": "CC BY 2.0 FR",
    "KdConv's dialogues, by Tsinghua University's CoAI group": "Apache-2.0",
    "Laws and regulations of the People's Republic of China": "no copyright",
    "bert-base-chinese, by Google, in the teacher": "Apache-2.0",
}


def main(
    corpora: Path,
    teacher: Path,
    output: Annotated[Path, typer.Option("-o")] = Path("src/jufa/models/default.jufa"),
    threads: int = 1,
) -> None:
    def read(name: str) -> list[Sentence]:
        return list(read_sentences(corpora / name))

    training_sets = {name: read(f"{name}/train.conllu") for name in TREEBANKS}
    gold = [sentence for corpus in training_sets.values() for sentence in corpus]
    everyday = everyday_sentences()
    teaching = Pipeline(Model.load(teacher))
    raw = chosen_sentences(corpora)[:RAW_SENTENCES]
    word_lists = [lexicons.jieba(corpora), lexicons.cedict(corpora)]
    with progress_bars() as progress:
        labelled = label(teaching, raw, teacher.with_suffix(".labels"), threads, progress)
        taught = [sentence for sentence, _ in labelled]
        # Without the typed copies, 看git is one word and an emoji is a noun.
        sentences = gold + as_typed(gold + everyday) + everyday * 2 + taught
        training = Training(seed=SEED, threads=threads, progress=progress)
        words = train("segmenter", sentences, training, lexicons=word_lists[:1], **SEGMENTER)
        syntax = train("parser", sentences, training, lexicons=word_lists, **TAGGER_AND_PARSER)
    tagger, parser = (part.component for part in syntax.parts)
    model = Model([*words.parts, tagger, replace(parser, beam=BEAM)])
    scores = {
        f"{name} dev": headline_scores(Pipeline(model), read(f"{name}/dev.conllu"), "text")
        for name in TREEBANKS
    }
    model.card = {
        "name": "jufa default",
        "terms": "CC BY-SA 4.0; see NOTICE.md beside the model in the package",
        "sources": SOURCES,
        "data": [
            *(describe_corpus("train.conllu", s) | {"of": n} for n, s in training_sets.items()),
            describe_corpus("everyday.txt", everyday) | {"labels": "model-labelled"},
            describe_corpus("raw text", taught) | {"labels": "model-labelled, by the teacher"},
        ],
        "note": "Most of the training data is model-labelled. The simplified training set has "
        "GSDSimp 2.12's forms and GSD 2.16's annotation.",
        "teacher": teaching.model.card,
        "recipe": {"command": "python recipes/default_model.py CORPORA TEACHER", "seed": SEED},
        "scores": scores,
    }
    model.save(output)
    print_rows("from raw text", scores)


if __name__ == "__main__":
    typer.run(main)
