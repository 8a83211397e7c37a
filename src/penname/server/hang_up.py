"""Notice that a client has left while its request is still being worked on."""

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Depends, Request


async def _watch(request: Request) -> AsyncIterator[asyncio.Task[None]]:
    async def listen() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    task = asyncio.create_task(listen())
    try:
        yield task
    finally:
        task.cancel()


# A task that is done once the client has hung up, or has had its whole answer.
HangUp = Annotated[asyncio.Task[None], Depends(_watch)]
