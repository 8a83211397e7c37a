"""Write docs/commands.md from the command line's own help."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

from penname.cli import app

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"


def reference() -> str:
    heading = "# Commands\n\nThis is each command's `--help`. `scripts/commands.py` writes this page.\n"
    return "\n".join([heading, *_sections(get_command(app), "penname", None)])


def _sections(command: Any, name: str, parent: Any) -> Iterator[str]:
    context = command.context_class(command, info_name=name, parent=parent, terminal_width=100)
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    for child, each in getattr(command, "commands", {}).items():
        yield from _sections(each, child, context)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
