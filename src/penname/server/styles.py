"""The routes that list, show, download and delete styles."""

from contextlib import suppress
from functools import lru_cache
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, BackgroundTasks, Depends, Request, Response

from penname.errors import StyleError
from penname.server.admission import REWRITE
from penname.server.errors import ApiError, Json, about
from penname.server.notices import caught_notices
from penname.server.security import AdminRoute
from penname.style import Style, saved, store, to_bytes
from penname.style import file as style_file
from penname.style.library import Library, Version
from penname.style.profile import profile
from penname.support.files import empty_cache

router = APIRouter()
admin_router = APIRouter(route_class=AdminRoute)


def _library(request: Request) -> Library:
    return request.app.state.library


Styles = Annotated[Library, Depends(_library)]


@router.get("/v1/models")
def list_models(request: Request, library: Styles) -> Json:
    """The base model, which writes plainly, then each style, and then each as a rewriter."""
    styles = library.names()
    names = dict.fromkeys([request.app.state.model, *styles, *(name + REWRITE for name in styles)])
    return {"object": "list", "data": [_as_model(library, name) for name in names]}


@router.get("/v1/models/{name:path}")
def show_model(name: str, request: Request, library: Styles) -> Json:
    if name != request.app.state.model:
        find(library, name.removesuffix(REWRITE), "model")
    return _as_model(library, name)


@router.get("/v1/styles")
def list_styles(request: Request, library: Styles) -> Json:
    """The styles, and the base model's name."""
    styles = [entry(request, name) for name in library.names()]
    return {"object": "list", "data": styles, "model": request.app.state.model}


@router.get("/v1/styles/{name}")
def show_style(name: str, request: Request, library: Styles) -> Json:
    """What marks a style. It holds no passage of the sample."""
    marks = _profile(find(library, name))
    return {**entry(request, name), "profile": marks}


@admin_router.get("/v1/styles/{name}/file")
def download_style(name: str, library: Styles) -> Response:
    """The style's file, which holds the whole sample."""
    content = to_bytes(find(library, name))
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}{style_file.SUFFIX}"}
    return Response(content, media_type="application/octet-stream", headers=headers)


@admin_router.delete("/v1/styles/{name}")
def delete_style(
    name: str, request: Request, library: Styles, later: BackgroundTasks, erase: bool = False
) -> Json:
    """With `erase`, nothing made from its sample is left. Without, it can be restored."""
    if not saved.is_saved(name):
        find(library, name)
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


@lru_cache(maxsize=16)
def _profile(style: Style) -> Json:
    return profile(style).to_dict()


def entry(request: Request, name: str) -> Json:
    """A style as it is listed. `strength` is what `tune` stored for the server's model."""
    built_in, strength = not saved.is_saved(name), None
    if not built_in:
        with suppress(StyleError):  # a damaged style is still listed, so that it can be deleted
            strength = _tuned(_library(request).version(name)).get(request.app.state.model)
    return {"name": name, "object": "style", "built_in": built_in, "strength": strength}


@lru_cache(maxsize=4096)
def _tuned(version: Version) -> dict[str, float]:
    return version.read().tuned


def find(library: Library, name: str, param: str | None = None) -> Style:
    with about(param):
        return library.find(name)


def _as_model(library: Library, model: str) -> Json:
    name = model.removesuffix(REWRITE)
    created = library.version(name).stamp[1] // 10**9 if saved.is_saved(name) else 0
    return {"id": model, "object": "model", "created": created, "owned_by": "penname"}
