import gzip

import pytest
from toy_treebank import treebank
from udtools import Validator

from jufa import DataError
from jufa.workbench import importing, queue
from jufa.workbench.edits import Edit
from jufa.workbench.exporting import export
from jufa.workbench.importing import Import
from jufa.workbench.proofreading import Desk

RAW = "我們已經討論過這個問題。他說明天再來看看。\n\n今天的天氣非常好，我們去公園散步。\n"
CONLLU = """# newdoc id = letters
# sent_id = 1
# text = 他们读 Python 教程。
# translation = They read a Python tutorial.
1\t他们\t他\tPRON\tPRP\tNumber=Plur\t2\tnsubj\t_\tSpaceAfter=No
2\t读\t读\tVERB\tVV\t_\t0\troot\t_\t_
3\tPython\tPython\tX\tFW\t_\t4\tnmod\t_\t_
4\t教程\t教程\tNOUN\tNN\t_\t2\tobj\t_\tGloss=tutorial|SpaceAfter=No
5\t。\t。\tPUNCT\t.\t_\t2\tpunct\t_\tSpaceAfter=No

"""


def texts(project, stage=None):
    with project.reading() as db:
        return [row["text"] for row in queue.page(db, stage, "", 1)["sentences"]]


def finish(project, number, *edits):
    desk = Desk(project, "Lin")
    view = desk.open(number)
    for edit in edits:
        view = desk.edit(number, view["revision"], edit)
    desk.move(number, view["revision"], "finish")


def add(project, content, name="more.txt", **options):
    return Import(project, content, "Lin", name=name, **options)()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030", "big5"])
def test_raw_text_is_split_however_it_was_saved_and_repeats_are_left_out(make_project, encoding):
    project = make_project("他說明天再來看看。")
    assert add(project, RAW.replace("\n", "\r\n").encode(encoding)) == {"added": 2, "repeats": 1}
    assert texts(project)[1:] == ["我們已經討論過這個問題。", "今天的天氣非常好，我們去公園散步。"]


def test_the_queue_puts_a_near_repeat_last(make_project):
    lines = ["我有1本书。", "我有2本书。", "患者服用阿司匹林后出现皮疹。"]
    assert texts(make_project("\n".join(lines), order="useful"), "first")[-1] == lines[1]
    assert texts(make_project("\n".join(lines), order="file"), "first") == lines


def test_conllu_comes_out_as_it_went_in(make_project):
    finish(project := make_project(CONLLU), 1)
    assert "".join(export(project, "first")) == CONLLU
    assert list(export(project, "second")) == []


def test_words_that_change_leave_the_comments_and_the_other_words_whole(make_project):
    finish(project := make_project(CONLLU), 1, Edit("join", 3))
    lines, old = "".join(export(project, "first")).split("\n"), CONLLU.split("\n")
    assert lines[:6] == old[:6]
    assert lines[6].split("\t")[1:3] == ["Python 教程", "_"]


def test_an_export_is_valid_conllu_with_unique_ids(make_project, tmp_path):
    project = make_project(CONLLU)
    add(project, CONLLU.replace("他们", "我们").encode())
    add(project, RAW.encode())
    for number in range(1, 6):
        finish(project, number, Edit("join", 1))
    (path := tmp_path / "out.conllu").write_text("".join(export(project, "first")), "utf-8")
    assert path.read_text("utf-8").count("# sent_id") == 5
    assert Validator(lang="zh", level=2, output=None).validate_files([str(path)]).passed()


@pytest.mark.parametrize(
    ("keep", "fixed"),
    [("words", "word"), ("tags", "word tag"), ("arcs", "word tag head label")],
)
def test_what_is_kept_is_fixed_and_the_model_fills_the_rest(make_project, keep, fixed):
    view = Desk(make_project(treebank()[:1], keep=keep), "Lin").look(1)
    assert [token["fixed"] for token in view["tokens"]] == [fixed.split()] * 4
    assert view["faults"] == []


def test_tagged_text_in_the_scheme_s_own_tags_is_kept(make_project):
    view = Desk(make_project("我/r 研究/vn 北京/ns\n", "pmt", format="tagged"), "Lin").open(1)
    assert [token["tag"] for token in view["tokens"]] == ["r", "vn", "ns"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ((CONLLU * 2).replace("他们", "你", 2).encode()[:-20], r"mine\.txt:19: 8 columns"),
        (b"a\n" + b"a" * 5001, "mine.txt:2: a sentence has over"),
        (b" \n\n", "mine.txt: holds no text"),
        (b"PK\x03\x04\x14\x00\x06\x00" + bytes(range(256)), "mine.txt"),
    ],
    ids=["cut short", "too long", "blank", "a zip file"],
)
def test_a_bad_file_is_named_and_adds_nothing(make_project, content, message):
    project = make_project("好。")
    with pytest.raises(DataError, match=message):
        add(project, content, "mine.txt")
    assert texts(project) == ["好。"]


def test_a_packed_file_is_limited_by_what_it_holds(make_project, monkeypatch):
    project = make_project("好。")
    monkeypatch.setattr(importing, "MAX_SIZE", 1000)
    assert add(project, gzip.compress(RAW.encode()), "raw.gz")["added"] == 3
    with pytest.raises(DataError, match="over 1,000 characters"):
        add(project, gzip.compress(b"a" * 10**6), "raw.gz")
