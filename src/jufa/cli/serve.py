"""`jufa serve`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from jufa.cli.display import note
from jufa.cli.options import ModelPath, UserWords, load_pipeline
from jufa.errors import UsageError
from jufa.extras import needing_extra


def serve(
    folder: Annotated[
        Path, Argument(file_okay=False, help="Holds the projects; made when first needed.")
    ] = Path("jufa-projects"),
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Where to listen. Other than loopback, needs tokens.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A name that people reach the server by. Needs tokens."),
    ] = None,
    model: ModelPath = None,
    user_words: UserWords = None,
    add_person: Annotated[
        str | None, Option(metavar="NAME", help="Print a new token for this person, and exit.")
    ] = None,
    remove_person: Annotated[
        str | None, Option(metavar="NAME", help="Revoke this person's token, and exit.")
    ] = None,
) -> None:
    """Serve the HTTP API, the playground and the treebank workbench."""
    from jufa.workbench.people import People

    people = People(folder)
    if remove_person is not None:
        people.remove(remove_person)
    if add_person is not None:
        print(people.add(add_person))
    if (add_person, remove_person) != (None, None):
        return

    with needing_extra("web", "jufa serve"):
        from jufa.web import server
        from jufa.web.app import create_app
        from jufa.web.guard import Access

    access = Access(host, allow_host or ())
    if access.shared and not people.names():
        raise UsageError(
            f"on a shared server each person needs a token; run: jufa serve {folder} "
            "--add-person NAME"
        )
    name = None if model in (None, "default") else Path(str(model)).name
    app = create_app(folder, load_pipeline(model, user_words), access, name)
    server.serve(app, host, port, lambda url: note(f"open {url} (projects are in {folder})"))
