"""Put a draft into a style: by a route of its own, or as the reply of a model such as `mine:rewrite`."""

from collections.abc import Iterator
from dataclasses import replace

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from penname.engines.base import Prompt
from penname.server.admission import Admission, Admitted
from penname.server.errors import ApiError, Json, unsupported
from penname.server.notices import caught_notices
from penname.server.replies import Order, Piece, Replies, written
from penname.server.schemas import MAX_DRAFT, RepliesBody, RewriteBody
from penname.server.streaming import chunk_stream
from penname.writer import Request, Writer, rewriting

router = APIRouter()


@router.post("/v1/rewrite")
def rewrite(body: RewriteBody, admitted: Admitted) -> Response:
    """Rewrite a draft, paragraph by paragraph. A stream has one chunk for each."""
    request = replace(admitted.request(body, **rewriting.SAMPLING), prompt=body.text)
    parts = paragraphs_of(admitted.writer, request)
    if body.stream:
        return chunk_stream(parts, lambda: "rewriting")
    paragraphs = list(parts)
    return JSONResponse({"text": "".join(each["text"] for each in paragraphs), "paragraphs": paragraphs})


def paragraphs_of(writer: Writer, request: Request) -> Iterator[Json]:
    """A bad request is refused at the call. Nothing is logged, since each paragraph says what it kept."""
    with caught_notices():
        paragraphs = rewriting.rewrite(writer, request)

    def next_one() -> Json | None:
        with caught_notices():
            paragraph = next(paragraphs, None)
        if paragraph is None:
            return None
        return {
            name: value for name, value in paragraph.to_dict().items() if request.explain or name != "spans"
        }

    return iter(next_one, None)


def replies_to(admitted: Admission, body: RepliesBody, order: Order) -> Replies:
    """Whatever the request can be refused for is raised at this call."""
    return (_rewritten if admitted.rewrites(body.model) else written)(admitted, body, order)


def _rewritten(admitted: Admission, body: RepliesBody, order: Order) -> Replies:
    """The last message is the draft. The others are a tool's own orders, or earlier drafts."""
    several = len(order.prompts) * order.n > 1
    unmet = {"n": several, "stop": body.stops(), order.form.param: order.form.type != "text"}
    for name, asked in (unmet | {"reply_to": body.reply_to, "keep_out": body.keep_out}).items():
        if asked:
            raise unsupported(f"{name} in a rewrite", name, "Leave it out, or name the style alone.")
    request = replace(admitted.request(body, **rewriting.SAMPLING), prompt=_draft(order.prompts[0]))
    parts, done = paragraphs_of(admitted.writer, request), list[Json]()

    def pieces() -> Iterator[Piece]:
        for paragraph in parts:
            done.append(paragraph)
            yield Piece(0, paragraph["text"], {})
        yield Piece(0, "", {"paragraphs": done}, "stop")

    def usage() -> tuple[int, int]:
        texts = ["".join(each[side] for each in done) for side in ("draft", "text")]
        draft, text = admitted.writer.engine.vocabulary.encode(texts)
        return len(draft), len(text)

    return Replies(1, pieces(), lambda: "rewriting", usage)


def _draft(prompt: Prompt) -> str:
    if not isinstance(prompt, str):
        prompt = prompt[-1]["content"] if prompt and prompt[-1]["role"] == "user" else ""
    if not 0 < len(prompt) <= MAX_DRAFT:
        remedy = f"Send it last, as the user's message, in at most {MAX_DRAFT:,} characters."
        raise ApiError(400, f"The draft is missing or too long. {remedy}")
    return prompt
