"""The route that learns a style from an upload."""

import re
import threading
from typing import Annotated

from fastapi import APIRouter, Form, Request, UploadFile
from pydantic import BaseModel, Field

from penname.corpus import Corpus, read_uploads
from penname.errors import SampleError, SeveralAuthors
from penname.server.admission import library
from penname.server.errors import ApiError, Json, given_up
from penname.server.hang_up import HangUp
from penname.server.notices import caught_notices
from penname.server.security import AdminRoute
from penname.server.styles import entry
from penname.style import Style, from_bytes, relearn, saved, saved_style, store
from penname.style import file as style_file

router = APIRouter(route_class=AdminRoute)

_uploading = threading.Lock()  # one at a time: it bounds memory, and two cannot both find a name free


class Upload(BaseModel, extra="forbid"):  # a part of the sample under another name would be left out
    name: str
    files: list[UploadFile] = Field([], description="A sample, or one .penname file.")
    text: str = Field("", description="A sample, in place of files or beside them.")
    field: str | None = Field(None, description="In records: the text's field.")
    where: list[str] = Field([], description="In records: FIELD=VALUE picks rows.")
    sender: list[str] = Field([], description="The authors whose words to take.")
    dialogue: bool = Field(False, description="Take only quoted speech.")
    replace: bool = Field(False, description="Replace a saved or built-in style of this name.")


@router.post("/v1/styles", status_code=201)
def add_style(
    request: Request, left: HangUp, form: Annotated[Upload, Form(media_type="multipart/form-data")]
) -> Json:
    """Learn a style from an upload, and save it. If the client hangs up meanwhile, nothing is saved."""
    saved.saved_path(form.name)  # a bad name is refused before any work
    with _uploading, store.locked(), caught_notices() as notices:
        if (saved.is_saved(form.name) or form.name in library.names()) and not form.replace:
            message = (
                f"There is a style named {form.name} already. Choose another name, or send replace=true."
            )
            raise ApiError(409, message, param="name", code="style_exists")
        uploads = [(file.filename or "upload", file.file.read()) for file in form.files]
        uploads += [("text", form.text.encode(errors="replace"))] if form.text.strip() else []
        if any(name.lower().endswith(style_file.SUFFIX) for name, _ in uploads):
            style, reports = _restored(uploads), []
        else:
            corpus = _read(uploads, form)
            style = relearn(
                saved_style(form.name), corpus.passages, source="the upload", exchanges=corpus.exchanges
            )
            reports = list(corpus.reports)
        if left.done():
            raise given_up()
        style.save(name=form.name)
    return {**entry(request, form.name), "files": reports, "notices": list(map(_in_form_terms, notices))}


def _restored(uploads: list[tuple[str, bytes]]) -> Style:
    if len(uploads) > 1:
        message = f"A {style_file.SUFFIX} file is a whole voice, and cannot be joined to more. Send it alone."
        raise ApiError(400, message, param="files")
    return from_bytes(uploads[0][1], "the upload")


def _read(uploads: list[tuple[str, bytes]], form: Upload) -> Corpus:
    sender = ",".join(form.sender)
    try:
        return read_uploads(
            uploads, field=form.field, where=form.where, sender=sender, dialogue=form.dialogue
        )
    except SeveralAuthors as error:
        message = _in_form_terms(str(error))
        raise ApiError(400, message, param="sender", code="several_authors", authors=error.authors) from error
    except SampleError as error:
        raise ApiError(400, _in_form_terms(str(error)), param="files") from error


def _in_form_terms(message: str) -> str:
    """The readers' messages name the command line's options."""
    return re.sub(r"--(field|where|sender|dialogue)\b", r'"\1"', message.replace("--from", "--sender"))
