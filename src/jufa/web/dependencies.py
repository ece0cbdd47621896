"""What the workbench's endpoints find from a request."""

from typing import Annotated
from urllib.parse import unquote

from fastapi import Depends, Header, Request

from jufa.errors import UsageError
from jufa.workbench.folder import Folder
from jufa.workbench.people import person_name
from jufa.workbench.project import Project
from jufa.workbench.proofreading import Desk

_ABOUT_NAME = "Your name, percent-encoded. It is ignored where a token says who you are."


async def _claimed(
    request: Request, x_jufa_person: Annotated[str, Header(description=_ABOUT_NAME)] = ""
) -> str:
    # HTTP reads headers as Latin-1, but curl sends what was typed.
    return request.state.owner or unquote(x_jufa_person.encode("latin-1").decode(errors="replace"))


Claimed = Annotated[str, Depends(_claimed)]


async def _person(claimed: Claimed) -> str:
    if not claimed:
        raise UsageError("say who you are in the X-Jufa-Person header")
    return person_name(claimed)


async def _folder(request: Request) -> Folder:
    return request.app.state.folder


Person = Annotated[str, Depends(_person)]
TheFolder = Annotated[Folder, Depends(_folder)]


async def _project(project: str, folder: TheFolder) -> Project:
    return folder.project(project)


TheProject = Annotated[Project, Depends(_project)]


async def _desk(project: TheProject, person: Person) -> Desk:
    return Desk(project, person)


TheDesk = Annotated[Desk, Depends(_desk)]
