"""Show what steered each piece of a text: in colour on a terminal, and as a table in a pipe."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from penname.support.terminal import safe, say

if TYPE_CHECKING:
    from penname.writer import Span

_NOTABLE, _STRONG = 0.5, 2.0  # nats
_COLOURS = {"1-gram": "green", "2-gram": "cyan", "3-gram": "blue", "spelling": "magenta", "against": "red"}
_LONGER = "yellow"  # orders past 3
_PREFERRED = "dim italic"


def explain(spans: Sequence["Span"]) -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console(highlight=False, soft_wrap=True)
    if not console.color_system or console.no_color:
        _tabulate(spans)
        return
    text = Text()
    for span in spans:
        text.append(safe(span.text), _colour(span))
        if span.preferred is not None and abs(span.push) >= _NOTABLE:
            text.append(f"‹{_visible(span.preferred.strip(' '))}›", _PREFERRED)
    legend = Text("\nPushed by:")
    for source in sorted(filter(None, set(map(_source, spans)))):
        legend.append("  ").append(
            "pushed down" if source == "against" else source, _COLOURS.get(source, _LONGER)
        )
    legend.append(f"\nColoured from {_NOTABLE:g} nats, ").append(
        f"bold and underlined from {_STRONG:g}", "bold underline"
    )
    legend.append(". ").append("‹what the model would have preferred›", _PREFERRED)
    console.print(text)
    console.print(legend)


def _source(span: "Span") -> str:
    """What to credit a piece to; nothing, if it was hardly pushed."""
    if span.plain is not None:
        return "spelling"
    if span.push <= -_NOTABLE:
        return "against"
    return _order(span) if span.push >= _NOTABLE else ""


def _order(span: "Span") -> str:
    return f"{span.order}-gram" if span.order else "guidance"


def _colour(span: "Span") -> str:
    source = _source(span)
    if not source:
        return ""
    return _COLOURS.get(source, _LONGER) + (" bold underline" if abs(span.push) >= _STRONG else "")


def _tabulate(spans: Sequence["Span"]) -> None:
    say("".join(span.text for span in spans))
    rows = [("piece", "push", "by", "the model preferred")]
    for span in spans:
        if not _source(span) or not span.text.strip(" "):
            continue
        source = _order(span) if span.order or span.push > 0 else "repeat"
        if span.plain is not None:
            source = f"spelling of {_visible(span.plain.strip(' '))}"
        preferred = _visible((span.preferred or "").strip(" "))
        rows.append((_visible(span.text.strip(" ")), f"{span.push:+.1f}", source, preferred))
    widths = [max(len(row[column]) for row in rows) for column in range(3)]
    say()
    for piece, push, source, preferred in rows:
        say(f"{piece:<{widths[0]}}  {push:>{widths[1]}}  {source:<{widths[2]}}  {preferred}".rstrip())
    say(f"\nListed: pieces that were respelled, or pushed by {_NOTABLE:g} nats or more.")


def _visible(text: str) -> str:
    return safe(text).replace("\n", "\\n").replace("\t", "\\t")
