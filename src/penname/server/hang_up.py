"""Notice that a client has left while its request is still being worked on."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from fastapi import Request


@contextmanager
def on_hang_up(request: Request, callback: Callable[[], None]) -> Iterator[None]:
    """For a dependency, which runs in the event loop after the body has been read."""

    async def watch() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        callback()

    watcher = asyncio.create_task(watch())
    try:
        yield
    finally:
        watcher.cancel()
