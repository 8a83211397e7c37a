"""The route that puts a draft into a style."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from penname.server.admission import Admitted
from penname.server.notices import caught_notices
from penname.server.schemas import RewriteBody
from penname.server.streaming import chunk_stream
from penname.writer import rewriting

router = APIRouter()


@router.post("/v1/rewrite")
def rewrite(body: RewriteBody, admitted: Admitted) -> Response:
    """Rewrite a draft, paragraph by paragraph. A stream has one chunk for each."""
    request = replace(admitted.request(body, **rewriting.SAMPLING), prompt=body.text)
    with caught_notices():
        parts = _described(rewriting.rewrite(admitted.writer, request), spans=bool(body.spans))
    if body.stream:
        return chunk_stream(parts)
    paragraphs = list(parts)
    return JSONResponse({"text": "".join(each["text"] for each in paragraphs), "paragraphs": paragraphs})


def _described(paragraphs: Iterator[rewriting.Paragraph], *, spans: bool) -> Iterator[dict[str, Any]]:
    while True:
        with caught_notices():  # each paragraph says for itself why it fell back
            paragraph = next(paragraphs, None)
        if paragraph is None:
            return
        yield {name: value for name, value in paragraph.to_dict().items() if spans or name != "spans"}
