"""A folder of projects, each with at most one job running."""

import re
import threading
import unicodedata
from pathlib import Path

from jufa.errors import UsageError
from jufa.files import make_folder
from jufa.models import Model
from jufa.treebank import Scheme
from jufa.treebank.schemes import BUILT_IN
from jufa.workbench import database
from jufa.workbench.errors import ConflictError, FileError, MissingError, RuleError
from jufa.workbench.jobs import Job, Work
from jufa.workbench.labels import is_label
from jufa.workbench.project import START, Project
from jufa.workbench.stored import encode_scheme

SUFFIX = ".sqlite"
_NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))\w[\w .()-]{0,59}", re.IGNORECASE)


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.jobs: dict[str, Job] = {}
        """Each project's latest."""
        self._projects: dict[str, Project] = {}
        self._lock = threading.Lock()

    def names(self) -> list[str]:
        return sorted(path.stem for path in self.path.glob(f"[!.]*{SUFFIX}"))

    def project(self, name: str) -> Project:
        # Only a name that is listed becomes a path.
        if name not in self.names():
            self._projects.pop(name, None)
            raise MissingError("missing", f"there is no project called {name[:60]!r}")
        return self._projects.setdefault(name, Project(self.path / f"{name}{SUFFIX}"))

    def create(self, name: str, scheme: str | Scheme = "ud", model: Model | None = None) -> Project:
        """Without `model`, the project begins with the default one."""
        name = " ".join(unicodedata.normalize("NFKC", name).split())
        if not _NAME.fullmatch(name):
            remedy = "name the project with up to 60 letters, digits, spaces or - _ . ( )"
            raise RuleError("project_name", remedy)
        _check(scheme)
        with self._lock:
            if name.casefold() in map(str.casefold, self.names()):
                raise ConflictError("exists", f"a project called {name!r} exists; choose another")
            draft = make_folder(self.path) / ".new-project"
            draft.unlink(missing_ok=True)
            database.create(draft)
            with database.transaction(draft, write=True) as db:
                db.execute("INSERT INTO settings VALUES ('scheme', ?)", [encode_scheme(scheme)])
                if model:
                    db.execute("INSERT INTO models VALUES (?, ?)", [START, model.to_bytes()])
            draft.rename(self.path / f"{name}{SUFFIX}")
            self._projects.pop(name, None)
        return self.project(name)

    def start(self, project: Project, kind: str, work: Work) -> Job:
        with self._lock:
            if (job := self.jobs.get(project.name)) and job.status.state == "running":
                raise ConflictError("busy", f"wait for this project's {job.status.kind} to end")
            job = self.jobs[project.name] = Job(kind, work)
            return job

    def stop_jobs(self) -> None:
        for job in self.jobs.values():
            job.stop()


def _check(scheme: str | Scheme) -> None:
    if isinstance(scheme, str):
        if scheme not in BUILT_IN:
            raise UsageError(f"choose a scheme from {', '.join(BUILT_IN)}, or give a scheme file")
        return
    for label in *scheme.tags, *scheme.relations, scheme.root or "root":
        if not is_label(label):
            problem = f"{label[:60]!r} cannot be a label; make it short, with no spaces"
            raise FileError("scheme", problem)
