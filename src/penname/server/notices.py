"""Hand the library's notices to the client whose request caused them. They may quote its text."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_caught: ContextVar[list[str] | None] = ContextVar("notices", default=None)


@contextmanager
def caught_notices() -> Iterator[list[str]]:
    """Keep this request's notices out of the log, in the list that is yielded."""
    logging.getLogger("penname").addFilter(_divert)
    notices: list[str] = []
    token = _caught.set(notices)
    try:
        yield notices
    finally:
        _caught.reset(token)


def _divert(record: logging.LogRecord) -> bool:
    if (notices := _caught.get()) is not None:
        notices.append(record.getMessage())
    return notices is None
