"""Every failure leaves the server in OpenAI's error shape, and none puts a user's text in the log."""

import json
import logging
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.responses import Response

from penname.errors import KeepOutError, ModelError, PennameError, SettingError, UnknownStyleError

log = logging.getLogger(__name__)

Json = dict[str, Any]

_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}


class Problem(BaseModel):
    message: str
    type: str
    param: str | None
    code: str | None
    authors: dict[str, int] | None = None  # with the code several_authors: the words of each


class ErrorBody(BaseModel):
    error: Problem


class ApiError(HTTPException):
    """`problem` has any other fields of a `Problem`."""

    def __init__(
        self, status: int, message: str, headers: Mapping[str, str] | None = None, **problem: Any
    ) -> None:
        super().__init__(status, message, headers)
        kind = _TYPES.get(status, "server_error" if status >= 500 else "invalid_request_error")
        self._problem = {"message": message, "type": kind, "param": None, "code": None} | problem

    def body(self) -> Json:
        return {"error": self._problem}

    def response(self) -> Response:
        # Escaped to ASCII, since a message may quote a lone surrogate.
        return Response(json.dumps(self.body()), self.status_code, self.headers, "application/json")


def given_up() -> ApiError:
    return ApiError(499, "The request was given up: the client left, or the server is stopping.")


def unsupported(what: str, param: str, remedy: str = "Leave it out.") -> ApiError:
    message = f"penname does not support {what}. {remedy}"
    return ApiError(400, message, param=param, code="unsupported_parameter")


@contextmanager
def about(param: str | None) -> Iterator[None]:
    """Say which of a request's parameters a style's name or a blend came in."""
    try:
        yield
    except UnknownStyleError as error:
        code = "model_not_found" if param == "model" else "style_not_found"
        raise ApiError(404, f"{error} /v1/models lists them.", param=param, code=code) from error
    except SettingError as error:
        raise ApiError(400, str(error), param=param) from error


def as_api_error(error: BaseException) -> ApiError:
    if isinstance(error, ApiError):
        return error
    if isinstance(error, HTTPException):
        return ApiError(error.status_code, error.detail, headers=error.headers)
    if isinstance(error, RequestValidationError):
        return _invalid(error.errors())
    if isinstance(error, KeepOutError):
        return ApiError(422, str(error), code="keep_out_failed")
    if isinstance(error, PennameError):
        unwritten = isinstance(error.__cause__, OSError)
        return ApiError(502 if isinstance(error, ModelError) else 507 if unwritten else 400, str(error))
    # The exception's own message is left out: it may quote a prompt or a sample.
    log.error(
        f"A request failed with {type(error).__name__}:\n{''.join(traceback.format_tb(error.__traceback__))}"
    )
    return ApiError(500, "The server failed on this request. Its log shows where.")


def _invalid(problems: Sequence[Mapping[str, Any]]) -> ApiError:
    # A field with two forms fails as each; the one that says more than "wrong type" is the one meant.
    problem = min(
        problems, key=lambda each: (each["type"].endswith("_type"), each["type"] != "literal_error")
    )
    place = [str(part)[:60] for part in problem["loc"][1:]]
    if not place or problem["type"] == "json_invalid":
        return ApiError(400, "The body is not a JSON object. Send one, as Content-Type: application/json.")
    if problem["type"] == "missing":
        return ApiError(400, f"The request has no {'.'.join(place)}. Add it.", param=place[0])
    if problem["type"] == "extra_forbidden":
        return unsupported(f"the field {place[0]!r}", place[0], "/openapi.json lists those that it takes.")
    if problem["type"] == "literal_error":
        return unsupported(f"{problem['input']!r:.80} in {place[0]}", place[0], f"{problem['msg']}.")
    cause = problem["msg"].removeprefix("Value error, ")
    return ApiError(400, f"Cannot use that {place[0]}: {cause}.", param=place[0])
