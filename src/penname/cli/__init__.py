"""The command line. Each command parses, calls the library and prints; it imports the library only when run."""

import logging
import os
import sys
from typing import Annotated

import typer

from penname import __version__
from penname.cli import calibrate, learn, styles, write
from penname.errors import PennameError
from penname.terminal import notice, say

app = typer.Typer(
    name="penname",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # plain help: rich takes longer to import than all the rest
)
app.command()(learn.learn)
app.command()(write.write)
app.command()(styles.styles)
app.command()(calibrate.calibrate)


def _version(wanted: bool) -> None:
    if wanted:
        say(f"penname {__version__}")
        raise typer.Exit


@app.callback()
def _penname(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Make any open language model write in the style of a text sample, with no training."""


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notice(record.getMessage())


def main() -> None:
    """Run a command. What a user can cause ends in one line and a non-zero exit, never a traceback."""
    logging.getLogger("penname").handlers = [_Notices(logging.WARNING)]
    logging.getLogger("penname").propagate = False
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")
    try:
        app(prog_name="penname")
    except PennameError as error:
        notice("Error: " + " ".join(str(error).splitlines()))
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
