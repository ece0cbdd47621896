import pytest
from toy_treebank import tree

from jufa.workbench import dashboard, queue
from jufa.workbench.edits import Edit
from jufa.workbench.errors import ConflictError, FileError, RuleError
from jufa.workbench.exporting import export
from jufa.workbench.importing import Import
from jufa.workbench.proofreading import Desk

TWO = "我/PRON/2/nsubj 来/VERB/0/root 。/PUNCT/2/punct 他/PRON/5/nsubj 走/VERB/2/parataxis"


def step(desk, number, name, *arguments):
    return getattr(desk, name)(number, desk.look(number)["revision"], *arguments)


def texts(project, stage=None):
    with project.reading() as db:
        return [row["text"] for row in queue.page(db, stage, "", 1)["sentences"]]


@pytest.fixture
def desks(make_project):
    project = make_project([tree(TWO), tree("好/ADJ/0/root")])
    return Desk(project, "Lin"), Desk(project, "Wu")


def test_the_parts_of_a_split_take_its_place_and_keep_the_arcs_inside_them(desks):
    lin, wu = desks
    first = step(lin, 1, "split", 3)
    second = lin.look(first["next"]["id"])
    assert [(t["head"], "head" in t["fixed"]) for t in second["tokens"]] == [(2, True), (0, False)]
    assert first["faults"] == second["faults"] == []
    assert texts(lin.project) == texts(lin.project, "first") == ["我来。", "他走", "好"]

    with pytest.raises(ConflictError):
        wu.edit(1, 1, Edit("tag", 1, "X"))
    old = wu.open(1)
    assert (old["allowed"], old["successor"]) == ([], first["id"])
    assert [revision["action"] for revision in old["history"]] == ["split_sentence", "import"]
    for number in 2, second["id"], first["id"]:
        step(lin, number, "move", "finish")
    exported = [lines.split("# text = ")[1][0] for lines in export(lin.project, "first")]
    assert exported == ["我", "他", "好"]


def test_a_join_keeps_fixed_cells_and_undoing_it_brings_back_the_passes(desks):
    lin, wu = desks
    step(lin, 2, "move", "finish")
    step(wu, 2, "move", "finish")
    done = list(export(lin.project, "second"))
    step(lin, 1, "edit", Edit("tag", 1, "X"))

    joined = step(lin, 1, "join")
    assert (joined["text"], joined["tokens"][0]["tag"]) == ("我来。他走好", "X")
    assert (joined["stage"], joined["faults"]) == ("first", [])
    assert list(export(lin.project, "first")) == list(export(lin.project, "second")) == []
    assert dashboard.review(lin.project)["second"]["sentences"] == 0

    step(lin, joined["id"], "edit", Edit("tag", 2, "X"))
    assert [step(lin, joined["id"], "undo")["id"] for _ in range(2)] == [joined["id"], 1]
    assert (list(export(lin.project, "second")), lin.look(2)["stage"]) == (done, "done")
    assert step(lin, 1, "undo")["tokens"][0]["tag"] == "PRON"
    assert texts(lin.project) == ["我来。他走", "好"]


def test_undo_never_takes_away_work_on_the_other_part(desks):
    lin, wu = desks
    first = step(lin, 1, "split", 3)
    assert first["can_undo"]
    step(wu, first["next"]["id"], "edit", Edit("tag", 1, "X"))
    assert not lin.look(first["id"])["can_undo"]


def test_what_cannot_be_split_or_joined(desks):
    lin, wu = desks
    for word in 0, 5:
        with pytest.raises(RuleError, match="any word but its last"):
            step(lin, 1, "split", word)
    Import(lin.project, ("a" * 3000 + "\n" + "b" * 3000).encode(), "Lin")()
    with pytest.raises(RuleError, match="no next one"):
        step(lin, 2, "join")
    with pytest.raises(FileError, match="5000 characters"):
        step(lin, 4, "join", "previous")
    wu.open(2)
    with pytest.raises(ConflictError, match="Wu has"):
        step(lin, 1, "join")


def test_wrapped_lines_are_joined_with_a_space_only_in_latin_text(make_project):
    lin = Desk(make_project("他昨天\n去了 New\nYork。"), "Lin")
    joined = step(lin, step(lin, 2, "join")["id"], "join", "previous")
    assert texts(lin.project) == [joined["text"]] == ["他昨天去了 New York。"]
    assert all(joined["text"][t["start"] : t["end"]] == t["text"] for t in joined["tokens"])


def test_opening_a_new_sentence_keeps_the_edits_that_it_came_with(make_project):
    lin = Desk(make_project("我们走\n他们来"), "Lin")
    step(lin, 1, "edit", Edit("tag", 1, "SYM"))
    assert lin.open(step(lin, 1, "join")["id"])["tokens"][0]["tag"] == "SYM"
