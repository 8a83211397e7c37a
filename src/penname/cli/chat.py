"""`penname chat`."""

import contextlib
import sys

from penname.cli import options
from penname.engines.options import Sampling
from penname.errors import PennameError
from penname.support.options import option
from penname.support.terminal import notice


@options.grouped()
def chat(
    style: list[str] | None = options.STYLES,
    system: str | None = option(None, "A system message."),
    keep_out: list[str] | None = options.KEEP_OUT,
    brief: bool = options.BRIEF,
    *,
    steer: options.Steer,
    sampling: Sampling,
    selection: options.Selection,
    model: options.Model,
) -> None:
    """Talk in a style. /help lists the commands, such as /style and /strength.

    \b
    penname chat --style examples/seafarer.txt
    """
    from penname.cli.conversation import Conversation

    opening = [] if system is None else [{"role": "system", "content": system}]
    settings = steer.request(
        opening, selection.open_blend(style), sampling, keep_out=keep_out or (), brief=brief
    )
    writer = model.open()
    conversation = Conversation(writer, settings, style_names=style or [])
    if hasattr(sys.stdin, "reconfigure"):
        sys.stdin.reconfigure(errors="replace")
    if sys.stdin.isatty():
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401  # gives input() line editing and recall
        notice(f"Talking to {writer.model}. /help lists the commands.")
    while (line := _read_line()) not in ("/quit", "/exit"):
        try:
            conversation.take(line)
        except PennameError as error:
            notice(f"Error: {error}")
        except KeyboardInterrupt:
            notice("Stopped.")


def _read_line() -> str:
    try:
        return input("> " if sys.stdin.isatty() and sys.stdout.isatty() else "").strip()
    except EOFError:
        return "/quit"
