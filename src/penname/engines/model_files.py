"""A model's files: the parts of a split one, and getting them from the Hub or its cache."""

import hashlib
import re
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from penname.engines.pretrained import loading
from penname.errors import ModelError
from penname.support.terminal import progress

Pick = Callable[[Collection[str]], list[str]]  # the files needed, out of those there; else a ModelError

_PART = re.compile(r"(.*)-\d{5}-of-(\d{5})(\.\w+)")
_TIMEOUT = 15  # seconds for the Hub to list a repository


def parts_of(path: Path) -> list[Path]:
    """All the parts of a split file, in order, or else the file alone."""
    if not (split := _PART.fullmatch(path.name)) or not int(split[2]):
        return [path]
    stem, count, suffix = split.groups()
    return [path.with_name(f"{stem}-{at:05}-of-{count}{suffix}") for at in range(1, int(count) + 1)]


def whole(file: str, files: Collection[str]) -> list[str]:
    """The parts of `file`, or none unless all are among `files`."""
    parts = [part.as_posix() for part in parts_of(Path(file))]
    return parts if all(part in files for part in parts) else []


def stamp(files: Iterable[Path]) -> str:
    """A string that changes when any of the files does."""
    listed = [(path.resolve(), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return hashlib.sha256(repr(listed).encode()).hexdigest()


def safetensors_model(files: Collection[str]) -> list[str]:
    """A `Pick` for transformers and MLX. The weights come last, so that having them means having the rest."""
    own = sorted(file for file in files if "/" not in file)
    weights = [file for file in own if file.endswith(".safetensors")]
    if not (weights and whole(weights[0], own) and {"config.json", "tokenizer.json"} <= {*own}):
        raise ModelError("The repository lacks its safetensors, config or tokenizer. Choose another model.")
    return [file for file in own if file.endswith((".json", ".jinja"))] + weights


class HubFiles:
    """Some files of a repository. They are kept in the Hub's usual cache, which other programs share."""

    def __init__(self, repo: str, pick: Pick) -> None:
        self._repo, self._pick = repo, pick

    def downloaded(self) -> list[Path]:
        """The newest whole copy on this machine, if any. The network is not asked."""
        from huggingface_hub import constants

        snapshots = Path(constants.HF_HUB_CACHE, f"models--{self._repo.replace('/', '--')}", "snapshots")
        for snapshot in sorted(snapshots.glob("*"), key=lambda folder: -folder.stat().st_mtime):
            files = {path.relative_to(snapshot).as_posix() for path in snapshot.rglob("*") if path.is_file()}
            with suppress(ModelError):
                return [snapshot / file for file in self._pick(files)]
        return []

    def offered(self) -> bool:
        """Whether the Hub can be reached, and will give the files."""
        try:
            return bool(self._plans)
        except ModelError:
            return False

    def download(self, announce: Callable[[str], None]) -> list[Path]:
        """`announce` is told the size first, such as "1.9 GB"."""
        from huggingface_hub import hf_hub_download

        size = sum(plan.file_size for plan in self._plans.values() if plan.will_download)
        announce(f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB")
        with loading(self._repo), progress("Downloading", size) as advance:
            return [Path(hf_hub_download(self._repo, file, tqdm_class=_bar(advance))) for file in self._plans]

    @cached_property
    def _plans(self) -> dict[str, Any]:
        from huggingface_hub import hf_hub_download, model_info

        with loading(self._repo):
            listed = {each.rfilename for each in model_info(self._repo, timeout=_TIMEOUT).siblings or ()}
            return {file: hf_hub_download(self._repo, file, dry_run=True) for file in self._pick(listed)}


def _bar(advance: Callable[[float], None]) -> Any:
    """The Hub's own bars are off in a log, so its counts go to ours."""
    from tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, *, initial: int = 0, **_: Any) -> None:
            super().__init__(disable=True)
            advance(initial)

        def update(self, n: float | None = 1) -> None:
            advance(n or 0)

        def update_transfer(self, *_: Any, **__: Any) -> None:
            """With these two methods, a Xet download makes no second bar, whose bytes would count twice."""

        set_transfer_postfix_str = update_transfer

    return Bar
