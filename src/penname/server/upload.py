"""The route that learns a style from an upload."""

import re
import threading
from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import APIRouter, Depends, File, Form, Request, UploadFile

from penname.corpus import Corpus, read_uploads
from penname.errors import PennameError, SampleError, SeveralAuthors
from penname.server.errors import ApiError, given_up
from penname.server.hang_up import on_hang_up
from penname.server.notices import caught_notices
from penname.server.security import AdminRoute
from penname.server.styles import Json, Styles, entry
from penname.style import Style, from_bytes, relearn, saved, saved_style, store
from penname.style import file as style_file

router = APIRouter(route_class=AdminRoute)

_FORM_FIELDS = ("name", "files", "text", "field", "where", "sender", "dialogue", "replace")
_uploading = threading.Lock()  # one at a time: it bounds memory, and two cannot both find a name free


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


async def _client_left(request: Request) -> AsyncIterator[threading.Event]:
    left = threading.Event()
    with on_hang_up(request, left.set):
        yield left


@router.post("/v1/styles", status_code=201, dependencies=[Depends(_check_form)])
def add_style(
    request: Request,
    library: Styles,
    left: Annotated[threading.Event, Depends(_client_left)],
    name: Annotated[str, Form()],
    files: Annotated[list[UploadFile] | None, File(description="A sample, or one .penname file.")] = None,
    text: Annotated[str, Form(description="A sample, in place of files or beside them.")] = "",
    field: Annotated[str | None, Form(description="In records: the text's field.")] = None,
    where: Annotated[list[str] | None, Form(description="In records: FIELD=VALUE picks rows.")] = None,
    sender: Annotated[list[str] | None, Form(description="The authors whose words to take.")] = None,
    dialogue: Annotated[bool, Form(description="Take only quoted speech.")] = False,
    replace: Annotated[bool, Form(description="Replace a saved or built-in style of this name.")] = False,
) -> Json:
    """Learn a style from an upload, and save it. If the client hangs up meanwhile, nothing is saved."""
    saved.saved_path(name)  # a bad name is refused before any work
    with _uploading, store.locked(), caught_notices() as notices:
        if (saved.is_saved(name) or name in library.names()) and not replace:
            raise ApiError(
                409,
                f"There is a style named {name} already. Choose another name, or send replace=true.",
                param="name",
                code="style_exists",
            )
        uploads = [(file.filename or "upload", file.file.read()) for file in files or ()]
        uploads += [("text", text.encode(errors="replace"))] if text.strip() else []
        if len(uploads) == 1 and uploads[0][0].endswith(style_file.SUFFIX):
            style, reports = from_bytes(uploads[0][1], "the upload"), []
        else:
            corpus = _read(
                uploads, field=field, where=where, sender=",".join(sender or ()), dialogue=dialogue
            )
            style = relearn(saved_style(name), corpus.passages, source="the upload")
            reports = list(corpus.reports)
        if left.is_set():
            raise given_up()
        _save(style, name)
    return {**entry(request, name), "files": reports, "notices": list(map(_in_form_terms, notices))}


def _read(uploads: list[tuple[str, bytes]], **selection: Any) -> Corpus:
    try:
        return read_uploads(uploads, **selection)
    except SeveralAuthors as error:
        message, more = _in_form_terms(str(error)), {"authors": error.authors}
        raise ApiError(400, message, param="sender", code="several_authors", more=more) from error
    except SampleError as error:
        raise ApiError(400, _in_form_terms(str(error)), param="files") from error


def _in_form_terms(message: str) -> str:
    """The readers' messages name the command line's options."""
    return re.sub(r"--(field|where|sender|dialogue)\b", r'"\1"', message.replace("--from", "--sender"))


def _save(style: Style, name: str) -> None:
    try:
        style.save(name=name)
    except PennameError as error:
        raise ApiError(507, str(error)) from error
