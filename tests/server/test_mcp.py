"""`penname mcp`, through the official client."""

import asyncio
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from mcp import Client
from server.conftest import DRAFT, REWORDED, Served, Watched

from penname import Style
from penname.errors import ModelError
from penname.server.mcp import Tools

STAND_IN = "A walk is, upon the whole, a good thing."


@pytest.fixture
def mine(sample):
    style = replace(
        Style.from_texts(sample.split("\n\n"), spelling=False), stand_ins=(STAND_IN,), never=("leverage",)
    )
    style.save(name="mine")
    return style


@pytest.fixture
def engine(rote):
    watched = Watched(rote.engine)
    yield watched
    watched.release()


@pytest.fixture
def loads():
    return []


@pytest.fixture
def talk(rote, engine, loads):
    """Run an async function with a connected client."""

    def load():
        loads.append(True)
        return rote.through(engine, private=False)

    async def connected(function, load):
        async with Client(Tools(load).server, mode="legacy") as client:
            return await function(client)

    with ThreadPoolExecutor(1) as thread:  # the browser tests keep an event loop running in this one
        yield lambda function, load=load: thread.submit(asyncio.run, connected(function, load)).result()


async def result(client, tool, **arguments):
    answer = await client.call_tool(tool, arguments)
    assert not answer.is_error, answer.content
    return answer.structured_content


async def refusal(client, tool, **arguments):
    answer = await client.call_tool(tool, arguments)
    assert answer.is_error
    return answer.content[0].text


def test_the_tools_list_check_write_and_rewrite_and_load_the_model_once(
    talk, mine, loads, engine, answers, reads, agreeable
):
    async def session(client):
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["list_styles", "write", "rewrite", "check"]
        assert tools[1].input_schema["required"] == ["prompt", "style"]
        assert {"name": "mine", "built_in": False} in (await result(client, "list_styles"))["styles"]
        checked = await result(
            client, "check", text="It is important to note that we leverage it.", style="mine"
        )
        assert "leverage" in checked["phrases"]
        assert not loads

        reads("to lunch", to="Tom", say=["lunch on 12 June"])
        answers("Tom, shall we have lunch?")
        notes = {
            "prompt": "Ask Tom to lunch on 12 June.",
            "reply_to": "When do we meet?",
            "keep_out": ["Helen"],
        }
        written = await result(client, "write", **notes, style="mine", seed=4)
        assert (written["text"], written["seed"], written["missing"]) == (
            "Tom, shall we have lunch?",
            4,
            ["12 June"],
        )
        assert (written["brief"]["to"], written["brief"]["keep_out"]) == ("Tom", ["Helen"])
        assert "When do we meet?" in engine.batches[-1][0].prompt[-1]["content"]

        answers(REWORDED)
        rewritten = await result(client, "rewrite", draft=f"# Notes\n\n{DRAFT}\n", style="mine")
        assert rewritten == {"text": f"# Notes\n\n{REWORDED}\n", "kept": []}

    talk(session)
    assert len(loads) == 1
    shown = str([job.prompt for batch in engine.batches for job in batch])
    assert STAND_IN in shown
    assert not [passage for passage in mine.passages if passage[20:60] in shown]


def test_a_call_reports_progress_and_can_be_cancelled(talk, mine, engine, answers):
    answers(" and on" * 100)
    engine.hold()

    async def session(client):
        reports = asyncio.Queue()

        async def report(progress, total, message):
            reports.put_nowait((progress, message))

        ask = {"prompt": "Go on.", "style": "mine"}
        call = asyncio.create_task(client.call_tool("write", ask, progress_callback=report))
        heard = [await reports.get()]
        while heard[-1][1] != "writing":
            heard.append(await reports.get())
        assert [progress for progress, _ in heard] == list(range(len(heard)))
        await asyncio.to_thread(Served.wait_until, lambda: engine.batches)
        call.cancel()
        await asyncio.to_thread(Served.wait_until, lambda: engine.batches[0][0].cancelled)
        engine.release()
        assert (await result(client, "write", **ask, max_tokens=2))["text"] == "and on"
        assert len(engine.written) <= 1 + 2

    talk(session)


def test_what_cannot_be_done_is_an_error_that_says_why(talk, mine, loads, answers, tmp_path):
    path = str(mine.save(tmp_path / "outside.penname"))

    async def session(client):
        for tool, text in {"write": "prompt", "rewrite": "draft", "check": "text"}.items():
            assert "never opened" in await refusal(client, tool, **{text: DRAFT}, style=path)
        assert not loads
        assert "strength" in await refusal(client, "write", prompt="Hello.", style="mine", strength=99)
        assert "empty" in await refusal(client, "rewrite", draft="", style="mine")
        answers("Helen is coming.")
        said = await refusal(client, "write", prompt="Say who is coming.", style="mine", keep_out=["Helen"])
        assert "stay out" in said
        assert "Helen" not in said

    talk(session)


def test_a_model_that_failed_to_load_is_tried_again(talk, mine, rote):
    failures = [ModelError("Cannot load the model: the disk is full.")]

    def load():
        if failures:
            raise failures.pop()
        return rote

    async def session(client):
        assert "disk is full" in await refusal(client, "write", prompt="Hello.", style="mine")
        assert (await result(client, "write", prompt="Hello.", style="mine"))["text"]

    talk(session, load)


# `penname mcp`, with a library that prints as it loads, from Python and from C.
NOISY = """
import os
from penname import cli, errors

def load(model):
    print("noise", end="")
    os.write(1, b"noise")
    raise errors.ModelError("Cannot load the model.")

cli.options.Model.open = load
cli.main()
"""


def test_nothing_but_the_protocol_reaches_stdout(mine):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
    write = {"name": "write", "arguments": {"prompt": "Hello.", "style": "mine"}}
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", NOISY, "mcp"], text=True, **pipes) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        send(id=1, method="initialize", params=hello)
        assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "penname"
        send(method="notifications/initialized")
        send(id=2, method="tools/call", params=write)
        assert json.loads(server.stdout.readline())["result"]["isError"]
        rest, log = server.communicate()
    assert (server.returncode, rest, log.count("noise")) == (0, "", 2)
