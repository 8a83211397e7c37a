"""Keys, retries, time-outs and cancelling, against a mock endpoint."""

import itertools
import socket
import threading
import traceback

import openai
import pytest
from engines.mock_api import chunk, hang, reply, stream

from penname import PennameError
from penname.engines.base import Job
from penname.engines.openai import client as endpoint
from penname.engines.options import Sampling
from penname.errors import ModelError


def error(status, message="No", **headers):
    return reply(
        status, {"error": {"message": message}}, {k.replace("_", "-"): v for k, v in headers.items()}
    )


def test_only_our_own_key_goes_to_any_host(api, connect, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "theirs")
    connect().write("Hi")
    monkeypatch.setenv("PENNAME_API_KEY", "ours\n")
    connect().write("Hi")
    connect(api_key="given").write("Hi")
    assert [key for key, _ in itertools.groupby(api.keys)] == [None, "Bearer ours", "Bearer given"]


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("https://api.openai.com/v1", "theirs"),
        ("http://api.openai.com/v1", ""),
        ("https://api.openai.com.invalid/v1", ""),
        ("https://api.openai.com@host.invalid/v1", ""),
    ],
)
def test_openais_key_is_chosen_for_openai_alone(monkeypatch, url, key):
    monkeypatch.setenv("OPENAI_API_KEY", "theirs")
    monkeypatch.delenv("PENNAME_API_KEY", raising=False)
    assert endpoint.Endpoint(url)._key == key  # making one sends nothing


def test_errors_hold_no_secret(api, connect):
    api.usual = error(401, "Bad key sk-secret")
    with pytest.raises(ModelError, match="401: Bad key") as refusal:
        connect(api.url.replace("//", "//me:secret@") + "?key=secret", api_key="sk-secret").write("Hi")
    with pytest.raises(PennameError, match="API key") as unsent:
        connect(api_key="sk-\nsecret")
    shown = [line for each in (refusal, unsent) for line in traceback.format_exception(each.value, limit=0)]
    assert "secret" not in "".join(shown)


def test_nothing_else_of_an_openai_account_goes_to_another_host(api, connect, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "theirs")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway-Key: theirs\nauthorization: theirs")
    seen = []
    api.script = [lambda handler: (seen.append(str(handler.headers)), api.usual(handler))] * 2
    connect().write("Hi")
    monkeypatch.setattr(endpoint, "OPENAI", api.url)
    connect().write("Hi")
    assert "theirs" not in seen[0]
    assert api.keys[-1] == "Bearer theirs" and "openai-organization: theirs" in seen[1].lower()


def test_a_login_in_the_url_is_sent(api, connect):
    connect(api.url.replace("//", "//me:pw@")).write("Hi")
    assert api.keys[-1] == "Basic bWU6cHc="


def test_a_passing_failure_is_retried(api, connect):
    api.script = [error(429), error(503)]
    assert connect().write("Hi").text == "Hello there"


def test_a_dropped_connection_is_retried(api, connect):
    api.script = [lambda handler: None]
    assert connect().write("Hi").text == "Hello there"


@pytest.mark.parametrize(
    ("answer", "tries", "message"),
    [
        (error(400, "Too\nhot\x1b[2J"), 1, r"400: Too hot\\x1b"),
        (error(404), 1, "Check the model's name"),
        (reply(502, "<html>"), 3, "502: Bad Gateway"),
        (error(500, x_should_retry="false"), 1, "500"),
        (error(429, retry_after="3600"), 1, "429"),
        (error(429, retry_after="Fri, 01 Jan 2100 00:00:00 GMT"), 1, "429"),
        (reply(429, {"error": {"code": "insufficient_quota", "message": "Pay"}}), 3, "429: Pay"),
        (error(307, location="/elsewhere"), 1, "moved to /elsewhere"),
        (reply(200, "<html>"), 1, "does not answer as"),
        (stream("{not json"), 1, "does not answer as"),
        (stream({"choices": ["text"]}), 1, "does not answer as"),
        (stream(chunk("Hel")), 1, "ended its answer early"),
        (stream(chunk("Hel", "content_filter"), "[DONE]"), 1, "content_filter"),
        (stream(chunk("Hel"), {"error": {"message": "Out of memory"}}), 1, "failed: Out of memory"),
        (stream({"object": "error", "message": "No slot"}), 1, "failed: No slot"),
    ],
)
def test_a_failure_ends_in_one_line(api, connect, answer, tries, message):
    api.usual = answer
    with pytest.raises(ModelError, match=message) as failure:
        connect().write("Hi")
    assert len(api.bodies) == tries and "\n" not in str(failure.value)


def test_a_closed_port_is_reported(connect):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, but not listening
        with pytest.raises(ModelError, match="cannot be reached"):
            connect(f"http://127.0.0.1:{ours.getsockname()[1]}/v1")


def test_silence_is_retried_only_before_the_answer_starts(api, connect, monkeypatch):
    writer = connect()
    monkeypatch.setattr(endpoint, "TIMEOUT", openai.Timeout(5, read=0.5))
    api.script = [hang(threading.Event()), stream(chunk("Hel"), hang(threading.Event()))]
    with pytest.raises(ModelError, match="broke off its answer: Request timed out"):
        writer.write("Hi")
    assert len(api.bodies) == 2


def test_jobs_run_at_once_and_keep_their_order(api, connect):
    together = threading.Barrier(4, timeout=30)

    def echo(handler):
        together.wait()
        stream(chunk(handler.body["prompt"], "stop"))(handler)

    api.usual = echo
    assert [out.text for out in connect().write_many(list("abcd"), raw=True)] == list("abcd")


@pytest.mark.parametrize("how", ["close", "stop", "cancel"])
def test_giving_up_closes_the_connection(api, connect, how):
    closed, writer = threading.Event(), connect()
    api.usual = stream(chunk("One two three "), hang(closed))
    if how == "close":
        next(pieces := writer.stream("Hi"))
        pieces.close()
    elif how == "stop":
        assert writer.write("Hi", stop=" two").text == "One"
    else:
        job = Job("Hi", [1], Sampling())
        next(steps := writer.engine.generate([job]))
        job.cancelled = True
    assert closed.wait(30)
    assert how != "cancel" or not list(steps)
