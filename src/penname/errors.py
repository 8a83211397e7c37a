"""The errors that a user can cause. Each message is one line: the input, the cause and the remedy."""

import importlib
from types import ModuleType


class PennameError(Exception):
    """Something the caller gave us cannot be used; the message says what to do about it."""


class SampleError(PennameError):
    """A text sample cannot be read, or is too small or too large."""


class SeveralAuthors(SampleError):
    """A sample holds the words of several people, and none was chosen.

    `authors` gives each one's number of words, most first. Any of its keys can be passed as `sender`.
    """

    def __init__(self, message: str, authors: dict[str, int] | None = None) -> None:
        super().__init__(message)
        self.authors = dict(sorted((authors or {}).items(), key=lambda author: -author[1]))


class StyleError(PennameError):
    """A style cannot be found, opened or saved."""


class UnknownStyleError(StyleError):
    """A client named a style that the library does not have."""


class ModelError(PennameError):
    """A model cannot be loaded or reached."""


class KeepOutError(PennameError):
    """Every try at a text let out something that was to stay out, so none is given."""


class SettingError(PennameError, ValueError):
    """An option or a prompt is out of range."""


def require(module: str, *, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra installs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise PennameError(
            f"This needs {module.split('.')[0]}, which cannot be imported ({first_line(error)}). "
            f'Run `pip install ".[{extra}]"` in the penname folder.'
        ) from error


def first_line(error: BaseException) -> str:
    """Another library's message, cut to fit inside one of ours."""
    lines = str(error).strip().splitlines()
    return lines[0][:200].rstrip(".") if lines else type(error).__name__
