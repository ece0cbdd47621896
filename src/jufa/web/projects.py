"""The endpoints for whole projects: making, importing, reporting, training and exporting."""

import io
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from anyio import to_thread
from fastapi import APIRouter, Query, Request, Response
from pydantic import Base64Bytes, Field

from jufa.errors import DataError, Place
from jufa.study.table import write_csv
from jufa.treebank import Scheme, load_scheme
from jufa.web.analysis import CONLLU
from jufa.web.dependencies import Person, TheFolder, TheProject
from jufa.web.shapes import Body
from jufa.workbench import dashboard, queue
from jufa.workbench.errors import FileError, MissingError, refusal_of
from jufa.workbench.exporting import Pass, export
from jufa.workbench.importing import Import, Keep, Order
from jufa.workbench.jobs import JobState
from jufa.workbench.labels import describe_scheme
from jufa.workbench.project import latest_model, model_bytes
from jufa.workbench.retraining import Retraining, require_enough

SHOWN_CORRECTIONS = 20
IN_TABLE = 10_000
"""The latest sentences of each pass that the table of corrections counts."""
_FILE_BODY = {"requestBody": {"required": True, "content": {"application/octet-stream": {}}}}

api = APIRouter(prefix="/projects", tags=["projects"])


class NewProject(Body):
    name: str = Field(max_length=200)
    scheme: str = Field("ud", max_length=200, description="ud, pmt, or the scheme file's name.")
    scheme_file: Base64Bytes | None = None
    model: Literal["server", "default"] = "server"


@api.get("")
def list_projects(folder: TheFolder) -> list[dict[str, Any]]:
    """One that cannot be opened is listed with its error."""
    found: list[dict[str, Any]] = []
    for name in folder.names():
        project = folder.project(name)
        try:
            with project.reading() as db:
                found.append(
                    {"name": name, "scheme": project.scheme.name, "counts": queue.counts(db)}
                )
        except DataError as error:
            found.append({"name": name, "error": refusal_of(error)})
    return found


@api.post("", status_code=201)
def create(request: Request, folder: TheFolder, _: Person, body: NewProject) -> dict[str, Any]:
    scheme = body.scheme if body.scheme_file is None else _own(body.scheme, body.scheme_file)
    model = request.app.state.model if body.model == "server" else None
    return dashboard.summary(folder.create(body.name, scheme, model))


def _own(name: str, content: bytes) -> Scheme:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "own.toml")
        path.write_bytes(content)
        try:
            own = load_scheme(path)
        except DataError as error:
            raise FileError("scheme", error.problem, Place(name)) from None
    return replace(own, name=Path(name).stem) if own.name == path.stem else own


@api.get("/{project}")
def summary(project: TheProject) -> dict[str, Any]:
    """Progress by stage and by person, and the learning curves."""
    return dashboard.summary(project)


@api.get("/{project}/scheme")
def scheme(project: TheProject) -> dict[str, Any]:
    return describe_scheme(project.scheme)


@api.get("/{project}/review")
def review(project: TheProject) -> dict[str, Any]:
    """Agreement and the commonest corrections, over the `most` latest sentences of each pass."""
    found = dashboard.review(project)
    for report in found.values():
        del report["corrections"][SHOWN_CORRECTIONS:]
    return found | {"most": dashboard.RECENT}


@api.get("/{project}/corrections.csv", response_class=Response)
def corrections(project: TheProject) -> Response:
    found, table = dashboard.review(project, IN_TABLE), io.StringIO()
    write_csv([{"pass": p} | row for p in found for row in found[p]["corrections"]], table)
    return Response(table.getvalue(), media_type="text/csv")


@api.get("/{project}/export/{which}", response_class=Response)
def export_pass(project: TheProject, which: Pass) -> Response:
    """A pass as CoNLL-U."""
    return Response("".join(export(project, which)), media_type=CONLLU)


@api.get("/{project}/model", response_class=Response)
def export_model(project: TheProject) -> Response:
    with project.reading() as db:
        if not (content := model_bytes(db, latest_model(db))):
            raise MissingError("missing", "this project uses the default model; retrain first")
    return Response(content, media_type="application/octet-stream")


@api.post("/{project}/import", status_code=202, openapi_extra=_FILE_BODY)
async def start_import(
    request: Request,
    folder: TheFolder,
    project: TheProject,
    person: Person,
    file: Annotated[str, Query(max_length=255, description="Its name.")] = "upload",
    format: Literal["conllu", "conllx", "words", "tagged", "chars", "jsonl"] | None = None,
    encoding: Literal["utf-8", "utf-16", "gb18030", "gbk", "big5", "big5hkscs"] | None = None,
    keep: Keep = "arcs",
    order: Order = "useful",
) -> JobState:
    """Start importing the body: raw text, CoNLL or word/tag unless `format` says."""
    content = await request.body()
    work = Import(
        project,
        content,
        person,
        name=file,
        format=format,
        encoding=encoding,
        keep=keep,
        order=order,
    )
    return (await to_thread.run_sync(folder.start, project, "import", work)).status


@api.post("/{project}/retrain", status_code=202)
def start_retraining(folder: TheFolder, project: TheProject, person: Person) -> JobState:
    with project.reading() as db:
        counts = queue.counts(db)
    require_enough(counts["second"] + counts["done"])
    return folder.start(project, "training", Retraining(project, person)).status


@api.get("/{project}/job")
def job(folder: TheFolder, project: TheProject) -> JobState | None:
    """The latest import or training since the server started."""
    return latest.status if (latest := folder.jobs.get(project.name)) else None


@api.post("/{project}/job/stop")
def stop_job(folder: TheFolder, project: TheProject, _: Person) -> JobState | None:
    if latest := folder.jobs.get(project.name):
        latest.stop()
    return job(folder, project)
