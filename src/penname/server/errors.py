"""Every failure leaves the server in OpenAI's error shape, and none puts a user's text in the log."""

import json
import logging
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.responses import Response

from penname.errors import ModelError, PennameError, SettingError, UnknownStyleError

log = logging.getLogger(__name__)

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
    def __init__(
        self,
        status: int,
        message: str,
        *,
        param: str | None = None,
        code: str | None = None,
        headers: Mapping[str, str] | None = None,
        more: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(status, message, headers)
        self.param = param
        self.code = code
        self.more = dict(more or {})

    def body(self) -> dict[str, Any]:
        usual = "server_error" if self.status_code >= 500 else "invalid_request_error"
        kind = _TYPES.get(self.status_code, usual)
        problem = {"message": self.detail, "type": kind, "param": self.param, "code": self.code}
        return {"error": problem | self.more}

    def response(self) -> Response:
        # Escaped to ASCII, since a message may quote a lone surrogate.
        return Response(json.dumps(self.body()), self.status_code, self.headers, "application/json")


def given_up() -> ApiError:
    return ApiError(499, "The request was given up: the client left, or the server is stopping.")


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
        # A field with two forms fails as each; the one that says more than "wrong type" is the one meant.
        return _invalid(min(error.errors(), key=lambda problem: problem["type"].endswith("_type")))
    if isinstance(error, PennameError):
        return ApiError(502 if isinstance(error, ModelError) else 400, str(error))
    # The exception's own message is left out: it may quote a prompt or a sample.
    log.error(
        f"A request failed with {type(error).__name__}:\n{''.join(traceback.format_tb(error.__traceback__))}"
    )
    return ApiError(500, "The server failed on this request. Its log shows where.")


def _invalid(problem: Mapping[str, Any]) -> ApiError:
    place = [str(part)[:60] for part in problem["loc"][1:]]
    if not place or problem["type"] == "json_invalid":
        return ApiError(400, "The body is not a JSON object. Send one, as Content-Type: application/json.")
    if problem["type"] == "missing":
        return ApiError(400, f"The request has no {'.'.join(place)}. Add it.", param=place[0])
    return ApiError(400, f"Cannot use that {place[0]}: {problem['msg']}.", param=place[0])
