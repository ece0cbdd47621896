"""Why the workbench refuses something. The page translates these by their `code`."""

from jufa.errors import JufaError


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


class RuleError(WorkbenchError):
    """The step is against the rules of the passes or of the scheme."""
