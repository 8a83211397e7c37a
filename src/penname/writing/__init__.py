"""The writer's stages: a request is checked, primed and compiled into a reply, and replies run as a batch."""

from collections.abc import Sequence

from penname.engines.base import Engine
from penname.errors import SettingError
from penname.writing.reply import Output, Reply, run
from penname.writing.request import Request, prepare
from penname.writing.spans import Span

__all__ = ["BATCH_SIZE", "Output", "Reply", "Request", "Span", "prepare", "run", "write_all"]

BATCH_SIZE = 32


def write_all(engine: Engine, requests: Sequence[Request], *, batch_size: int = BATCH_SIZE) -> list[Output]:
    """Write the requests in batches, whatever their styles. All are checked before any is written."""
    if not isinstance(batch_size, int) or batch_size < 1:
        raise SettingError(f"Cannot use {batch_size!r} as batch_size. Pass a whole number from 1 up.")
    replies = [prepare(engine, request) for request in requests]
    for start in range(0, len(replies), batch_size):
        for _ in run(engine, replies[start : start + batch_size]):
            pass
    return [reply.output for reply in replies if reply.output]
