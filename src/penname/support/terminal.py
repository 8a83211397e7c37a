"""Print to a terminal. Results go to stdout; progress and notices go to stderr."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

# Control characters but for tab and newline, and the marks that reorder text.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def safe(text: str) -> str:
    """Text that a terminal shows and does not obey: a control character becomes its visible escape."""
    return _CONTROLS.sub(lambda match: ascii(match.group())[1:-1], text.replace("\r\n", "\n"))


def say(text: str = "", *, end: str = "\n") -> None:
    """Print a result."""
    print(safe(text), end=end, flush=True)


def notice(text: str) -> None:
    print(safe(text), file=sys.stderr, flush=True)


def agrees(question: str) -> bool:
    """Ask, if someone is there to answer. Anything but a yes is a no."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    notice(f"{question} [y/N]")
    return sys.stdin.readline().strip().lower() in ("y", "yes")


@contextmanager
def waiting(label: str) -> Iterator[None]:
    """A spinner, on a terminal."""
    from rich.console import Console

    with Console(stderr=True).status(label) if sys.stderr.isatty() else nullcontext():
        yield


@contextmanager
def progress(label: str, total: float) -> Iterator[Callable[[float], None]]:
    """A bar with a time estimate; call what it yields with each amount done. Logs get a line each tenth."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    # Work arrives a batch at a time, so the speed is averaged over an hour, not the default half minute.
    with Progress(console=console, transient=True, speed_estimate_period=3600, redirect_stdout=False) as bar:
        task = bar.add_task(escape(safe(label)), total=total)

        def advance(amount: float) -> None:
            state = bar.tasks[0]
            tenth = state.percentage // 10
            bar.advance(task, amount)
            if not console.is_terminal and tenth < state.percentage // 10 < 10:
                left = (state.elapsed or 0) * (100 / state.percentage - 1)
                notice(f"{label}: {state.percentage:.0f}%, about {left / 60:.1f} min left")

        yield advance
