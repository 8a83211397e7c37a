"""An OpenAI-compatible endpoint on loopback that does as a test tells it."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class MockApi(ThreadingHTTPServer):
    """Each POST is answered by the next of `script`, and then by `usual`: functions of the handler.

    A request for one token under a bias is kept apart, in `probes`, and answered by `probe`.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.models = reply(200, {"data": [{"id": "small"}]})
        self.script, self.usual = [], stream(chunk("Hello"), chunk(" there", "stop"), "[DONE]")
        self.probe, self.pages = obey_bias, {}
        self.bodies, self.paths, self.keys, self.probes = [], [], [], []
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.keys.append(self.headers["Authorization"])
        self.server.pages.get(self.path, self.server.models)(self)

    def do_POST(self):
        api = self.server
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "logit_bias" in self.body and not self.body.get("stream"):
            api.probes.append(self.body)
            return api.probe(self)
        api.bodies.append(self.body)
        api.paths.append(self.path)
        api.keys.append(self.headers["Authorization"])
        (api.script.pop(0) if api.script else api.usual)(self)

    def start(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *args):
        pass


def chunk(text, finish=None):
    return {"choices": [{"delta": {"content": text}, "finish_reason": finish}]}


def reply(status, body, headers=None):
    def answer(handler):
        handler.start(status, headers or {})
        handler.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    return answer


def says(text):
    return reply(200, {"choices": [{"message": {"content": text}, "finish_reason": "length"}]})


def obey_bias(handler):
    (token,) = handler.body["logit_bias"]
    says(handler.server.decode(int(token)))(handler)


def stream(*events):
    """Send each event: JSON, a string as its data, bytes as they are, or a function to call."""

    def answer(handler):
        handler.start(200, {"Content-Type": "text/event-stream"})
        for event in events:
            if callable(event):
                event(handler)
            elif isinstance(event, bytes):
                handler.wfile.write(event)
            else:
                data = event if isinstance(event, str) else json.dumps(event, ensure_ascii=False)
                handler.wfile.write(f"data: {data}\n\n".encode())

    return answer


def hang(closed):
    """Say nothing until the client hangs up, then set the event `closed`."""

    def answer(handler):
        handler.connection.settimeout(30)
        if not handler.connection.recv(1):
            closed.set()

    return answer


def vllm(styles):
    """Answer as a vLLM whose plug-in has these styles. With None it has no plug-in, and ignores them."""

    def answer(handler):
        asked = {each.partition("=")[0] for each in handler.body.get("vllm_xargs", {}).get("style", [])}
        if styles is not None and asked - set(styles):
            reply(400, {"error": {"message": "There is no such style."}})(handler)
        elif handler.body.get("stream"):
            stream(chunk("Hello", "stop"), "[DONE]")(handler)
        else:
            reply(200, {"choices": [{"text": ",", "finish_reason": "length"}]})(handler)

    return answer
