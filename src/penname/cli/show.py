"""`penname show`."""

import json
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from penname.cli import options
from penname.errors import SettingError
from penname.support.files import write_atomic
from penname.support.options import option
from penname.support.outputs import check_output
from penname.support.terminal import notice, say

if TYPE_CHECKING:
    from penname.style import Style
    from penname.style.edits import Edit


@options.grouped()
def show(
    style: Annotated[str, typer.Argument(metavar="S", help=options.STYLE_HELP)],
    against: str | None = option(None, "Contrast it with this style.", metavar="OTHER"),
    prompt: bool = option(False, "Print it as a prompt for an assistant."),
    edits: bool = option(False, "Print its edits and whole messages."),
    as_json: bool = options.JSON,
    report: Path | None = option(
        None, "Also write an HTML page with plots.", flags=("--report", "--html"), metavar="FILE"
    ),
    force: bool = options.FORCE,
    *,
    selection: options.Selection,
) -> None:
    """Show what marks a style: its words, phrases, punctuation, spellings and sentences.

    \b
    penname show examples/seafarer.txt
    penname show austen --against mine --report austen.html
    penname show mine --prompt
    """
    from penname.style.profile import profile
    from penname.style.profile.report import as_html, as_instructions, as_text

    if (prompt or edits) and (against or as_json or report or (prompt and edits)):
        raise SettingError("Cannot use --prompt or --edits with another of show's options. Leave one out.")
    check_output(report, [style, against], force=force)
    own = selection.open_style(style)
    if edits:
        return _list_edits(own)
    if prompt:
        if not own.stand_ins:
            notice("It has no examples, so the voice will be faint. `penname rehearse` writes some.")
        return say(as_instructions(profile(own), own))
    other = None if against is None else options.Selection(field=selection.field).open_style(against)
    found = profile(own, other, other_name=against)
    told: dict[str, object] = {"sign_off": own.sign_off, "never": own.never}
    told |= {"edits": len(own.edits), "exchanges": len(own.exchanges)}
    if as_json:
        print(json.dumps(found.to_dict() | told))
    else:
        say(as_text(found, style))
        for key in filter(told.get, told):
            say(f"\n{key.capitalize().replace('_', '-')}: {json.dumps(told[key], ensure_ascii=False)}")
    if report:
        write_atomic(report, as_html(found, style))
        notice(f"Wrote {report}.")


def _list_edits(style: "Style") -> None:
    for each in style.exchanges:
        if not each.edited:
            say(f"A message{f', in answer to {each.answered!r}' * bool(each.answered)}:\n{each.text}\n")
    for number, edit in enumerate(style.edits, 1):
        say(f"Edit {number}\nBefore: {edit.before}\nAfter: {edit.after}\n{describe_edit(edit)}\n")
    notice(describe_offers(style) or f"Edits: {len(style.edits)}.")


def describe_edit(edit: "Edit") -> str:
    learned = f"Learned as yours: {edit.passage}" if edit.passage else "No sentence is new."
    return learned + "\nThe whole message is kept as an example." * bool(edit.exchange)


def describe_offers(style: "Style") -> str:
    flags = " ".join(f"--never {shlex.quote(phrase)}" for phrase in style.never_offers)
    return flags and f"You keep striking these out. To bar them, pass `learn` {flags}"
