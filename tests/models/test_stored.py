"""Models written by a released jufa must open, and give what they gave then.

Never write a file in `stored` again. For a new algorithm or stored form, add a tiny model there,
and beside it what `analysis` gives for it.
"""

import json
from pathlib import Path

import pytest

import jufa
from jufa import lm
from jufa.crfpp import label_rows, load_crf
from jufa.formats import read_columns
from jufa.models import TASKS
from jufa.search import Index

STORED = Path(__file__).with_name("stored")
PIPELINES = sorted(STORED.glob("*.jufa"))
TEXT = "他也买新报纸。你寫的小說很好，我看3本GPU书！看他的书"


def analysis(model):
    return jufa.Pipeline(model).parse(TEXT).to_conllu()


@pytest.fixture(params=PIPELINES, ids=lambda path: path.stem)
def path(request):
    if request.param.stem == "transformer":
        pytest.importorskip("onnxruntime")
    return request.param


def test_a_stored_model_gives_the_same_analysis(path):
    assert analysis(jufa.Model.load(path)) == path.with_suffix(".conllu").read_text("utf-8")


def test_a_stored_model_is_whole_after_opening_and_saving(path, tmp_path):
    opened = jufa.Model.load(path)
    jufa.Model([part.component for part in opened.parts], opened.card).save(tmp_path / "again")
    again = jufa.Model.load(tmp_path / "again")
    assert again.card == opened.card
    assert analysis(again) == analysis(opened)


def test_every_algorithm_has_a_stored_model():
    stored = {(p.task, p.algorithm) for path in PIPELINES for p in jufa.Model.load(path).parts}
    assert stored == {(task, name) for task, names in TASKS.items() for name in names}


def test_a_stored_crf_gives_the_same_labels():
    expected = list(read_columns(STORED / "columns.txt"))
    unlabelled = [([row[:1] for row in rows], place) for rows, place in expected]
    labelled = label_rows(load_crf(STORED / "columns.crf"), unlabelled)
    assert "".join(labelled) == (STORED / "columns.txt").read_text("utf-8")


def test_a_stored_language_model_gives_the_same_scores(tmp_path):
    model = lm.load(STORED / "lm/words.jufa")
    assert model.score("他 喜欢 新 书") == pytest.approx(-3.7446, abs=1e-4)
    model.save(tmp_path / "again.arpa")
    expected = (STORED / "lm/words.arpa").read_text("utf-8")
    assert (tmp_path / "again.arpa").read_text("utf-8") == expected


def test_a_stored_pinyin_model_gives_the_same_text(tmp_path):
    opened = lm.PinyinModel.load(STORED / "lm/pinyin.jufa")
    opened.save(tmp_path / "again")
    for model in opened, lm.PinyinModel.load(tmp_path / "again"):
        best = model.best("wo3 xihuan shu", 1)[0]
        assert (best.text, best.score) == ("我喜欢树", pytest.approx(-3.5292, abs=1e-4))


def test_a_stored_search_index_gives_the_same_hits():
    index = Index.load(STORED / "search.index")
    for case in map(json.loads, (STORED / "search.jsonl").read_bytes().splitlines()):
        hits = index.search(case["query"], ranking=case["ranking"])
        found = [[h.id, round(h.score, 6), h.text, list(map(list, h.highlights))] for h in hits]
        assert found == case["hits"] != []
