"""Tiny files under the names that the manual's examples use."""

import shutil
from pathlib import Path

import pytest
from manual import ROOT
from two_domains import treebank

from jufa import lm
from jufa.formats import format_sentences

STORED = ROOT / "tests/models/stored"
HOME, LAB = treebank(30), treebank(40, "lab")
# Made up, so that any model has words to discover.
TERMS = ["岚可平", "曲米松", "来得舒", "多洛他明", "苯来特", "克拉多辛"]
CONTEXTS = ["他服用{}后好转。", "{}是新药。", "医生开了{}和药膏。", "停用{}。", "把{}放好。"]


def written(sentences, format="conllu"):
    return "".join(format_sentences(sentences, format))


TEXTS = {
    "general.conllu mine.conllu theirs.conllu train.conllu treebank.conllu": written(HOME),
    "gold.conllu predicted.conllu new.conllu dev.conllu test.conllu": written(HOME[:10]),
    "gsd/dev.conllu gsd/test.conllu second.conllu mine-second.conllu": written(HOME[:15]),
    "gsd-v1/dev.conllu gsd-v1/test.conllu": written(treebank(15, chain=True)),
    "first.conllu mine-first.conllu": written(treebank(30, chain=True)),
    "old.conllu": written(treebank(10, chain=True)),
    "domain.conllu": written(LAB),
    "train.txt news.txt": written(HOME, "words"),
    "dev.txt test.txt domain.txt medical-dev.txt": written(LAB[:10], "words"),
    "tagged.txt 199801.txt": written(HOME, "tagged"),
    "raw.txt": "".join(f"{s.text}\n" for s in treebank(60, "lab", seed=1))
    + "".join(f"{context.format(term)}\n" for context in CONTEXTS for term in TERMS),
    "text.txt notes.txt notes/a.txt notes/b.txt more.txt crawl.txt corpus/a.txt": (
        "我喜欢音乐。\n他们明天去北京。\n"
    ),
    "news.jsonl": '{"id": 1, "body": "我喜欢音乐。"}\n{"id": 2, "body": "他们明天去北京。"}\n',
    "train.data test.data": "我 r B\n来 v I\n\n他 r B\n去 v I\n\n" * 3,
    "words.txt names.txt": "青岚\n",
    "typed.txt": "wo xihuan yinyue\n",
    "queries.tsv": "q1\t音乐\n",
    "qrels.txt": "q1 0 1 1\n",
    "phrases.txt": "(IP (NP (PN 我)) (VP (VV 来)))\n",
    "pmt.conll clinic.conll": "1\t猫\t_\tn\tn\t_\t2\tSBV\n2\t来\t_\tv\tv\t_\t0\tHED\n\n",
}


def language_model(sentences, path):
    lm.train([s.words for s in sentences], smoothing="witten-bell").save(path)


MAKERS = {
    "my.jufa": lambda path: shutil.copy(STORED / "beam.jufa", path),
    "big.jufa": lambda path: shutil.copy(STORED / "transformer.jufa", path),
    "pku.jufa": lambda path: shutil.copy(STORED / "beam.jufa", path),
    "general.jufa": lambda path: language_model(HOME, path),
    "medical.jufa": lambda path: language_model(LAB, path),
    "domain.jufa": lambda path: language_model(LAB, path),
    "big.arpa.gz": lambda path: language_model(HOME, path),
}


@pytest.fixture
def stocked(page, tmp_path, monkeypatch):
    """Work in a folder that has the files which a reader of this page would bring."""
    monkeypatch.chdir(tmp_path)
    for names, text in TEXTS.items():
        for path in map(Path, names.split()):
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, "utf-8")
    text = page.read_text("utf-8")
    for name, make in MAKERS.items():
        if name in text:
            make(name)
    return {path: path.read_bytes() for path in Path().rglob("*.*") if path.name not in MAKERS}
