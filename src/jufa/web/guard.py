"""Who may call the server, and with how much. Every request passes here before its body is read."""

import ipaddress
from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from jufa.errors import DataError
from jufa.workbench import importing
from jufa.workbench.people import People

MAX_BODY_BYTES = 2**20
MAX_IMPORT_BYTES = importing.MAX_SIZE
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


@dataclass(frozen=True)
class Access:
    host: str = "127.0.0.1"
    """The address that the server listens on."""
    names: Collection[str] = ()
    """Other names that people reach it by, as through a proxy."""

    @property
    def shared(self) -> bool:
        """Whether other machines can reach it, so that each person needs a token."""
        return bool(self.names) or not is_loopback(self.host)

    def answers_to(self, name: str) -> bool:
        """Another site can point its own name at this machine, but not a bare address."""
        known = {other.lower() for other in (self.host, *self.names)}
        return is_loopback(name) or (self.shared and (name in known or _address(name) is not None))


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def refusal(status: int, code: str, message: str, **more: str) -> Response:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JSONResponse({"code": code, "message": message, **more}, status, headers)


class Guard:
    """Leaves the name of a token's owner in the request's state, as `owner`."""

    def __init__(self, app: ASGIApp, access: Access, people: People) -> None:
        self.app, self.access, self.people = app, access, people

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        headers = Headers(scope=scope)
        limit = MAX_IMPORT_BYTES if scope["path"].endswith("/import") else MAX_BODY_BYTES
        app = (
            self._other_site(scope, headers)
            or self._stranger(scope, headers)
            or _too_large(headers, limit)
            or RequestBodyLimitMiddleware(self.app, limit)
        )
        return await app(scope, receive, send_with_headers)

    def _other_site(self, scope: Scope, headers: Headers) -> Response | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            name = ""
        if not self.access.answers_to(name):
            return refusal(403, "host", "unknown host name; start the server with --allow-host")
        # A link from elsewhere may open the page, but nothing from elsewhere may call the API.
        foreign = headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
        if origin not in (None, f"http://{host}", f"https://{host}") or (
            foreign and _is_api(scope)
        ):
            return refusal(403, "origin", "pages of other sites may not call this server")
        return None

    def _stranger(self, scope: Scope, headers: Headers) -> Response | None:
        state = scope.setdefault("state", {})
        state["owner"] = None
        # A proxy on this machine says whom it speaks for, which uvicorn puts in `client`.
        nearby = is_loopback((scope.get("client") or ("",))[0])
        if not _is_api(scope) or (nearby and not self.access.shared):
            return None
        scheme, _, token = headers.get("authorization", "").partition(" ")
        try:
            state["owner"] = scheme.lower() == "bearer" and self.people.owner(unquote(token))
        except DataError:
            return refusal(500, "people", "the server cannot read its people.json; make it again")
        if not state["owner"]:
            return refusal(401, "token", "send your token as 'Authorization: Bearer TOKEN'")
        return None


def _is_api(scope: Scope) -> bool:
    return scope["path"].startswith("/api/")


def _too_large(headers: Headers, limit: int) -> Response | None:
    if (size := headers.get("content-length", "")).isdecimal() and int(size) > limit:
        return refusal(413, "too_large", f"a body can have {limit >> 20} MB; send it in parts")
    return None
