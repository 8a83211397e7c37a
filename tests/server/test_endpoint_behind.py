"""In front of an endpoint, each text goes its own way."""

import threading
from concurrent.futures import ThreadPoolExecutor

from engines.mock_api import chunk, stream
from server.conftest import serving


def complete(server, **more):
    return server.http.post("/v1/completions", json={"prompt": "It", **more})


def test_a_request_neither_waits_for_a_slow_one_nor_fails_with_another(api, connect):
    go_on = threading.Event()
    api.script = [
        stream(chunk("Slow"), lambda _: go_on.wait(30), chunk(" one", "stop")),
        stream(chunk("Half"), {"error": {"message": "out of memory"}}),
    ]
    with serving(connect()) as server, ThreadPoolExecutor(1) as pool:
        slow = pool.submit(complete, server)
        server.wait_until(lambda: len(api.script) == 1)
        assert complete(server).status_code == 502
        assert complete(server).json()["choices"][0]["text"] == "Hello there"
        assert not slow.done()
        go_on.set()
        assert slow.result().json()["choices"][0]["text"] == "Slow one"


def test_the_batch_size_is_how_many_texts_are_at_the_endpoint_at_once(api, connect):
    arrived, go_on = threading.Barrier(3), threading.Event()
    api.script = [stream(lambda _: arrived.wait(30), lambda _: go_on.wait(30), chunk("A", "stop"))] * 2
    with serving(connect(), batch_size=2) as server, ThreadPoolExecutor(1) as pool:
        answer = pool.submit(complete, server, n=3)
        arrived.wait(30)
        assert len(server.engine.batches) == 2
        go_on.set()
        assert [choice["text"] for choice in answer.result().json()["choices"]] == ["A", "A", "Hello there"]
