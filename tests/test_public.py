"""The public surface, pinned. A release may add lines to public.txt, and may never change or remove one."""

import dataclasses
import importlib
import inspect
from pathlib import Path

from typer.main import get_command

import penname
from penname.cli import app
from penname.evaluation import Evaluation, Tuning
from penname.rewriting import Rewrite
from penname.server.running import make_server
from penname.server.settings import Settings

PINNED = Path(__file__).with_name("public.txt")
# These are returned to users, and never built by them.
RESULTS = (penname.Output, penname.Span, Evaluation, Tuning, Rewrite)
METHODS = (penname.Contrast, penname.Injection, penname.Scaling)


def signature(name, function):
    """A line for each parameter, so that a new one with a default only adds a line."""
    yield name
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        kind = "keyword" if each.kind is each.KEYWORD_ONLY else f"{each.kind.description} {place}"
        default = "required" if each.default is each.empty else f"= {each.default!r}"
        yield f"{name}({each.name}) {kind} {default}"


def members(kind):
    fields = [each.name for each in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    for name in sorted({*dir(kind), *fields}):
        member = getattr(kind, name, None)
        if not name.startswith("_"):
            label = f"{kind.__name__}.{name}"
            yield from signature(label, member) if inspect.isroutine(member) and callable(member) else [label]


def commands(command, name):
    yield name
    for each in command.params:
        flags = [*each.opts, *each.secondary_opts] if each.param_type_name == "option" else ["ARGUMENT"]
        yield from (f"{name} {flag}" for flag in flags)
    for child, each in getattr(command, "commands", {}).items():
        yield from commands(each, f"{name} {child}")


def surface(writer):
    yield from (f"penname.{name}" for name in penname.__all__ if getattr(penname, name))
    for each in (penname.load, penname.evaluate, penname.tune, *METHODS):
        yield from signature(f"penname.{each.__name__}", each)
    for kind in (penname.Style, penname.Blend, penname.Writer, *RESULTS):
        yield from members(kind)
    for engine in ("transformers", "llamacpp", "mlx"):
        module = importlib.import_module(f"penname.engines.{engine}")
        yield from signature(f"{module.__name__}.logits_processor", module.logits_processor)
    yield from commands(get_command(app), "$ penname")
    for path, verbs in make_server(writer, Settings()).config.app.openapi()["paths"].items():
        yield from (f"{verb.upper()} {path}" for verb in verbs)


def test_the_public_surface_is_the_pinned_one(writer):
    found, pinned = set(surface(writer)), set(PINNED.read_text(encoding="utf-8").splitlines())
    assert not pinned - found, "released, so it must keep working"
    assert not found - pinned, "new: add it to public.txt if it is meant to be public for good"
