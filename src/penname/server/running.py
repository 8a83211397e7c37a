"""Claim a port, and serve on it until interrupted."""

import socket

import uvicorn

from penname.errors import SettingError, first_line
from penname.server.app import create_app
from penname.server.settings import Settings
from penname.writer import Writer

_GRACE_SECONDS = 5  # for requests to finish after an interrupt


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes any free one."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError, TypeError) as error:
        raise SettingError(
            f"Cannot listen on {host} port {port}: {first_line(error)}. Pass another --port or --host."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # send each token at once
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def make_server(writer: Writer, settings: Settings) -> uvicorn.Server:
    """Start it with `server.run([listener])`."""
    config = uvicorn.Config(
        create_app(writer, settings),
        log_level="warning",
        access_log=False,
        ws="none",
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    return uvicorn.Server(config)
