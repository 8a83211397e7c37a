"""The parts of a page. Each escapes the strings that it is given, and takes other parts as they are."""

import base64
import numbers
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup


@cache
def macros() -> Any:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("macros.html").make_module({"format_number": format_number})


def page(title: str, *blocks: Markup, subtitle: str = "") -> str:
    """A whole document that runs no script and fetches nothing."""
    return str(macros().page(title, subtitle, blocks)).encode(errors="replace").decode()


def heading(text: str) -> Markup:
    return Markup("<h2>{}</h2>").format(text)


def paragraph(text: str, *, quiet: bool = False) -> Markup:
    return Markup('<p class="quiet">{}</p>' if quiet else "<p>{}</p>").format(text)


def table(header: Sequence[str], rows: Iterable[Sequence[object]], *, caption: str = "") -> Markup:
    """A cell is a string, a part, a number, None (a dash), or a pair: a value and a small note under it."""
    body = [list(row) for row in rows]
    numeric = [
        any(isinstance(row[column], numbers.Real | tuple) for row in body) for column in range(len(header))
    ]
    return macros().table(header, [list(map(_cell, row)) for row in body], numeric, caption)


def figure(image: bytes, caption: str) -> Markup:
    """A PNG file's content, embedded."""
    return macros().figure(f"data:image/png;base64,{base64.b64encode(image).decode()}", caption)


def grid(*blocks: Markup) -> Markup:
    """Charts, figures or tables side by side, as many as fit."""
    return Markup('<div class="grid">{}</div>').format(Markup().join(blocks))


def cards(texts: Iterable[tuple[str, str]], *, title: str = "") -> Markup:
    """Labelled texts side by side, with their line breaks kept."""
    return macros().cards(list(texts), title)


def coloured(pieces: Iterable[tuple[str, int | None]]) -> Markup:
    """Running text, each piece on the colour of that number, from 0 to 3, or on none."""
    mark = Markup('<mark class="c{}">{}</mark>')
    return Markup().join(text if colour is None else mark.format(colour, text) for text, colour in pieces)


def format_number(value: float) -> str:
    if isinstance(value, numbers.Integral) or abs(value) >= 1000:
        return f"{value:,.0f}"
    return f"{value:z.1f}" if abs(value) >= 10 else f"{value:z.2f}"


def _cell(cell: Any) -> tuple[Any, Any]:
    value, note = cell if isinstance(cell, tuple) else (cell, "")
    if isinstance(value, int | float | numbers.Real):
        value = format_number(float(value) if not isinstance(value, int) else value)
    return "–" if value is None else value, note
