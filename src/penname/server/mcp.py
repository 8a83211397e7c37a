"""The MCP server: an assistant settles what to say, and these tools say it in the user's voice."""

import asyncio
import sys
import threading
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, redirect_stdout
from itertools import count
from typing import Annotated

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from penname import __version__, evaluation
from penname.engines.options import Sampling
from penname.server.admission import library
from penname.server.errors import Json, as_api_error, given_up
from penname.server.metrics import Metrics
from penname.server.queue import Queue, Ticket
from penname.server.replies import findings
from penname.server.rewrite import paragraphs_of
from penname.server.schemas import CHAT_TOKENS, MAX_DRAFT
from penname.server.settings import Settings
from penname.style import saved
from penname.writer import Request, Writer, rewriting

Name = Annotated[str, Field(description='A name from list_styles, or a blend such as "a=0.7,b=0.3".')]
Draft = Annotated[str, Field(max_length=MAX_DRAFT)]
Strength = Annotated[float | None, Field(description="0 is off. The voice is full at 1; more costs sense.")]
Seed = Annotated[int | None, Field(description="The same seed gives the same text. By default, a new one.")]

_INSTRUCTIONS = (
    "Writes in the user's own voice. Settle what to say yourself, then call write with terse notes, or "
    "rewrite with a draft. Pass the text on as it is, since rewording it loses the voice."
)


class _Call:
    """One call of a tool. Its work is done in a thread, while its progress is reported each second."""

    def __init__(self, context: Context) -> None:
        self.context, self.over = context, False
        self.stage: Callable[[], str] = lambda: "reading"
        self.ticket: Ticket | None = None

    async def run(self, work: Callable[["_Call"], Json]) -> Json:
        task, seconds = asyncio.ensure_future(asyncio.to_thread(work, self)), count()
        try:
            while not task.done():
                await self.context.report_progress(next(seconds), message=self.stage())
                await asyncio.wait([task], timeout=1)
            return task.result()
        except Exception as error:
            raise ToolError(as_api_error(error).detail) from None
        finally:  # if the call was cancelled, its text is dropped at the next token
            self.over = True
            task.cancel()
            if self.ticket:
                self.ticket.leave()


class Tools:
    """`load` is called by the first tool that needs the model."""

    def __init__(self, load: Callable[[], Writer]) -> None:
        self._load, self._loading = load, threading.Lock()
        self._loaded: tuple[Writer, Queue] | None = None
        self.server = MCPServer(
            "penname", instructions=_INSTRUCTIONS, version=__version__, log_level=None, lifespan=self._serving
        )
        for tool in (self.list_styles, self.write, self.rewrite, self.check):
            self.server.add_tool(tool, annotations=ToolAnnotations(read_only_hint=True))

    def list_styles(self) -> Json:
        """List the voices. Those that are not built in are the user's."""
        names = library.names()
        return {"styles": [{"name": name, "built_in": not saved.is_saved(name)} for name in names]}

    async def write(
        self,
        context: Context,
        prompt: Annotated[str, Field(description="What to say, as the user's own notes, with every fact.")],
        style: Name,
        reply_to: Annotated[str | None, Field(description="The message that is being answered.")] = None,
        keep_out: Annotated[Sequence[str], Field(description="Names and matters that must not appear.")] = (),
        max_tokens: Annotated[int, Field(description="100 tokens are about 75 words.")] = CHAT_TOKENS,
        strength: Strength = None,
        seed: Seed = None,
    ) -> Json:
        """Write a text in a voice. Tell the user of anything in `missing` (lost) or `added` (made up)."""

        def work(call: _Call) -> Json:
            voice, sampling = library.blend(style), Sampling.of({"seed": seed}, max_tokens=max_tokens)
            meant: Json = {"prompt": prompt, "reply_to": reply_to, "keep_out": keep_out}
            request = Request(**meant, style=voice, strength=strength, sampling=sampling)
            writing = self._writer(call).start([request])
            call.stage = lambda: writing.stage
            [output] = writing.finish()
            return {"text": output.text, "finish_reason": output.finish_reason, **findings(output)}

        return await _Call(context).run(work)

    async def rewrite(
        self, context: Context, draft: Draft, style: Name, strength: Strength = None, seed: Seed = None
    ) -> Json:
        """Put a draft into a voice, keeping what it says. `kept` says which words had to stay."""

        def work(call: _Call) -> Json:
            voice, sampling = library.blend(style), Sampling.of({"seed": seed}, **rewriting.SAMPLING)
            request = Request(prompt=draft, style=voice, strength=strength, sampling=sampling)
            parts, done = paragraphs_of(self._writer(call), request), list[Json]()
            call.stage = lambda: (
                f"rewriting, {sum(len(each['draft']) for each in done) / len(draft):.0%} done"
            )
            done.extend(parts)
            kept = [each for paragraph in done for each in paragraph["kept"]]
            return {"text": "".join(paragraph["text"] for paragraph in done), "kept": kept}

        return await _Call(context).run(work)

    async def check(self, context: Context, text: str, style: Name) -> Json:
        """Say how like the author a text is (0 is a plain model, 1 the author), and what is not theirs."""
        return await _Call(context).run(lambda _: evaluation.check(library.blend(style), text).to_dict())

    @asynccontextmanager
    async def _serving(self, server: MCPServer) -> AsyncIterator[None]:
        with redirect_stdout(sys.stderr):  # or what a library prints would be flushed to the client at exit
            yield
        if self._loaded:
            self._loaded[1].stop()

    def _writer(self, call: _Call) -> Writer:
        """It is private, since an assistant could ask the model what it was shown."""
        call.stage = lambda: "loading the model"
        with self._loading:
            if not self._loaded:
                writer = self._load()
                self._loaded = writer, Queue(writer.engine, Metrics(), Settings())
                self._loaded[1].start()
        writer, queue = self._loaded
        call.ticket = queue.enter()
        if call.over:  # it was cancelled while the model loaded
            call.ticket.leave()
            raise given_up()
        return writer.through(call.ticket, private=True)
