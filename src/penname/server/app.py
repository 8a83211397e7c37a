"""Put the routes, the queue and the guards together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import anyio.to_thread
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.exceptions import HTTPException

from penname import __version__
from penname.errors import PennameError
from penname.server import completions, responses, rewrite, styles, upload
from penname.server.errors import ApiError, ErrorBody, as_api_error
from penname.server.metrics import Measure, Metrics
from penname.server.queue import Queue
from penname.server.security import DESKTOP_ORIGINS, Guard
from penname.server.settings import Settings
from penname.style.library import Library
from penname.writer import Writer

_STATIC = {path.name: path for path in (Path(__file__).parent / "static").iterdir()}
# Not left to the system's table, which on Windows can call a script plain text.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

router = APIRouter()


def create_app(writer: Writer, settings: Settings) -> FastAPI:
    metrics = Metrics()
    app = FastAPI(
        title="penname",
        version=__version__,
        lifespan=_lifespan,
        responses={"4XX": {"model": ErrorBody}},
        docs_url=None,  # both pages load their scripts from a CDN
        redoc_url=None,
    )
    app.state.settings = settings
    app.state.model = writer.model
    app.state.writer = writer
    app.state.library = Library()
    app.state.metrics = metrics
    app.state.queue = Queue(writer.engine, metrics, size=settings.queue_size, batch_size=settings.batch_size)
    for module in (completions, responses, rewrite, styles, upload):
        app.include_router(module.router)
    app.include_router(styles.admin_router)
    app.include_router(router)
    for kind in (HTTPException, RequestValidationError, PennameError):
        app.add_exception_handler(kind, _refuse)

    # A request meets these last to first.
    app.add_middleware(Guard, settings=settings)
    app.add_middleware(
        CORSMiddleware,
        allow_origins=settings.allowed_origins,
        allow_origin_regex=DESKTOP_ORIGINS.pattern,
        allow_methods=["*"],
        allow_headers=["*"],
    )
    app.add_middleware(Measure, metrics=metrics)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    # Each request in the queue waits in a thread, and must leave the other routes theirs.
    anyio.to_thread.current_default_thread_limiter().total_tokens += app.state.settings.queue_size
    app.state.queue.start()
    try:
        yield
    finally:
        app.state.queue.stop()


async def _refuse(request: Request, error: Exception) -> Response:
    return as_api_error(error).response()


@router.get("/health")
async def health() -> dict[str, str]:
    """Answers once the model is loaded. It needs no key."""
    return {"status": "ok"}


@router.get("/metrics")
async def prometheus_metrics(request: Request) -> Response:
    return Response(generate_latest(request.app.state.metrics.registry), media_type=CONTENT_TYPE_LATEST)


@router.get("/", include_in_schema=False)
async def playground() -> Response:
    return await static_file("index.html")


@router.get("/static/{name}", include_in_schema=False)
async def static_file(name: str) -> Response:
    if name not in _STATIC:
        raise ApiError(404, "Not Found")
    return FileResponse(_STATIC[name], media_type=_MEDIA_TYPES.get(_STATIC[name].suffix))
