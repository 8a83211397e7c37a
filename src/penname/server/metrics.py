"""Count what the server does, for Prometheus. No label holds anything that a client chose."""

import time

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_SECONDS = (0.01, 0.1, 0.5, 1, 2, 5, 10, 30, 60, 120, 300)
_TEXTS = (1, 2, 4, 8, 16, 32, 64, 128, 256)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter(
            "penname_requests", "Requests answered.", ["route", "status"], registry=registry
        )
        self.seconds = Histogram(
            "penname_request_seconds",
            "Time to the last byte.",
            ["route"],
            buckets=_SECONDS,
            registry=registry,
        )
        self.held = Gauge("penname_queue_requests", "Requests waiting or being written.", registry=registry)
        self.batches = Histogram("penname_batch_size", "Texts in a batch.", buckets=_TEXTS, registry=registry)
        self.prompt_tokens = Counter("penname_prompt_tokens", "Tokens read.", registry=registry)
        self.completion_tokens = Counter("penname_completion_tokens", "Tokens written.", registry=registry)


class Measure:
    """ASGI middleware that counts and times each request."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app = app
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start, status = time.monotonic(), 0

        async def send_and_note(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        await self._app(scope, receive, send_and_note)
        if status:
            route = getattr(scope.get("route"), "path", "other")
            self._metrics.requests.labels(route, status).inc()
            self._metrics.seconds.labels(route).observe(time.monotonic() - start)
