"""Check the paths and texts that callers pass."""

import os
from collections.abc import Iterable, Mapping, Sequence

from penname.errors import SampleError, SettingError

Source = str | os.PathLike[str]


def name_sources(sources: Sequence[Source]) -> str:
    more = f" and {len(sources) - 3} more" if len(sources) > 3 else ""
    return ", ".join(os.fspath(source) for source in sources[:3]) + more


def as_path(value: Source, what: str) -> str:
    """With `~` expanded, as it is for samples."""
    if not isinstance(value, str | os.PathLike):
        raise SettingError(f"Cannot use {value!r:.80} as {what}. Pass a string or a path.")
    return os.path.expanduser(value)


def as_list(value: Source | Iterable[Source]) -> list:
    if isinstance(value, str | os.PathLike):
        return [value]
    if isinstance(value, Iterable) and not isinstance(value, bytes | Mapping):
        listed = list(value)
        if all(isinstance(each, str | os.PathLike) for each in listed):
            return listed
    raise SampleError(f"Cannot learn from {value!r:.80}. Pass a string or a path, or a list of them.")
