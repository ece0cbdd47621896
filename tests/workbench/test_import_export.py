import gzip

import pytest
from toy_treebank import treebank
from udtools import Validator

from jufa import DataError
from jufa.workbench import importing, queue
from jufa.workbench.edits import Edit
from jufa.workbench.errors import RuleError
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
MULTIWORD = """# sent_id = m
# text = 你甭看看书。
1\t你\t你\tPRON\t_\t_\t4\tnsubj\t4:nsubj\tSpaceAfter=No|Translit=nǐ
2-3\t甭\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No|Note=fused
2\t不\t不\tADV\t_\tPolarity=Neg\t3\tadvmod\t3:advmod\t_
3\t用\t用\tAUX\t_\t_\t4\taux\t4:aux\tGloss=need
4-5\t看看\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No
4\t看\t看\tVERB\t_\t_\t0\troot\t0:root\t_
5\t看\t看\tVERB\t_\t_\t4\tcompound\t4:compound\t_
6\t书\t书\tNOUN\t_\t_\t4\tobj\t4:obj\tSpaceAfter=No
7\t。\t。\tPUNCT\t_\t_\t4\tpunct\t4:punct\tSpacesAfter=\\n

"""


def is_valid(text, folder):
    (path := folder / "out.conllu").write_text(text, "utf-8")
    return Validator(lang="zh", level=2, output=None).validate_files([str(path)]).passed()


def unedited(text):
    """FORM, LEMMA, FEATS and MISC."""
    rows = (line.split("\t") for line in text.split("\n") if "\t" in line)
    return [(row[1], row[2], row[5], row[9]) for row in rows]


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
    text = "".join(export(project, "first"))
    assert text.count("# sent_id") == 5
    assert is_valid(text, tmp_path)


def test_multiword_tokens_outlast_changes_to_other_words(make_project, tmp_path):
    project = make_project(MULTIWORD * 2)
    finish(project, 1, Edit("join", 6))
    finish(project, 2, Edit("join", 4))
    (first, second), old = export(project, "first"), unedited(MULTIWORD)
    assert unedited(first) == [*old[:7], ("书。", "_", "_", "SpacesAfter=\\n")]
    assert unedited(second) == [*old[:4], ("看看", "_", "_", "SpaceAfter=No"), *old[7:]]
    assert is_valid(first + second, tmp_path)


def test_imported_columns_outlast_splitting_and_joining_sentences(make_project, tmp_path):
    desk = Desk(project := make_project(MULTIWORD + CONLLU), "Lin")
    with pytest.raises(RuleError, match="inside a multiword"):
        desk.split(1, 1, 2)
    first = desk.split(1, 1, 3)
    second = desk.open(first["next"]["id"])
    for view in first, desk.join(second["id"], second["revision"]):
        finish(project, view["id"])
    text, wanted = "".join(export(project, "first")), unedited(MULTIWORD + CONLLU)
    wanted[8] = ("。", "。", "_", "SpaceAfter=No")
    assert unedited(text) == wanted
    assert text.startswith("# sent_id = m\n# text = 你甭\n")
    assert "# translation = They read" in text
    assert is_valid(text, tmp_path)


def test_conllu_with_no_comments_and_its_own_tags_keeps_its_columns(make_project):
    given = "1\t走\t走\tv\tv\tA=B\t0\tHED\t_\tGloss=go\n\n"
    finish(project := make_project(given, "pmt"), 1)
    assert unedited("".join(export(project, "first"))) == unedited(given)


@pytest.mark.parametrize(
    ("keep", "fixed"),
    [("words", "word"), ("tags", "word tag"), ("arcs", "word tag head label")],
)
def test_what_is_kept_is_fixed_and_the_model_fills_the_rest(make_project, keep, fixed):
    view = Desk(make_project(treebank()[:1], keep=keep), "Lin").look(1)
    assert [token["fixed"] for token in view["tokens"]] == [fixed.split()] * 4
    assert view["faults"] == []


def test_tagged_text_is_told_from_raw_text_and_keeps_the_scheme_s_own_tags(make_project):
    view = Desk(make_project("我/r 研究/vn 北京/ns\n", "pmt"), "Lin").open(1)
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
