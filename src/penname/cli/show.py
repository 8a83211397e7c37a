"""`penname show`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from penname.cli import options
from penname.support.outputs import check_output
from penname.support.terminal import notice, say


@options.grouped()
def show(
    style: Annotated[str, typer.Argument(metavar="S", help=options.STYLE_HELP)],
    against: Annotated[str | None, typer.Option(metavar="OTHER", help="Contrast it with this style.")] = None,
    as_json: options.Json = False,
    report: Annotated[
        Path | None,
        typer.Option("--report", "--html", metavar="FILE", help="Also write an HTML page with plots."),
    ] = None,
    force: options.Force = False,
    *,
    selection: options.Selection,
) -> None:
    """Show what marks a style: its words, phrases, punctuation, spellings and sentences.

    \b
    penname show examples/seafarer.txt
    penname show austen --against mine --report austen.html
    """
    from penname.style.profile import profile
    from penname.style.profile.report import as_html, as_text
    from penname.support.files import write_atomic

    check_output(report, [style, against], force=force)
    own = selection.open_style(style)
    other = None if against is None else options.Selection(field=selection.field).open_style(against)
    found = profile(own, other, other_name=against)
    if as_json:
        print(json.dumps(found.to_dict()))
    else:
        say(as_text(found, style))
    if report:
        write_atomic(report, as_html(found, style))
        notice(f"Wrote {report}.")
