import pytest

from jufa.formats import format_sentence
from jufa.workbench.folder import Folder
from jufa.workbench.importing import Import


@pytest.fixture
def make_project(tmp_path):
    """A project that holds a text, or sentences."""

    def make(content, scheme="ud", model=None, **options):
        folder = Folder(tmp_path / "projects")
        project = folder.create(f"p{len(folder.names())}", scheme, model)
        if not isinstance(content, str):
            content = "".join(format_sentence(s, "conllu", n) for n, s in enumerate(content, 1))
        Import(project, content.encode(), "Lin", **{"order": "file"} | options)()
        return project

    return make
