"""Check a request's host, origin, key and size before anything reads its body."""

import re
import secrets
import socket
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from penname.server.errors import ApiError, as_api_error
from penname.server.settings import Settings, address, is_loopback

MAX_BODY_MB = 20
_MAX_BODY_BYTES = MAX_BODY_MB * 1_000_000

# The windows of installed apps. No page on the web can have such an origin.
DESKTOP_ORIGINS = re.compile(
    r"(?:tauri|app|capacitor|wails|vscode-webview|vscode-file)://[\w.-]+|https?://(?:tauri|wails)\.localhost"
)
# What Docker and Podman call this machine inside a container. Nobody can register these.
_CONTAINER_HOSTS = {"host.docker.internal", "gateway.docker.internal", "host.containers.internal"}

_OPEN_PATHS = re.compile(r"/|/health|/openapi\.json|/static/[\w.-]+")  # all others need the key
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    """ASGI middleware. It sets `request.state.admin` on the requests that it lets through."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings
        self._hosts = {host.lower() for host in (settings.host, *settings.allowed_hosts)}
        if not is_loopback(settings.host):
            self._hosts.add(socket.gethostname().lower())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        received, answered = 0, False

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            _check_size(received)
            return message

        async def send_with_headers(message: Message) -> None:
            nonlocal answered
            if message["type"] == "http.response.start":
                answered = True
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            headers = Headers(scope=scope)
            own_host = self._check_host(headers.get("host", ""))
            self._check_origin(headers.get("origin"), headers.get("host") if own_host else None)
            has_admin_key = self._check_key(headers, scope["path"])
            scope.setdefault("state", {})["admin"] = has_admin_key or (own_host and not self._settings.keyed)
            _check_size(int(headers.get("content-length", 0)))
            await self._app(scope, receive_within_limit, send_with_headers)
        except Exception as error:
            response = as_api_error(error).response()
            if not answered:
                await response(scope, receive, send_with_headers)

    def _check_host(self, header: str) -> bool:
        """Refuse a foreign host, and return whether it is the server's own, rather than a container's name.

        A page can point a name of its own at this machine. It cannot do that with an address. A hostile
        network could do it with a container's name, so that is trusted with no page and no sample.
        """
        host = re.sub(r":\d+$", "", header.lower()).strip("[]")
        by_address = address(host) is not None and not is_loopback(self._settings.host)
        own = is_loopback(host) or by_address or bool(self._hosts & {host, "*"})
        if not (own or host in _CONTAINER_HOSTS):
            raise ApiError(
                403,
                f"This server does not answer to the host {host[:80]!r}. Its operator can pass --allow-host.",
                code="host_not_allowed",
            )
        return own

    def _check_origin(self, origin: str | None, own_host: str | None) -> None:
        if origin is None or (own_host and origin in (f"http://{own_host}", f"https://{own_host}")):
            return
        if not (DESKTOP_ORIGINS.fullmatch(origin) or {origin, "*"} & set(self._settings.allowed_origins)):
            raise ApiError(
                403,
                f"Pages from {origin!r:.80} may not use this server. Its operator can pass --allow-origin.",
                code="origin_not_allowed",
            )

    def _check_key(self, headers: Headers, path: str) -> bool:
        """Refuse a caller who lacks the key, and return whether this one has the admin key."""
        scheme, _, given = headers.get("authorization", "").partition(" ")
        user, admin = (
            key is not None
            and scheme.lower() == "bearer"
            and secrets.compare_digest(given.encode(), key.encode())
            for key in (self._settings.api_key, self._settings.admin_key)
        )
        if self._settings.api_key and not (user or admin or _OPEN_PATHS.fullmatch(path)):
            raise ApiError(
                401,
                "The API key is missing or wrong. Send it as Authorization: Bearer KEY.",
                code="invalid_api_key",
                headers={"WWW-Authenticate": "Bearer"},
            )
        return admin


class AdminRoute(APIRoute):
    """A route for those who may manage styles. A dependency would run only after the body was parsed."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_for_admin(request: Request) -> Response:
            if not request.state.admin:
                raise ApiError(
                    403,
                    "Adding, changing, downloading or deleting a style needs the admin key, since it holds "
                    "its sample. Send the key that the server was given as --admin-key.",
                    code="admin_key_required",
                )
            return await handle(_Upload(request.scope, request.receive))

        return handle_for_admin


class _Upload(Request):
    def form(self, **limits: Any) -> Any:
        """A pasted sample may be as large as a file. Starlette's own limit for a text field is 1 MB."""
        return super().form(**limits | {"max_part_size": _MAX_BODY_BYTES})


def _check_size(size: int) -> None:
    if size > _MAX_BODY_BYTES:
        raise ApiError(
            413,
            f"The request is over the limit of {MAX_BODY_MB} MB. "
            "Send less, or learn a large sample with `penname learn`.",
            code="request_too_large",
        )
