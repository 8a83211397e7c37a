"""The command line. Each command parses, calls the library and prints; it imports only when it is run."""

import contextlib
import errno
import importlib
import logging
import os
import sys
from typing import Annotated

import typer

from penname import __version__
from penname.cli import study
from penname.errors import PennameError
from penname.support.terminal import notice, say

# Each is a function in the module of its name. `study` is a group of commands.
_COMMANDS = "learn write chat rewrite show styles evaluate tune calibrate rehearse serve mcp"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

app = typer.Typer(
    name="penname",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # plain help: rich takes longer to import than all the rest
)
for _name in _COMMANDS.split():
    app.command({"evaluate": "eval"}.get(_name))(
        getattr(importlib.import_module(f"{__name__}.{_name}"), _name)
    )
app.add_typer(study.app, name="study")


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
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")  # it would log each retry before our one line
    if not sys.stderr.isatty():  # in a log, the libraries' bars bury the message that matters
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")
    try:
        code = app(sys.argv[1:] or ["--help"], prog_name="penname", standalone_mode=False)
        print(end="", flush=True)  # at exit, a failure to write could no longer be explained
        sys.exit(code or 0)
    except (KeyboardInterrupt, typer.Abort):
        sys.exit(130)
    except PennameError as error:
        _fail(str(error), 1)
    except OSError as error:
        if error.errno not in (*_NO_ROOM, errno.EPIPE):
            raise
        with contextlib.suppress(OSError):  # or Python would try again at exit, and print its own error
            sys.stdout.close()
        if error.errno == errno.EPIPE:  # the reader has all that it wants, as `head` does
            sys.exit(1)
        _fail(f"Cannot write {error.filename or 'the output'}: {error.strerror}. Free some space.", 1)
    except Exception as error:
        # A usage error. Its class is click's or typer's own, depending on typer's version.
        if not hasattr(error, "format_message"):
            raise
        command = getattr(getattr(error, "ctx", None), "command_path", "penname")
        _fail(f"{error.format_message()} See `{command} --help`.", 2)


def _fail(message: str, code: int) -> None:
    notice("Error: " + " ".join(message.splitlines()))
    sys.exit(code)
