from dataclasses import replace

import pytest
from toy_treebank import treebank

from jufa import Model
from jufa.pipeline.training import train
from jufa.treebank import Explanation, Scheme
from jufa.workbench import dashboard, retraining
from jufa.workbench.errors import RuleError
from jufa.workbench.folder import Folder
from jufa.workbench.importing import Import
from jufa.workbench.proofreading import Desk
from jufa.workbench.retraining import Retraining


def finish(project, count):
    desk = Desk(project, "Lin")
    for number in range(1, count + 1):
        desk.move(number, desk.look(number)["revision"], "finish")


def test_a_project_in_its_own_scheme_learns_it_and_drafts_with_it(make_project):
    sentences = [
        replace(s, upos=[], xpos=[f"类{t}" for t in s.upos], deprels=[f"系{r}" for r in s.deprels])
        for s in treebank()[:30]
    ]
    tags, labels = (
        {name: Explanation() for s in sentences for name in s.column(column)}
        for column in ("xpos", "deprels")
    )
    project = make_project(sentences, Scheme("own", tags, labels, root="系root"))
    Import(project, "他写小说。".encode(), "Lin")()
    desk = Desk(project, "Lin")
    assert desk.open(31)["faults"]
    finish(project, 30)

    assert Retraining(project, "Wu")() == {"sentences": 30, "adopted": True}
    (training,) = dashboard.summary(project)["trainings"]
    assert [point["sentences"] for point in training["curve"]] == [0, 6, 12, 24]
    assert training["curve"][0]["las"] < 30 < 80 < training["curve"][-1]["las"]
    view = desk.open(31)
    assert [token["label"] for token in view["tokens"]] == ["系nsubj", "系root", "系obj", "系punct"]
    assert (view["faults"], view["history"][0]["author"]) == ([], None)


def test_a_model_that_scores_worse_is_not_adopted(make_project, monkeypatch):
    poor = train("pipeline", [replace(s, deprels=["dep"] * len(s)) for s in treebank()[:2]])
    monkeypatch.setattr(retraining, "_trained", lambda *_: poor)
    finish(project := make_project(treebank()[:10]), 10)
    assert Retraining(project, "Lin")()["adopted"] is False
    assert not dashboard.summary(project)["has_model"]


def test_too_few_sentences_are_refused(make_project):
    finish(project := make_project(treebank()[:10]), 9)
    with pytest.raises(RuleError, match="proofread 10"):
        Retraining(project, "Lin")()


def test_a_starting_model_is_kept_in_the_project_and_may_lack_a_parser(make_project):
    start = train("segmenter", treebank()[:1], algorithm="maxmatch")
    project = make_project("我喜欢音乐。", model=start)
    again = Folder(project.path.parent).project(project.name)
    view = Desk(again, "Lin").open(1)
    assert [token["text"] for token in view["tokens"]] == list("我喜欢音乐。")
    assert view["faults"] == []
    assert isinstance(retraining._trained(start, treebank()[:2], project.scheme), Model)
