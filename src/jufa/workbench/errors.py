"""Why the workbench refuses something. The page translates these by their `code`."""

from jufa.errors import DataError, JufaError, Place, UsageError


class WorkbenchError(JufaError):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class MissingError(WorkbenchError):
    """There is no such project, sentence or revision."""


class ConflictError(WorkbenchError):
    """Somebody else got there first."""


class RuleError(WorkbenchError, UsageError):
    """The step is against the rules of the passes, of the scheme or for names."""


class FileError(DataError):
    """An import, a scheme or a project's own file cannot be used."""

    def __init__(self, code: str, problem: str, place: Place | None = None) -> None:
        super().__init__(problem, place)
        self.code = code


def refusal_of(error: JufaError) -> dict[str, str]:
    """Its `code`, its `message` and, if it is about a file, its `place`."""
    code = "request" if isinstance(error, UsageError) else "data"
    if isinstance(error, WorkbenchError | FileError):
        code = error.code
    place = error.place if isinstance(error, DataError) else None
    return {"code": code, "message": str(error)} | ({"place": str(place)} if place else {})
