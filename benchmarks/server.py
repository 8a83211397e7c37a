"""Measure `penname serve`: memory over 500 requests, 16 clients in 16 styles against one client, and how
far a long reply gets while a short request is answered.

    python -m benchmarks.server [--model MODEL] [--tokens N] [--skip-memory]

The server reports its own memory and CPU time, which it can do on Linux only.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx

from penname import Style

EXAMPLES = Path(__file__).parent.parent / "examples"
CLIENTS = 16
LONE_REQUESTS = 2
PROMPT = "Tell a long story about a train journey."


def save_styles() -> list[str]:
    """Each is a different stretch of an example."""
    texts = [(EXAMPLES / name).read_text("utf-8").split("\n\n") for name in ("narrator.txt", "seafarer.txt")]
    for number in range(CLIENTS):
        Style.from_texts(texts[number % 2][2 * number :][:35]).save(name=f"style{number}")
    return [f"style{number}" for number in range(CLIENTS)]


@contextmanager
def served(model: str) -> Iterator[httpx.Client]:
    command = [sys.executable, "-m", "penname", "serve", "--port", "0", "--model", model]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(
                found[1] for line in server.stderr or () if (found := re.search(r"(http://\S+)/v1", line))
            )
            with httpx.Client(base_url=url, timeout=None) as client:
                yield client
        finally:
            server.terminate()


def metric(client: httpx.Client, name: str) -> float:
    return next(
        float(line.split()[1]) for line in client.get("/metrics").iter_lines() if line.startswith(name)
    )


def ask(client: httpx.Client, bodies: list[dict], clients: int) -> None:
    def post(body: dict) -> None:
        path = "/v1/chat/completions" if "messages" in body else "/v1/completions"
        assert '"error"' not in client.post(path, json=body).raise_for_status().text

    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(post, bodies))


def memory(client: httpx.Client, styles: list[str]) -> None:
    """The first hundred requests warm up: they compile the styles and start the threads."""
    for hundreds in range(6):
        bodies = [
            {
                "model": styles[n % CLIENTS],
                "prompt": f"In {hundreds}",
                "max_tokens": 1 + n % 2,
                "stream": n % 3 == 0,
            }
            for n in range(100)
        ]
        ask(client, bodies, CLIENTS)
        print(
            f"After {hundreds * 100} requests: {metric(client, 'process_resident_memory_bytes') / 1e6:.1f} MB"
        )


def speed(client: httpx.Client, bodies: list[dict], clients: int) -> tuple[float, float]:
    """Tokens for each second on the clock, and for each second of the server's CPU time."""

    def counters() -> list[float]:
        names = ("penname_completion_tokens_total", "penname_batch_size_count", "process_cpu_seconds_total")
        return [*(metric(client, name) for name in names), time.perf_counter()]

    before = counters()
    ask(client, bodies, clients)
    tokens, batches, cpu, clock = (now - then for now, then in zip(counters(), before, strict=True))
    print(
        f"  {clients:2} at once: {tokens:.0f} tokens in {batches:.0f} batches, "
        f"{tokens / clock:.1f} a second, {tokens / cpu:.1f} a CPU-second"
    )
    return tokens / clock, tokens / cpu


def throughput(client: httpx.Client, styles: list[str], tokens: int) -> None:
    prompts = {
        "Completions": {"prompt": "The train left the station at dawn, and"},
        "Chat, primed, no brief": {"messages": [{"role": "user", "content": PROMPT}], "brief": False},
    }
    for title, prompt in prompts.items():
        print(title)
        bodies = [
            {**prompt, "model": name, "max_tokens": tokens, "seed": 0, "stream": True} for name in styles
        ]
        ask(client, [body | {"max_tokens": 1} for body in bodies], CLIENTS)  # compiles the styles
        one, many = speed(client, bodies[:LONE_REQUESTS], 1), speed(client, bodies, CLIENTS)
        print(f"  ratio: {many[0] / one[0]:.2f} by the clock, {many[1] / one[1]:.2f} by CPU time")


def short_during_long(client: httpx.Client, style: str) -> None:
    def chat(prompt: str, **more: object) -> dict:
        messages = [{"role": "user", "content": prompt}]
        return {"model": style, "messages": messages, "seed": 0, "brief": False, **more}

    def written() -> float:
        return metric(client, "penname_completion_tokens_total")

    start = written()
    with ThreadPoolExecutor(1) as pool:
        long = pool.submit(ask, client, [chat(PROMPT, max_tokens=200)], 1)
        while (before := written()) < start + 5 and not long.done():
            time.sleep(0.1)
        ask(client, [chat("Describe a hill.", max_tokens=1)], 1)
        after = written()
    print(
        f"During a one-token request, a reply of {written() - start - 1:.0f} tokens "
        f"went {after - before - 1:.0f} further."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--tokens", type=int, default=100)
    parser.add_argument("--skip-memory", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["PENNAME_HOME"] = home
        styles = save_styles()
        with served(arguments.model) as client:
            if not arguments.skip_memory:
                memory(client, styles)
            throughput(client, styles, arguments.tokens)
            short_during_long(client, styles[0])


if __name__ == "__main__":
    main()
