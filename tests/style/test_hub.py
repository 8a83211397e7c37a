"""The real Hub client against a small Hub on the loopback interface."""

import base64
import hashlib
import json
import socket
import threading
import warnings
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import close_session, constants

from penname import PennameError, Style

COMMIT = "a" * 40


class Hub(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        repo = "/".join(self.path.split("/")[3:5])
        if self.headers["Authorization"] != "Bearer right":
            self.send(401, {"error": "Invalid token"})
        elif self.path == "/api/repos/create":
            asked = json.loads(body)
            repo = f"ann/{asked['name']}"
            status = 409 if repo in self.server.private else 200
            self.server.private.setdefault(repo, asked.get("private") or asked.get("visibility") == "private")
            self.send(status, {"url": f"{constants.ENDPOINT}/{repo}"})
        elif "/preupload/" in self.path:
            modes = {"uploadMode": "regular", "shouldIgnore": False}
            self.send(200, {"files": [{"path": each["path"], **modes} for each in json.loads(body)["files"]]})
        else:
            for line in map(json.loads, body.splitlines()):
                if line["key"] == "file":
                    path = f"/{repo}/resolve/main/{line['value']['path']}"
                    self.server.files[path] = base64.b64decode(line["value"]["content"])
            self.send(200, {"commitUrl": f"{constants.ENDPOINT}/{repo}/commit/{COMMIT}", "commitOid": COMMIT})

    def do_GET(self):
        path = self.path.split("?")[0].replace(COMMIT, "main")
        repo = path.removeprefix("/api/models/")
        if repo in self.server.private:
            self.send(200, {"id": repo, "private": self.server.private[repo]})
        elif path in self.server.files:
            self.send(200, self.server.files[path])
        else:
            self.send(404, {"error": "Not found"})

    do_HEAD = do_GET

    def send(self, status, content):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        if status == 404:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.private, server.files = {}, {}
    endpoint, resolve = f"http://127.0.0.1:{server.server_port}", socket.getaddrinfo

    def only_this_hub(host, port, *rest):
        if (host, port) != server.server_address:
            pytest.fail(f"The client tried to reach {host}:{port}.")
        return resolve(host, port, *rest)

    close_session()  # so that no open connection gets round the check
    monkeypatch.setattr(socket, "getaddrinfo", only_this_hub)
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, endpoint)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", endpoint)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    monkeypatch.setenv("HF_TOKEN", "right")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield server
    close_session()
    server.shutdown()
    server.server_close()


def push(style, repo, **options):
    with pytest.warns(UserWarning, match="whole sample"):
        return style.push_to_hub(repo, whole=True, **options)


@pytest.fixture(scope="module")
def shared(seafarer):
    return seafarer.shareable()


@pytest.mark.filterwarnings("error:This style")
def test_the_sample_stays_at_home_unless_it_is_asked_for(hub, seafarer, shared):
    loaded = Style.load(seafarer.push_to_hub("sea"))
    assert (loaded.passages, loaded.counts) == ((), shared.counts)
    assert loaded.respell("on the sea") == "on th' sea"


def test_a_style_goes_up_privately_and_comes_back(hub, seafarer):
    address = push(seafarer, "sea")
    assert (address, hub.private) == ("hf://ann/sea/style.penname", {"ann/sea": True})
    for each in (address, "hf://ann/sea", "hf://ann/sea@main/style.penname"):
        loaded = Style.load(each)
        assert (loaded.passages, loaded.spellings) == (seafarer.passages, seafarer.spellings)
    assert push(seafarer, "ann/sea", filename="old/salt.penname") == "hf://ann/sea/old/salt.penname"


def test_the_warning_comes_before_anything_is_sent(hub, seafarer):
    with warnings.catch_warnings(action="error"), pytest.raises(UserWarning):
        seafarer.push_to_hub("ann/sea", whole=True)
    assert not hub.private


def test_a_private_upload_never_lands_in_a_public_repository(hub, seafarer, shared):
    hub.private["ann/open"] = False
    with pytest.raises(PennameError, match="it is public"):
        shared.push_to_hub("ann/open")
    assert not hub.files
    assert push(seafarer, "ann/open", private=False) == "hf://ann/open/style.penname"


def test_a_wrong_token_says_how_to_log_in(hub, shared):
    with pytest.raises(PennameError, match=r"ann/sea.*hf auth login"):
        shared.push_to_hub("ann/sea", token="wrong")


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("hf://ann", "hf://user/repo/file"),
        ("hf://ann/a b/x", "user/repo"),
        ("hf://ann/sea/../x", "inside a repository"),
        ("hf://ann/sea/missing.penname", "no such repository or file"),
        ("hf://ann/sea/notes.txt", "not a style file"),
    ],
)
def test_a_bad_address_is_explained(hub, address, message):
    hub.files["/ann/sea/resolve/main/notes.txt"] = b"Just some notes."
    with pytest.raises(PennameError, match=message):
        Style.load(address)
