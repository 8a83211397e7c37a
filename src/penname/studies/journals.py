"""A study's folder: its settings, and journals of finished work that survive a kill."""

import json
import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import filelock

from penname.errors import PennameError, SettingError
from penname.support.files import write_atomic

FORMAT = 1
SETTINGS, TEXTS, SCORES, REPORT = "study.json", "texts.jsonl", "scores.jsonl", "report.html"
_TABLES = ("summary.csv", "texts.csv", "baselines.csv", "samples.csv", "controls.csv", "targets.csv")
_FIGURES = ("[1-7]-*.png", "gppl.png", "selection-*.png")
_RESULTS = (TEXTS, SCORES, REPORT, *_TABLES, *_FIGURES, "lora-*.safetensors")

Record = dict[str, Any]

log = logging.getLogger("penname")


class Journal(dict[str, Record]):
    """Records by their "id". Each is on disk, as one line, once `add` returns."""

    def __init__(self, path: Path) -> None:
        self._path = path
        lines = path.read_bytes().splitlines(keepends=True) if path.exists() else []
        sound = [(line, record) for line in lines if (record := _parse(line))]
        self.update((record["id"], record) for _, record in sound)
        if len(sound) < len(lines):
            log.warning(f"{path} has {len(lines) - len(sound)} broken line(s), whose work is done again.")
            write_atomic(path, b"".join(line for line, _ in sound))

    def add(self, key: str, record: Record) -> None:
        line = json.dumps({"id": key, **record}) + "\n"
        with _writing(self._path), self._path.open("ab") as file:
            file.write(line.encode())
            file.flush()
            os.fsync(file.fileno())
        self[key] = json.loads(line)


class Folder:
    """What a study has stored. Its tables, figures and report are made from this alone."""

    def __init__(self, path: Path) -> None:
        self.path = path
        _, self.settings = read_settings(path)
        self.texts, self.scores = Journal(path / TEXTS), Journal(path / SCORES)


@contextmanager
def claim(path: Path, study: str, settings: Mapping[str, Any]) -> Iterator[Folder]:
    """Start a study in `path`, or resume the same one. Any other is refused, and so is a second process."""
    lock = filelock.FileLock(path / ".lock", timeout=0)
    with _writing(path):
        path.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise SettingError(f"A study is running in {path}. Wait for it, or pass another --out.") from None
    try:
        with _writing(path):
            _settle(path, study, json.loads(json.dumps(settings)))
            folder = Folder(path)
        yield folder
    finally:
        lock.release()


def is_finished(path: Path) -> bool:
    """The tables are written only when all the work is done."""
    return all((path / name).exists() for name in (SETTINGS, TEXTS, SCORES, _TABLES[0]))


def results_in(path: Path) -> list[Path]:
    """The files in a folder that a study would write over."""
    return [each for pattern in _RESULTS for each in path.glob(pattern)]


def _settle(path: Path, study: str, settings: Record) -> None:
    used = [each.name for each in results_in(path)]
    if not (path / SETTINGS).exists():
        if used:
            raise SettingError(f"{path} holds a {used[0]} that is no study's. Pass another --out.")
    else:
        old_study, old = read_settings(path)
        changed = [key.replace("_", " ") for key in settings if settings[key] != old.get(key)]
        if used and old_study != study:
            raise SettingError(f"{path} holds the {old_study} study. Pass another --out.")
        if used and changed:
            raise SettingError(
                f"{path} holds a study with other settings ({', '.join(changed)}). "
                f"To resume it, repeat those in its {SETTINGS}; for a new one, pass another --out. "
                f"To see a finished one's results, run `penname study report {path}`."
            )
    about = {"format": FORMAT, "study": study, "settings": settings}
    write_atomic(path / SETTINGS, json.dumps(about, indent=1) + "\n")


def read_settings(folder: Path) -> tuple[str, Record]:
    """The study's name and its settings."""
    path = folder / SETTINGS
    try:
        about = json.loads(path.read_bytes())
        if about["format"] > FORMAT:
            raise PennameError(f"Cannot open {path}: its format is newer. Upgrade penname.")
        return about["study"], dict(about["settings"])
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise PennameError(f"Cannot open {path}: it is damaged or no study's. Pass another --out.") from error


def _parse(line: bytes) -> Record | None:
    try:
        record = json.loads(line)
    except ValueError:
        return None
    whole = line.endswith(b"\n") and isinstance(record, dict) and isinstance(record.get("id"), str)
    return record if whole else None


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PennameError(
            f"Cannot write {path}: {error.strerror or error}. Pass another --out, or free space there."
        ) from error
