"""The routes that list, show, download and delete styles."""

from contextlib import suppress
from functools import lru_cache
from urllib.parse import quote

from fastapi import APIRouter, BackgroundTasks, Request, Response

from penname.errors import StyleError
from penname.server.admission import REWRITE, library
from penname.server.errors import ApiError, Json, about
from penname.server.notices import caught_notices
from penname.server.security import AdminRoute
from penname.style import Style, saved, store, to_bytes
from penname.style import file as style_file
from penname.style.library import Version
from penname.style.profile import profile
from penname.support.files import empty_cache

router = APIRouter()
admin_router = APIRouter(route_class=AdminRoute)


@router.get("/v1/models")
def list_models(request: Request) -> Json:
    """The base model, which writes plainly, then each style, and then each as a rewriter."""
    styles = library.names()
    names = dict.fromkeys([request.app.state.writer.model, *styles, *(name + REWRITE for name in styles)])
    return {"object": "list", "data": [_as_model(name) for name in names]}


@router.get("/v1/models/{name:path}")
def show_model(name: str, request: Request) -> Json:
    if name != request.app.state.writer.model:
        find(name.removesuffix(REWRITE), "model")
    return _as_model(name)


@router.get("/v1/styles")
def list_styles(request: Request) -> Json:
    """The styles, and the base model's name."""
    styles = [entry(request, name) for name in library.names()]
    return {"object": "list", "data": styles, "model": request.app.state.writer.model}


@router.get("/v1/styles/{name}")
def show_style(name: str, request: Request) -> Json:
    """What marks a style. It holds no passage of the sample."""
    marks = profile(find(name)).to_dict()
    return {**entry(request, name), "profile": marks}


@admin_router.get("/v1/styles/{name}/file")
def download_style(name: str) -> Response:
    """The style's file, which holds the whole sample."""
    content = to_bytes(find(name))
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}{style_file.SUFFIX}"}
    return Response(content, media_type="application/octet-stream", headers=headers)


@admin_router.delete("/v1/styles/{name}")
def delete_style(name: str, request: Request, later: BackgroundTasks, erase: bool = False) -> Json:
    """With `erase`, nothing made from its sample is left. Without, it can be restored."""
    if not saved.is_saved(name):
        find(name)
        raise ApiError(
            400, f"Cannot delete {name}: it is built in. A saved style of that name would hide it."
        )
    with caught_notices() as notices:
        (store.erase if erase else store.delete)(name)
    if erase:  # a text that is being written in it may yet add to the cache
        later.add_task(request.app.state.queue.settle)
        later.add_task(empty_cache)
    else:
        notices.append(f"Its sample is still on disk. `penname styles --purge {name}` erases it.")
    return {"name": name, "object": "style", "deleted": True, "erased": erase, "notices": notices}


def entry(request: Request, name: str) -> Json:
    """A style as it is listed. `strength` is what `tune` stored for the server's model."""
    built_in, strength = not saved.is_saved(name), None
    if not built_in:
        with suppress(StyleError):  # a damaged style is still listed, so that it can be deleted
            strength = _tuned(library.version(name)).get(request.app.state.writer.model)
    return {"name": name, "object": "style", "built_in": built_in, "strength": strength}


@lru_cache(maxsize=4096)
def _tuned(version: Version) -> dict[str, float]:
    return version.read().tuned


def find(name: str, param: str | None = None) -> Style:
    with about(param):
        return library.find(name)


def _as_model(model: str) -> Json:
    name = model.removesuffix(REWRITE)
    created = library.version(name).stamp[1] // 10**9 if saved.is_saved(name) else 0
    return {"id": model, "object": "model", "created": created, "owned_by": "penname"}
