"""A Hub on this machine that serves files. While it is in use, reaching any other address fails the test."""

import hashlib
import json
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest
from huggingface_hub import close_session, constants

COMMIT = "c" * 40


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(urlsplit(self.path).path)
        self.server.asked.append((self.command, path))
        repo, _, file = path.removeprefix("/api/models")[1:].partition("/resolve/main/")
        files = self.server.repos.get(repo)
        if files is None:
            return self.send(403, b"{}")
        if file:
            return self.send(200, files[file])
        listing = {"id": repo, "sha": COMMIT, "siblings": [{"rfilename": each} for each in files]}
        self.send(200, json.dumps(listing).encode())

    do_HEAD = do_GET

    def send(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *args):
        pass


@contextmanager
def serving(monkeypatch, cache):
    """Fill in `repos`, as {repo: {file: bytes}}. `asked` lists the requests."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.repos, server.asked = {}, []
    endpoint, resolve = f"http://127.0.0.1:{server.server_port}", socket.getaddrinfo

    def only_here(host, port, *rest):
        if (host, port) != server.server_address:
            pytest.fail(f"The client tried to reach {host}:{port}.")
        return resolve(host, port, *rest)

    close_session()  # an open connection would get round the check
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, endpoint)
    settings = {"HUGGINGFACE_CO_URL_TEMPLATE": template, "ENDPOINT": endpoint, "HF_HUB_CACHE": str(cache)}
    for name, value in (settings | {"HF_HUB_OFFLINE": False, "HF_HUB_DISABLE_TELEMETRY": True}).items():
        monkeypatch.setattr(constants, name, value)
    monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", endpoint)
    monkeypatch.setattr(socket, "getaddrinfo", only_here)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    with server:
        try:
            yield server
        finally:
            close_session()
            server.shutdown()
