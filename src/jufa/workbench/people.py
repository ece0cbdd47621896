"""People's names, and the tokens that prove them on a shared server."""

import hashlib
import json
import secrets
import unicodedata
from pathlib import Path

from jufa.errors import DataError, Place, UsageError
from jufa.files import atomic_write, make_folder
from jufa.workbench.errors import RuleError

MAX_NAME = 40


def person_name(typed: str) -> str:
    """The name in one form, however it was typed: full-width letters, stray spaces."""
    name = " ".join(unicodedata.normalize("NFKC", typed).split())
    if not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise RuleError("person_name", f"give a name of 1 to {MAX_NAME} printable characters")
    return name


class People:
    """The file keeps only each token's hash. It is read on every check, so changes hold at once."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "people.json"

    def names(self) -> list[str]:
        return list(self._read().values())

    def add(self, name: str) -> str:
        """A new token, which replaces any that this person had."""
        token, name = secrets.token_urlsafe(24), person_name(name)
        self._write(self._without(name) | {_hash(token): name})
        return token

    def remove(self, name: str) -> None:
        others = self._without(person_name(name))
        if others == self._read():
            raise UsageError(f"nobody called {name!r} has a token")
        self._write(others)

    def owner(self, token: str) -> str | None:
        return self._read().get(_hash(token))

    def _without(self, name: str) -> dict[str, str]:
        return {key: other for key, other in self._read().items() if other.lower() != name.lower()}

    def _read(self) -> dict[str, str]:
        try:
            return dict(json.loads(self.path.read_bytes())["sha256"])
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, LookupError, TypeError):
            problem = "cannot be read; delete it, and add each person again"
            raise DataError(problem, Place(str(self.path))) from None

    def _write(self, people: dict[str, str]) -> None:
        make_folder(self.path.parent)
        with atomic_write(self.path) as file:
            json.dump({"sha256": people}, file, ensure_ascii=False, indent=2)


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
