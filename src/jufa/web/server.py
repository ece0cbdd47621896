"""Listening on an address."""

import socket
from collections.abc import Callable

import uvicorn
from starlette.types import ASGIApp

from jufa.errors import UsageError


def serve(app: ASGIApp, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Until interrupted. Port 0 takes any free one; `announce` is given the address."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        problem = f"cannot listen on {host} port {port} ({error.strerror})"
        raise UsageError(f"{problem}; choose another with --port or --host") from None
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/")
        config = uvicorn.Config(
            app, log_level="warning", ws="none", timeout_keep_alive=75, timeout_graceful_shutdown=5
        )
        uvicorn.Server(config).run([listener])
