"""Put the routes, the queue and the guards together."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import anyio.to_thread
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.exceptions import HTTPException

from penname import __version__
from penname.errors import PennameError
from penname.server import completions, preferences, responses, rewrite, styles, upload
from penname.server.errors import ErrorBody, as_api_error
from penname.server.metrics import Measure, Metrics
from penname.server.queue import Queue
from penname.server.security import DESKTOP_ORIGINS, Guard
from penname.server.settings import Settings
from penname.writer import Writer

_STATIC = Path(__file__).parent / "static"
mimetypes.add_type("text/javascript", ".js")  # on Windows, the system's table can call a script plain text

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
    app.state.writer = writer
    app.state.metrics = metrics
    app.state.queue = Queue(writer.engine, metrics, settings)
    for module in (completions, preferences, responses, rewrite, styles, upload):
        app.include_router(module.router)
    app.include_router(styles.admin_router)
    app.include_router(router)
    app.mount("/static", StaticFiles(directory=_STATIC))
    for kind in (HTTPException, RequestValidationError, PennameError):
        app.add_exception_handler(kind, lambda _, error: as_api_error(error).response())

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


@router.get("/health")
async def health() -> dict[str, str]:
    """Answers once the model is loaded. It needs no key."""
    return {"status": "ok"}


@router.get("/metrics")
async def prometheus_metrics(request: Request) -> Response:
    return Response(generate_latest(request.app.state.metrics.registry), media_type=CONTENT_TYPE_LATEST)


@router.get("/", include_in_schema=False)
async def playground() -> Response:
    return FileResponse(_STATIC / "index.html")
