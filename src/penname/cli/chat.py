"""`penname chat`."""

import contextlib
import secrets
import sys
from typing import Annotated

import typer

from penname.cli import options
from penname.errors import PennameError
from penname.terminal import notice


def chat(
    style: options.Styles = None,
    strength: options.Strength = None,
    method: options.MethodName = "contrast",
    spelling: options.Spelling = True,
    priming: options.Priming = None,
    system: Annotated[str | None, typer.Option(help="A system message.")] = None,
    seed: options.Seed = None,
    max_tokens: options.MaxTokens = 300,
    temperature: options.Temperature = 0.8,
    top_p: options.TopP = 0.95,
    field: options.Field = None,
    where: options.Where = None,
    sender: options.Sender = None,
    model: options.Model = None,
    engine: options.EngineName = None,
    device: options.Device = None,
    remote_model: options.RemoteModel = None,
    tokenizer: options.Tokenizer = None,
) -> None:
    """Talk in a style. /help lists the commands, such as /style and /strength.

    \b
    penname chat --style examples/seafarer.txt
    """
    from penname.cli.conversation import Conversation
    from penname.engines.base import Sampling
    from penname.steering import check_strength
    from penname.writing import Request

    seed = secrets.randbits(31) if seed is None else seed
    settings = Request(
        prompt=[] if system is None else [{"role": "system", "content": system}],
        strength=None if strength is None else check_strength(strength),
        method=options.choose_method(method, spelling=spelling, priming=priming),
        sampling=Sampling(max_tokens=max_tokens, temperature=temperature, top_p=top_p, seed=seed),
        style=options.open_blend(style, field=field, where=where, sender=sender),
    )
    writer = options.open_writer(model, engine, device, remote_model, tokenizer)
    conversation = Conversation(writer._engine, settings, style_names=style or [])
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
