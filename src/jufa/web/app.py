"""The application: its endpoints, its page, and how errors are told."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

import jufa
from jufa.errors import JufaError, UsageError
from jufa.treebank import fold, load_scheme
from jufa.web import projects, sentences
from jufa.web.analysis import analysis_routes
from jufa.web.dependencies import Claimed
from jufa.web.guard import MAX_BODY_BYTES, MAX_IMPORT_BYTES, Access, Guard, refusal
from jufa.web.shapes import MAX_DETAILED, MAX_TEXTS, Refusal
from jufa.workbench.errors import ConflictError, MissingError, refusal_of
from jufa.workbench.folder import Folder
from jufa.workbench.labels import describe_scheme
from jufa.workbench.people import People, person_name

LIMITS = {
    "body_bytes": MAX_BODY_BYTES,
    "import_bytes": MAX_IMPORT_BYTES,
    "texts": MAX_TEXTS,
    "detailed_characters": MAX_DETAILED,
}


def create_app(
    folder: Path,
    nlp: jufa.Pipeline,
    access: Access = Access(),  # noqa: B008  (frozen)
    model_name: str | None = None,
) -> FastAPI:
    """`folder` holds the projects. `model_name` names `nlp`'s model, unless it is the default."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        # These load their tables now, rather than in many threads at the first requests.
        nlp.analyse(fold("好"), confidence=True)
        yield
        app.state.folder.stop_jobs()

    # FastAPI's pages for OpenAPI load their scripts from the network, so they are off.
    app = FastAPI(
        title="jufa", version=jufa.__version__, docs_url=None, redoc_url=None, lifespan=lifespan
    )
    app.state.folder = Folder(folder)
    app.state.model = nlp.model if model_name else None
    api = APIRouter(prefix="/api", responses={"4XX": {"model": Refusal}})

    @api.get("/session", tags=["server"])
    def session(request: Request, claimed: Claimed) -> dict[str, Any]:
        """Who you are to this server, and its limits."""
        about = {"version": jufa.__version__, "model": model_name, "limits": LIMITS, "person": None}
        with suppress(UsageError):
            about["person"] = person_name(claimed)
        return about | {"tokens": bool(request.state.owner)}

    @api.get("/scheme", tags=["server"])
    def scheme() -> dict[str, Any]:
        """What the tags and labels of the built-in schemes mean."""
        ud, pmt = (describe_scheme(load_scheme(name)) for name in ("ud", "pmt"))
        return {key: ud[key] + pmt[key] for key in ("tags", "labels")}

    for routes in analysis_routes(nlp), projects.api, sentences.api:
        api.include_router(routes)
    app.include_router(api)
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text.
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("page"), html=True))
    for kind in JufaError, RequestValidationError, HTTPException:
        app.add_exception_handler(kind, _explain)
    app.add_middleware(Guard, access=access, people=People(folder))
    return app


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        code = {404: "missing", 413: "too_large"}.get(error.status_code, "request")
        unknown = f"nothing here takes a {request.method}; /openapi.json lists the endpoints"
        said = {400: "the body cannot be read; send JSON in UTF-8", 404: unknown, 405: unknown}
        return refusal(error.status_code, code, said.get(error.status_code, error.detail))
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        problem = f"{'.'.join(map(str, first['loc']))[:100]}: {first['msg']}"
        if first["type"] == "json_invalid":
            problem = f"not JSON at character {first['loc'][-1]} ({first['ctx']['error']})"
        elif isinstance(first.get("input"), bytes):
            problem = "send JSON, with the header 'Content-Type: application/json'"
        return refusal(422, "request", problem.encode(errors="replace").decode())
    assert isinstance(error, JufaError)
    statuses: dict[type, int] = {MissingError: 404, ConflictError: 409}
    return refusal(statuses.get(type(error), 422), **refusal_of(error))
