"""The routes that list, show, learn, download and delete styles."""

import os
import re
import threading
from functools import lru_cache
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, File, Form, Request, Response, UploadFile

from penname.corpus import Corpus, read_uploads
from penname.errors import PennameError, SampleError
from penname.server.errors import ApiError, about
from penname.server.notices import caught_notices
from penname.server.security import AdminRoute
from penname.style import Style, from_bytes, relearn, saved, store, to_bytes
from penname.style import file as style_file
from penname.style.library import Library
from penname.style.profile import profile

router = APIRouter()
admin_router = APIRouter(route_class=AdminRoute)

Json = dict[str, Any]


def _library(request: Request) -> Library:
    return request.app.state.library


Styles = Annotated[Library, Depends(_library)]

_FORM_FIELDS = ("name", "files", "text", "field", "where", "sender", "replace")
_uploading = threading.Lock()  # one at a time: it bounds memory, and two cannot both find a name free


@router.get("/v1/models")
def list_models(request: Request, library: Styles) -> Json:
    """The base model, which writes plainly, and then each style."""
    names = dict.fromkeys([request.app.state.model, *library.names()])
    return {"object": "list", "data": [_as_model(library, name) for name in names]}


@router.get("/v1/models/{name:path}")
def show_model(name: str, request: Request, library: Styles) -> Json:
    if name != request.app.state.model:
        _find(library, name, "model")
    return _as_model(library, name)


@router.get("/v1/styles")
def list_styles(request: Request, library: Styles) -> Json:
    """The styles, and the base model's name."""
    styles = [_entry(name) for name in library.names()]
    return {"object": "list", "data": styles, "model": request.app.state.model}


@router.get("/v1/styles/{name}")
def show_style(name: str, library: Styles) -> Json:
    """What marks a style. It holds no passage of the sample."""
    return {**_entry(name), "profile": _profile(_find(library, name))}


async def _check_form(request: Request) -> None:
    """A part of the sample under another name would be left out without a word."""
    form = await request.form()
    remedy = "Send multipart/form-data with name, and files or text."
    if not form:
        raise ApiError(400, f"The body is not a form, or is empty. {remedy}")
    for name in form:
        if name not in _FORM_FIELDS:
            raise ApiError(
                400,
                f"The form has the unknown field {name[:80]!r}. {remedy}",
                param=name[:80],
                code="unsupported_parameter",
            )


@admin_router.post("/v1/styles", status_code=201, dependencies=[Depends(_check_form)])
def add_style(
    library: Styles,
    name: Annotated[str, Form()],
    files: Annotated[list[UploadFile] | None, File(description="A sample, or one .penname file.")] = None,
    text: Annotated[str, Form(description="A sample, in place of files or beside them.")] = "",
    field: Annotated[str | None, Form(description="In records: the text's field.")] = None,
    where: Annotated[list[str] | None, Form(description="In records: FIELD=VALUE picks rows.")] = None,
    sender: Annotated[str | None, Form(description="In mail: whose words to take.")] = None,
    replace: Annotated[bool, Form(description="Replace a saved style of this name.")] = False,
) -> Json:
    """Learn a style from an upload, and save it."""
    path = saved.saved_path(name)
    with _uploading, store.locked(), caught_notices() as notices:
        if os.path.exists(path) and not replace:
            raise ApiError(
                409,
                f"A style named {name} is saved already. Choose another name, or send replace=true.",
                param="name",
                code="style_exists",
            )
        uploads = [(file.filename or "upload", file.file.read()) for file in files or ()]
        uploads += [("text", text.encode(errors="replace"))] if text.strip() else []
        if len(uploads) == 1 and uploads[0][0].endswith(style_file.SUFFIX):
            style, reports = from_bytes(uploads[0][1], "the upload"), []
        else:
            corpus = _read(uploads, field, where, sender)
            style = relearn(library.replaced_by(name), corpus.passages, source="the upload")
            reports = list(corpus.reports)
        _save(library, style, name)
    return {**_entry(name), "files": reports, "notices": list(map(_in_form_terms, notices))}


@admin_router.get("/v1/styles/{name}/file")
def download_style(name: str, library: Styles) -> Response:
    """The style's file, which holds the whole sample."""
    content = to_bytes(_find(library, name))
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}{style_file.SUFFIX}"}
    return Response(content, media_type="application/octet-stream", headers=headers)


@admin_router.delete("/v1/styles/{name}")
def delete_style(name: str, library: Styles) -> Json:
    if not saved.is_saved(name):
        _find(library, name)
        raise ApiError(
            400, f"Cannot delete {name}: it is built in. A saved style of that name would hide it."
        )
    try:
        with caught_notices() as notices:
            library.delete(name)
    except PennameError as error:
        raise ApiError(507, str(error)) from error
    return {"name": name, "object": "style", "deleted": True, "notices": notices}


@lru_cache(maxsize=16)
def _profile(style: Style) -> Json:
    return profile(style).to_dict()


def _entry(name: str) -> Json:
    return {"name": name, "object": "style", "built_in": not saved.is_saved(name)}


def _find(library: Library, name: str, param: str | None = None) -> Style:
    with about(param):
        return library.find(name)


def _as_model(library: Library, name: str) -> Json:
    return {
        "id": name,
        "object": "model",
        "created": library.version(name).stamp[1] // 10**9 if saved.is_saved(name) else 0,
        "owned_by": "penname",
    }


def _read(
    uploads: list[tuple[str, bytes]], field: str | None, where: list[str] | None, sender: str | None
) -> Corpus:
    try:
        return read_uploads(uploads, field=field, where=where, sender=sender)
    except SampleError as error:
        raise ApiError(400, _in_form_terms(str(error)), param="files") from error


def _in_form_terms(message: str) -> str:
    """The readers' messages name the command line's options."""
    return re.sub(r"--(field|where|sender)\b", r'"\1"', message.replace("--from", "--sender"))


def _save(library: Library, style: Style, name: str) -> None:
    try:
        library.save(name, style)
    except PennameError as error:
        raise ApiError(507, str(error)) from error
