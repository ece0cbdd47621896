import os
import pickle
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import jufa

spacy = pytest.importorskip("spacy", reason='needs pip install ".[spacy]"')
from jufa.spacy import load  # noqa: E402

ROOT = Path(__file__).parents[2]
TEXT = "  我喜欢 Python  和音乐。\r\n\r\n他們明天去北京。 "


@pytest.fixture(scope="module")
def nlp():
    return load()


def analysis(doc):
    return [(t.text, t.idx, t.pos_, t.tag_, t.head.idx, t.dep_) for t in doc if not t.is_space]


@pytest.mark.parametrize("text", [TEXT, "好", "好 ", "\n", "\u3000👍🏽\x00\xa0a", "", "的" * 500])
def test_a_doc_holds_the_text_and_the_same_analysis(nlp, text):
    doc, own = nlp(text), jufa.parse(text)
    assert doc.text == text
    assert analysis(doc) == [
        (t.text, t.start, t.upos, t.xpos or "", t.sentence[t.head - 1].start, t.deprel)
        if t.head
        else (t.text, t.start, t.upos, t.xpos or "", t.start, "ROOT")
        for t in own
    ]
    if text.strip():
        assert [s.text.strip() for s in doc.sents] == [s.text for s in own.sentences]


def test_given_tokens_tags_and_sentence_edges_stay(nlp):
    words = ["我", "喜欢", "古典音乐", "。", "是", "的", "他", "来"]
    starts = [True, None, None, None, False, None, True, None]
    doc = spacy.tokens.Doc(nlp.vocab, words, [False] * 8, sent_starts=starts)
    doc[2].pos_ = "PROPN"
    doc = nlp(doc)
    assert [s.text for s in doc.sents] == ["我喜欢古典音乐。是的", "他来"]
    assert doc[2].pos_ == "PROPN"


def test_a_saved_pipeline_carries_its_model_and_words(tmp_path):
    jufa.Model(jufa.Model.load().parts[:1]).save(tmp_path / "cutter.jufa")
    nlp = load(tmp_path / "cutter.jufa", {"喜欢音": "X"})
    nlp.to_disk(tmp_path / "saved")
    (tmp_path / "cutter.jufa").unlink()
    copies = load().from_bytes(nlp.to_bytes()), pickle.loads(pickle.dumps(nlp))
    for loaded in (spacy.load(tmp_path / "saved"), *copies):
        doc = loaded("我喜欢音乐。好。")
        assert (doc[1].text, len(list(doc.sents))) == ("喜欢音", 2)
        assert not doc.has_annotation("DEP")
        assert loaded.get_pipe("jufa").source is loaded.tokenizer


@pytest.mark.parametrize("tokenizer", [{}, {"@tokenizers": "jufa.Tokenizer.v1"}])
def test_a_component_taken_from_another_pipeline_is_saved_with_its_model(tmp_path, tokenizer):
    mixed = spacy.blank("zh", config={"nlp": {"tokenizer": tokenizer}})
    mixed.add_pipe("jufa", source=load(ROOT / "tests/models/stored/mst.jufa"))
    mixed.to_disk(tmp_path / "saved")
    assert analysis(spacy.load(tmp_path / "saved")(TEXT)) == analysis(mixed(TEXT))


def test_spacy_finds_both_by_their_entry_points(tmp_path):
    """The metadata is written here, so that this also runs on a checkout that is not installed."""
    groups = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["entry-points"]
    (info := tmp_path / "jufa-0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: jufa\nVersion: 0\n")
    sections = (f"[{g}]\n{k} = {v}\n" for g, points in groups.items() for k, v in points.items())
    (info / "entry_points.txt").write_text("".join(sections))
    script = """
import sys
sys.modules["torch"] = None  # Where it is installed, spaCy spends seconds importing it.
import spacy
nlp = spacy.blank("zh", config={"nlp": {"tokenizer": {"@tokenizers": "jufa.Tokenizer.v1"}}})
nlp.add_pipe("jufa")
print([(len(t), t.dep_) for t in nlp("我喜欢音乐")])
"""
    path = os.pathsep.join([str(tmp_path), *sys.path])
    out = subprocess.check_output(
        [sys.executable, "-c", script], env=os.environ | {"PYTHONPATH": path}, text=True
    )
    assert out == "[(1, 'nsubj'), (2, 'ROOT'), (2, 'obj')]\n"


def test_a_config_can_name_a_dictionary(tmp_path):
    (path := tmp_path / "words.txt").write_text("欢音乐\n", "utf-8")
    tokenizer = {"@tokenizers": "jufa.Tokenizer.v1", "user_words": str(path)}
    assert (
        spacy.blank("zh", config={"nlp": {"tokenizer": tokenizer}})("喜欢音乐")[-1].text == "欢音乐"
    )
