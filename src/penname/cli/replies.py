"""Print a reply, and what its check found."""

from collections.abc import Iterable
from itertools import chain
from typing import TYPE_CHECKING

from penname.cli.explain import explain
from penname.support.terminal import notice, say, waiting

if TYPE_CHECKING:
    from penname.writer import Output


def print_pieces(pieces: Iterable[str]) -> None:
    """As they come, with a spinner until the first."""
    texts = filter(None, pieces)
    with waiting("Writing"):
        first = next(texts, "")
    try:
        for text in chain([first], texts):
            say(text, end="")
    finally:
        say()


def print_explained(out: "Output") -> None:
    explain(out.spans)
    brief = out.brief
    kind = f"{brief.kind} to {brief.to}" if brief.to else brief.kind or ""
    lines = {"Read as": [kind], "To say": brief.points, "Manner": [brief.manner], "Kept out": brief.keep_out}
    if shown := [f"{name}: {'; '.join(filter(None, each))}" for name, each in lines.items() if any(each)]:
        say("\n" + "\n".join(shown))


def print_findings(out: "Output", subject: str = "The reply") -> None:
    if out.brief.withheld:  # it may have been a plain point, but is not repeated where a log may get it
        notice(f"{subject} keeps out a part of the request.")
    if out.missing:
        notice(f"{subject} lacks: {'; '.join(out.missing)}")
    if out.added:
        notice(f"{subject} adds: {'; '.join(out.added)}")
