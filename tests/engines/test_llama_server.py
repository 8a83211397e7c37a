"""The remote engine against a real llama-server."""

import os
import shutil
import socket
import subprocess
import time

import httpx
import pytest
from engines import contract

import penname
from penname import PennameError

SERVER = shutil.which("llama-server") or contract.missing("llamacpp", "llama-server is not on PATH")
KEY = "test-key"


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture(scope="module")
def url(tmp_path_factory, gguf_model):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    url, log = f"http://127.0.0.1:{port}", tmp_path_factory.mktemp("llama-server") / "log"
    options = (
        f"--host 127.0.0.1 --port {port} --api-key {KEY} --parallel 2 --ctx-size 2048 --threads 1 --slots"
    )
    with log.open("w") as output:
        server = subprocess.Popen(
            [SERVER, "--model", gguf_model, *options.split()], stdout=output, stderr=output
        )

    def ready():
        assert server.poll() is None, log.read_text()
        try:
            return httpx.get(f"{url}/health").is_success
        except httpx.TransportError:
            return False

    try:
        wait_until(ready)
        yield url
    finally:
        server.kill()
        server.wait()


@pytest.fixture(scope="module")
def writer(url):
    return penname.load(f"{url}/v1", tokenizer=os.environ["PENNAME_MODEL"], api_key=KEY)


class TestWriter(contract.WriterContract):
    pass


def test_closing_a_stream_frees_the_servers_slot(url, writer):
    def slots():
        return httpx.get(f"{url}/slots", headers={"Authorization": f"Bearer {KEY}"}).json()

    stream = writer.stream("1, 2, 3, 4, 5, 6,", temperature=0, max_tokens=900, raw=True)
    next(stream)
    (busy,) = [index for index, slot in enumerate(slots()) if slot["is_processing"]]
    stream.close()
    wait_until(lambda: not slots()[busy]["is_processing"])
    assert slots()[busy]["next_token"]["n_decoded"] < 300


def test_a_wrong_key_is_reported(url):
    with pytest.raises(PennameError, match=r"401: Invalid API Key\. Pass the right api_key"):
        penname.load(url, tokenizer=os.environ["PENNAME_MODEL"], api_key="wrong").write("Hello")


def test_another_models_tokenizer_is_refused(url):
    with pytest.raises(PennameError, match="50,257 tokens and the model has 49,152"):
        penname.load(url, tokenizer="openai-community/gpt2", api_key=KEY)


def test_a_prompt_that_the_server_would_cut_silently_is_refused(writer):
    with pytest.raises(PennameError, match=r"limit of .* is 1,024 tokens"):
        writer.stream("word " * 1500)
