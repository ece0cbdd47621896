from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from toy_treebank import tree, treebank

from jufa.workbench import dashboard, queue
from jufa.workbench.edits import Edit
from jufa.workbench.errors import ConflictError, MissingError, RuleError
from jufa.workbench.exporting import export
from jufa.workbench.proofreading import Desk


@pytest.fixture
def desks(make_project):
    project = make_project(treebank()[:4])
    return Desk(project, "Lin"), Desk(project, "Wu")


def step(desk, name, *arguments, number=1):
    return getattr(desk, name)(number, desk.look(number)["revision"], *arguments)


def tags(view):
    return [token["tag"] for token in view["tokens"]]


def test_two_passes_with_a_sending_back(desks):
    lin, wu = desks
    assert wu.take("second") is None
    step(lin, "edit", Edit("tag", 3, "PROPN"))
    assert step(lin, "move", "finish")["stage"] == "second"

    assert Desk(lin.project, "LIN").take("second") is None
    for name, argument in ("move", "finish"), ("edit", Edit("tag", 1, "X")):
        with pytest.raises(RuleError, match="another person"):
            step(Desk(lin.project, "LIN"), name, argument)
    assert wu.take("second") == 1
    change = {"word": 3, "text": "书", "kind": "tag", "before": "NOUN", "after": "PROPN"}
    assert wu.open(1)["changes"] == {"first": [change], "second": []}
    step(wu, "move", "send_back", "书 is no name")

    assert (wu.take("first"), lin.take("first")) == (2, 1)
    step(lin, "edit", Edit("tag", 3, "NOUN"))
    step(lin, "move", "finish")
    done = step(wu, "move", "finish")
    assert (done["stage"], done["first_by"], done["second_by"]) == ("done", "Lin", "Wu")
    assert [(r["author"], r["action"], r["note"]) for r in reversed(done["history"])] == [
        ("Lin", "import", ""),
        ("Lin", "tag", "书 PROPN"),
        ("Lin", "finish", ""),
        ("Wu", "send_back", "书 is no name"),
        ("Lin", "tag", "书 NOUN"),
        ("Lin", "finish", ""),
        ("Wu", "finish", ""),
    ]
    # The first pass is what one person did before any review.
    assert "PROPN" in "".join(export(lin.project, "first"))
    assert "PROPN" not in "".join(export(lin.project, "second"))

    summary, review = dashboard.summary(lin.project), dashboard.review(lin.project)
    assert summary["counts"] == {"first": 3, "returned": 0, "second": 0, "done": 1, "aside": 0}
    assert [tuple(row.values()) for row in summary["people"]] == [("Lin", 1, 0), ("Wu", 0, 1)]
    assert review["second"] == {
        "sentences": 1,
        "agreement": {"words": 100, "tags": 75, "uas": 100, "las": 100},
        "corrections": [{"kind": "tag", "before": "PROPN", "after": "NOUN", "count": 1}],
    }


def test_undo_and_redo_walk_the_edits_and_keep_every_revision(desks):
    lin, _ = desks
    seen = [tags(step(lin, "edit", Edit("tag", 1, tag)))[0] for tag in ("X", "SYM")]
    seen += [tags(step(lin, name))[0] for name in ("undo", "undo", "redo", "redo", "undo")]
    assert seen == ["X", "SYM", "X", "PRON", "X", "SYM", "X"]
    view = step(lin, "edit", Edit("tag", 1, "NUM"))
    assert not view["can_redo"]
    assert len(view["history"]) == 9
    assert tags(step(lin, "restore", view["history"][-1]["id"]))[0] == "PRON"
    with pytest.raises(MissingError):
        step(lin, "restore", lin.look(2)["revision"])
    assert not step(lin, "move", "finish")["can_undo"]


def test_of_many_edits_on_one_revision_exactly_one_is_saved(desks):
    lin, _ = desks
    seen = lin.look(1)["revision"]

    def attempt(tag):
        try:
            return tags(Desk(lin.project, tag).edit(1, seen, Edit("tag", 1, tag)))
        except ConflictError:
            return None

    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(attempt, ["X", "SYM", "NUM", "ADJ", "ADV", "ADP"]))
    assert list(filter(None, results)) == [tags(lin.look(1))]
    with pytest.raises(ConflictError):
        lin.move(1, seen, "finish")


def test_a_broken_tree_is_shown_as_it_came_and_cannot_be_finished(make_project):
    desk = Desk(make_project([tree("我/PRON/2/nsubj 看/VERB/3/acl 书/NOUN/2/obj")]), "Lin")
    assert [(f["word"], f["kind"], f["cell"]) for f in desk.open(1)["faults"]] == [
        (2, "cycle", "head")
    ]
    with pytest.raises(RuleError, match="cycle"):
        step(desk, "move", "finish")
    assert step(desk, "edit", Edit("head", 2, 0))["faults"] == []
    assert step(desk, "move", "finish")["stage"] == "second"


def test_the_parser_leaves_a_finished_first_pass_alone(make_project):
    project = make_project("老师昨天在图书馆借了三本很厚的书。")
    lin, wu = Desk(project, "Lin"), Desk(project, "Wu")
    assert all("head" in token["confidence"] for token in lin.open(1)["tokens"])
    step(lin, "move", "finish")
    changes = step(wu, "edit", Edit("tag", 1, "VERB"))["changes"]["second"]
    assert [(change["word"], change["kind"]) for change in changes] == [(1, "tag")]


def test_the_queue_gives_each_person_another_sentence_and_goes_round(desks, monkeypatch):
    lin, wu = desks
    assert (lin.take("first"), wu.take("first"), lin.take("first")) == (1, 2, 1)
    assert wu.look(1)["holder"] == "Lin"
    assert [lin.take("first", after) for after in (1, 3, 4)] == [3, 4, 1]
    monkeypatch.setattr(queue, "HOLD", timedelta(seconds=-5))
    assert wu.take("first") == 1


def test_a_first_pass_can_be_taken_back_until_its_review_begins(desks):
    lin, wu = desks
    step(lin, "move", "finish")
    view = step(lin, "move", "reopen")
    assert (view["stage"], view["first_by"]) == ("first", None)
    step(lin, "move", "finish")
    step(wu, "edit", Edit("tag", 1, "X"))
    assert lin.look(1)["allowed"] == []


def test_a_sentence_set_aside_leaves_the_queue_and_the_exports(desks):
    lin, wu = desks
    step(lin, "move", "finish")
    step(wu, "move", "set_aside")
    assert (wu.take("second"), list(export(lin.project, "first"))) == (None, [])
    assert step(wu, "move", "reopen")["stage"] == "second"


@pytest.mark.parametrize(("search", "found"), [("%", [2]), ("_", []), ("' OR 1=1 --", [3])])
def test_a_search_is_for_plain_text(make_project, search, found):
    with make_project("我们走吧。\n涨了5%。\n输入 ' OR 1=1 -- 试试\n").reading() as db:
        assert [row["id"] for row in queue.page(db, None, search, 1)["sentences"]] == found
