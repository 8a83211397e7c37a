"""Hosts, origins, keys and sizes. Every request goes to the test's own server; only its headers vary."""

import http.client
import socket
from dataclasses import replace

import httpx
import pytest

USER, ADMIN = {"Authorization": "Bearer user-key"}, {"Authorization": "Bearer admin-key"}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example", "Origin": "http://localhost.other.example"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:3000"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "file://"}, 403),
        ({"Origin": "https://tauri.localhost.other.example"}, 403),
        ({"Origin": "https://other.example/tauri://localhost"}, 403),
        ({"Origin": "ipfs://localhost"}, 403),
        ({"Host": "host.docker.internal:8000"}, 200),
        ({"Host": "host.containers.internal:8000"}, 200),
        ({"Host": "host.docker.internal.other.example"}, 403),
        ({"Host": "host.docker.internal:8000", "Origin": "http://host.docker.internal:8000"}, 403),
    ],
)
def test_another_page_cannot_drive_the_server(server, headers, status):
    answer = server.http.get("/v1/models", headers=headers)
    assert answer.status_code == status
    assert "access-control-allow-origin" not in answer.headers


@pytest.mark.parametrize(
    "origin", ["tauri://localhost", "http://tauri.localhost", "app://obsidian.md", "vscode-webview://a1b2"]
)
def test_a_desktop_app_needs_no_flag(server, origin):
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "x-api-key"}
    for answer in (
        server.http.get("/v1/models", headers={"Origin": origin}),
        server.http.options("/v1/chat/completions", headers={"Origin": origin} | asking),
    ):
        assert (answer.status_code, answer.headers["access-control-allow-origin"]) == (200, origin)


def test_a_container_gets_no_sample_unless_its_name_is_allowed(server, serve):
    path, headers = "/v1/styles/narrator/file", {"Host": "host.docker.internal:8000"}
    assert server.http.get(path, headers=headers).status_code == 403
    assert serve(allowed_hosts=["host.docker.internal"]).http.get(path, headers=headers).status_code == 200


def test_a_proxy_and_a_chat_app_can_be_allowed(serve):
    server = serve(allowed_hosts=["write.example"], allowed_origins=["https://chat.example"])
    headers = {"Host": "write.example", "Origin": "https://chat.example"}
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    for answer in (
        server.http.get("/v1/models", headers=headers),
        server.http.options("/v1/completions", headers=headers | asking),
    ):
        assert answer.status_code == 200
        assert answer.headers["access-control-allow-origin"] == "https://chat.example"
    assert server.http.get("/v1/models", headers={"Origin": "https://other.example"}).status_code == 403


def test_the_key_guards_all_but_the_page_and_health(serve):
    server = serve(api_key="user-key")
    for path in ("/v1/models", "/v1/styles", "/v1/styles/narrator", "/metrics"):
        assert server.http.get(path).status_code == 401
        assert server.http.get(path, headers=ADMIN).status_code == 401
        assert server.http.get(path, headers=USER).status_code == 200
    assert server.http.post("/v1/completions", content=b"{").json()["error"]["code"] == "invalid_api_key"
    assert [server.http.get(path).status_code for path in ("/", "/static/main.js", "/health")] == [200] * 3
    assert server.http.get("/v1/styles/narrator/file", headers=USER).status_code == 403


@pytest.mark.parametrize("keys", [{"api_key": "user-key"}, {}])
def test_managing_styles_needs_the_admin_key(serve, sample, keys):
    server = serve(**keys, admin_key="admin-key")
    for method, path, body in [
        ("POST", "/v1/styles", {"data": {"name": "mine", "text": sample}}),
        ("GET", "/v1/styles/mine/file", {}),
        ("GET", "/v1/styles/mine/preferences", {}),
        ("PATCH", "/v1/styles/mine/preferences", {"json": {"never": ["alas"]}}),
        ("DELETE", "/v1/styles/mine?erase=true", {}),
    ]:
        assert server.http.request(method, path, **body, headers=USER).status_code == 403
        assert server.http.request(method, path, **body, headers=ADMIN).is_success


def runs(text, length=6):
    words = text.split()
    return {" ".join(words[at : at + length]) for at in range(len(words) - length + 1)}


@pytest.mark.parametrize(("priming", "shown"), [(None, False), (True, True)])
def test_with_a_key_the_sample_reaches_the_model_only_if_asked(serve, narrator, priming, shown):
    replace(narrator, stand_ins=("A walk is, upon the whole, a good thing.",)).save(name="narrator")
    server = serve(api_key="user-key", priming=priming)
    ask = {
        "model": "narrator",
        "messages": [{"role": "user", "content": "Describe a volcano."}],
        "max_tokens": 1,
    }
    assert server.http.post("/v1/chat/completions", json=ask, headers=USER).is_success
    prompt = " ".join(message["content"] for message in server.engine.batches[-1][0].prompt)
    assert server.engine.batches[-1][0].steering
    sample = runs(" ".join(narrator.passages))
    assert bool(runs(prompt) & sample) == shown
    assert ("A walk is, upon the whole" in prompt) != shown
    assert not runs(server.http.get("/v1/styles/narrator", headers=USER).text) & sample


def test_a_request_cannot_name_a_path_or_a_url(server, narrator, styles_folder, monkeypatch):
    path = narrator.save(styles_folder.parent / "outside.penname")
    monkeypatch.chdir(styles_folder.parent)
    fetched = 'penname_requests_total{route="/v1/styles/{name}/file",status="200"}'
    assert server.http.get("/v1/styles/narrator/file").is_success
    before = server.metric(fetched)
    for name in (str(path), "../outside", "outside.penname", f"{server.url}/v1/styles/narrator/file"):
        for field in ("model", "style"):
            assert server.http.post("/v1/completions", json={"prompt": "It", field: name}).status_code == 404
    assert server.metric(fetched) == before > 0
    assert server.http.get("/v1/styles/..%2Foutside/file").status_code == 404
    assert server.http.get("/static/..%2Fapp.py").status_code == 404


def test_a_body_declared_too_large_is_refused_unread(server):
    url = httpx.URL(server.url)
    connection = http.client.HTTPConnection(url.host, url.port, timeout=60)
    connection.request("POST", "/v1/completions", headers={"Content-Length": "20000001"})
    assert connection.getresponse().status == 413
    connection.close()


@pytest.mark.parametrize("path", ["/v1/completions", "/v1/styles"])
def test_a_body_of_undeclared_size_is_cut_off(server, path):
    head = b'--x\r\nContent-Disposition: form-data; name="files"; filename="a.txt"\r\n\r\n'
    chunks = iter([head, *[b" " * 1_000_000] * 20])
    answer = server.http.post(
        path, content=chunks, headers={"Content-Type": "multipart/form-data; boundary=x"}
    )
    assert (answer.status_code, answer.json()["error"]["code"]) == (413, "request_too_large")


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["--host", "0.0.0.0"], "--api-key"),
        (["--host", "0.0.0.0", "--admin-key", "a"], "--api-key"),
        (["--host", ""], "--api-key"),
        (["--api-key", ""], "--api-key"),
        (["--api-key", "a", "--admin-key", "a"], "Change one"),
        (["--allow-origin", "*"], "--api-key"),
        (["--allow-origin", "chat.example/"], "https://"),
        (["--queue-size", "0"], "1 or more"),
        (["--port", "70000"], "--port"),
    ],
)
def test_an_unsafe_or_impossible_start_is_refused(cli, arguments, remedy):
    code, _, message = cli("serve", *arguments)
    assert code == 1
    assert remedy in message
    assert message.count("\n") == 1


def test_a_port_in_use_is_refused(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, _, message = cli("serve", "--port", taken.getsockname()[1])
    assert code == 1
    assert "--port" in message
