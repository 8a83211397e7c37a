"""Requests share batches, the queue is bounded, and one request's trouble stays its own."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import groupby

import httpx
import openai
import pytest

from penname import Style
from penname.server.queue import Queue
from penname.spelling import Spelling

WORDS = """apple river window garden doctor winter silver monkey
    castle bottle engine forest island ladder mirror pencil""".split()  # noqa: SIM905


@pytest.fixture
def pool():
    with ThreadPoolExecutor(17) as threads:
        yield threads


def complete(server, prompt="It", **more):
    return server.http.post("/v1/completions", json={"prompt": prompt, "max_tokens": 1, **more})


def occupy(server, pool):
    """Hold the engine in a batch of one, so that the next requests wait together."""
    server.engine.hold()
    pool.submit(complete, server)
    server.wait_until(lambda: server.engine.batches)


def test_sixteen_styles_share_a_batch_and_each_client_gets_its_own(pool, serve, writer):
    for word in WORDS:
        Style((f"I think of the {word} now.", f"I think of the {word} again."), Spelling()).save(name=word)
    server = serve(writer)
    occupy(server, pool)

    def ask(word):
        steering = {"method": "scaling", "strength": 1}
        chunks = server.openai.completions.create(
            model=word, prompt="I think of the", max_tokens=1, temperature=0, stream=True, extra_body=steering
        )
        return "".join(chunk.choices[0].text for chunk in chunks).strip()

    answers = pool.map(ask, WORDS)
    server.wait_until_holding(17)
    server.engine.release()
    assert list(answers) == WORDS
    assert [len(batch) for batch in server.engine.batches] == [1, 16]


def test_a_full_queue_answers_429_and_recovers(pool, serve, rote):
    server = serve(queue_size=2)
    occupy(server, pool)
    waiting = pool.submit(complete, server)
    server.wait_until_holding(2)
    with pytest.raises(openai.RateLimitError) as refusal:
        server.openai.completions.create(model=rote.model, prompt="It")
    assert refusal.value.response.headers["Retry-After"]
    assert server.http.get("/health").json() == {"status": "ok"}
    server.engine.release()
    assert waiting.result().status_code == 200
    server.wait_until_holding(0)
    assert complete(server).status_code == 200
    assert server.metric('penname_requests_total{route="/v1/completions",status="429"}') == 1
    assert server.metric("penname_completion_tokens_total") == 3


def test_a_batch_is_no_larger_than_asked(serve):
    server = serve(batch_size=2)
    assert len(complete(server, n=3).json()["choices"]) == 3
    assert [len(batch) for batch in server.engine.batches] == [2, 1]


@pytest.mark.parametrize("long_ones", [1, 3])
def test_a_short_request_does_not_wait_for_long_replies(pool, server, answers, long_ones):
    """With three, the queue has no room for one more long batch."""
    answers(" and on" * 250)
    engine = server.engine
    engine.hold()

    def step_until(condition):
        server.wait_until(lambda: condition() or engine.release(1))

    with ExitStack() as clients:
        for number in range(1, long_ones + 1):
            clients.enter_context(connect_and_ask(server))
            server.wait_until_holding(number)
            step_until(lambda number=number: len(set(engine.written)) == min(number, 2))
        short = pool.submit(complete, server)
        step_until(short.done)
        assert short.result().json()["usage"]["completion_tokens"] == 1
        assert not engine.written[0].cancelled
        assert len(set(engine.written)) == min(long_ones, 2) + 1


def test_requests_that_come_during_a_reply_share_a_batch_and_take_turns_with_it(
    pool, server, answers, monkeypatch
):
    answers(" four, five, six, seven")
    server.engine.hold()
    counting = {"prompt": "one, two, three,", "temperature": 0, "max_tokens": 6}
    first = pool.submit(complete, server, **counting)
    server.wait_until(lambda: server.engine.batches)
    queued, submit = [], Queue.submit

    def counted(*arguments):
        queued.append(submit(*arguments))
        return queued[-1]

    monkeypatch.setattr(Queue, "submit", counted)
    later = pool.submit(complete, server, **counting, n=3)
    server.wait_until(lambda: queued)
    server.engine.release()
    texts = [choice["text"] for answer in (first, later) for choice in answer.result().json()["choices"]]
    assert texts == [" four, five, six,"] * 4
    assert [len(batch) for batch in server.engine.batches] == [1, 3]
    [lone], written = server.engine.batches[0], server.engine.written
    turns = [len(list(steps)) for alone, steps in groupby(written, lambda job: job is lone) if not alone]
    assert len(turns) > 1
    assert set(turns[:-1]) == {3}


def connect_and_ask(server, **more):
    url, body = httpx.URL(server.url), json.dumps({"prompt": "one, two, three,", "max_tokens": 500, **more})
    client = socket.create_connection((url.host, url.port))
    head = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    client.sendall(f"POST /v1/completions HTTP/1.1\r\n{head}\r\n\r\n{body}".encode())
    return client


@pytest.mark.parametrize("stream", [True, False])
def test_hanging_up_frees_the_place_within_a_few_tokens(serve, answers, stream):
    answers(" and on" * 250)
    server = serve()
    server.engine.hold()
    with connect_and_ask(server, stream=stream):
        server.engine.release(2)
        server.wait_until(lambda: server.metric("penname_completion_tokens_total") == 2)
        with connect_and_ask(server, stream=stream):  # this one leaves while it waits
            server.wait_until_holding(2)
        server.wait_until_holding(1)
    server.wait_until_holding(0)
    server.engine.release()
    assert complete(server).status_code == 200
    assert server.metric("penname_completion_tokens_total") <= 2 + 2 + 1
    assert [len(batch) for batch in server.engine.batches] == [1, 1]


def test_a_job_that_breaks_the_engine_fails_alone_and_is_not_logged(pool, server, caplog):
    server.engine.poison = "my secret prompt"
    occupy(server, pool)
    broken = pool.submit(complete, server, "my secret prompt")
    streamed = pool.submit(complete, server, "my secret prompt", stream=True)
    sound = pool.submit(complete, server)
    server.wait_until_holding(4)
    server.engine.release()
    assert (broken.result().status_code, sound.result().status_code) == (500, 200)
    assert '"server_error"' in streamed.result().text
    assert "RuntimeError" in caplog.text
    assert "secret" not in caplog.text
