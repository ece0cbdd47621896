"""`stored/version-1.sqlite` must never be made again: it stands for the projects that people have.

Its sentences were written for it and are model-labelled.
"""

import json
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from jufa import DataError, UsageError
from jufa.treebank import Explanation, Scheme
from jufa.workbench import dashboard
from jufa.workbench.edits import Edit
from jufa.workbench.errors import ConflictError, MissingError
from jufa.workbench.exporting import export
from jufa.workbench.folder import Folder
from jufa.workbench.people import People
from jufa.workbench.proofreading import Desk

STORED = Path(__file__).with_name("stored")


@pytest.fixture
def folder(tmp_path):
    shutil.copy(STORED / "version-1.sqlite", tmp_path)
    return Folder(tmp_path)


def contains(found, wanted):
    """Later releases may say more, but nothing else."""
    if isinstance(wanted, dict):
        return all(contains(found[key], value) for key, value in wanted.items())
    if isinstance(wanted, list):
        return len(found) == len(wanted) and all(map(contains, found, wanted))
    return found == wanted


def test_a_version_1_project_opens_whole(folder):
    project, wanted = (
        folder.project("version-1"),
        json.loads((STORED / "version-1.json").read_bytes()),
    )
    desk = Desk(project, "林")
    assert project.scheme.relations["核心"] == Explanation("main word", "核心词")
    assert contains([desk.look(view["id"]) for view in wanted["sentences"]], wanted["sentences"])
    assert contains(dashboard.summary(project), wanted["summary"])
    for which in "first", "second":
        assert "".join(export(project, which)) == wanted[which]


def test_work_goes_on_in_a_version_1_project_with_its_own_model(folder):
    desk = Desk(folder.project("version-1"), "林")
    assert desk.take("first") == 3  # It was sent back.
    view = desk.redo(4, desk.look(4)["revision"])
    assert view["tokens"][0]["tag"] == "名"
    view = desk.edit(4, view["revision"], Edit("free", 1))
    assert view["tokens"][0]["tag"] == "代"
    assert desk.move(4, view["revision"], "finish")["stage"] == "second"


@pytest.mark.parametrize(
    ("pragma", "message"),
    [("user_version = 2", "newer jufa"), ("application_id = 0", "not a jufa")],
)
def test_a_newer_or_a_foreign_database_is_refused_and_left_alone(folder, pragma, message):
    path = folder.project("version-1").path
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA {pragma}")
    before = path.read_bytes()
    with pytest.raises(DataError, match=message):
        Desk(folder.project("version-1"), "林").take("first")
    assert path.read_bytes() == before


def test_an_idle_project_is_one_file(tmp_path):
    Desk(Folder(tmp_path).create("医疗　２０２６"), "林").take("first")
    assert [path.name for path in tmp_path.iterdir()] == ["医疗 2026.sqlite"]


def test_a_name_cannot_leave_the_folder_or_replace_a_project(folder):
    for name in "../up", "a/b", "a\\b", ".hidden", "", "NUL", "a?mode=ro", "x" * 61:
        with pytest.raises(UsageError):
            folder.create(name)
    with pytest.raises(MissingError):
        folder.project(f"../{folder.path.name}/version-1")
    with pytest.raises(ConflictError):
        folder.create("Version-1")
    with pytest.raises(DataError, match="cannot be a label"):
        folder.create("new", Scheme("own", relations={"a\tb": Explanation()}))
    assert folder.names() == ["version-1"]


def test_a_project_runs_one_job_at_a_time_which_can_be_stopped(folder):
    project = folder.project("version-1")
    job = folder.start(project, "training", Sleeping())
    with pytest.raises(ConflictError, match="training"):
        folder.start(project, "import", Sleeping())
    job.stop()
    assert job.status.state == "stopped"


class Sleeping:
    """Pickles as a call that never returns, so the job's process needs no test module."""

    def __reduce__(self):
        return time.sleep, (60,)


def test_tokens_are_stored_hashed_and_can_be_replaced_and_revoked(tmp_path):
    people = People(tmp_path)
    old, new = people.add("Ｌin "), people.add("Lin")
    assert (people.owner(old), people.owner(new), people.owner("")) == (None, "Lin", None)
    assert new not in people.path.read_text("utf-8")
    people.remove("lin")
    assert people.owner(new) is None
    with pytest.raises(UsageError, match="nobody"):
        people.remove("Lin")
