"""The named texts that a study steers toward, and what its prompts may say about each."""

import hashlib
import logging
import os
import random
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from penname.corpus import EVERYONE, read_sources, read_text_file
from penname.errors import SettingError, first_line
from penname.style import Style, relearn, saved
from penname.text.words import count_words

log = logging.getLogger("penname")


class WholeStyle(Style):
    """Both papers count all of a corpus, where a style studies only part of a very large one."""

    @cached_property
    def studied(self) -> tuple[str, ...]:
        return self.passages


@dataclass(frozen=True)
class Corpus:
    name: str
    style: Style  # without spellings: both papers work on the logits alone
    about: Mapping[str, str]  # values for the placeholders in prompts

    def identity(self) -> dict[str, Any]:
        passages = self.style.passages
        digest = hashlib.sha256("\0".join(passages).encode()).hexdigest()[:16]
        return {"words": count_words(*passages), "passages": len(passages), "sha256": digest, **self.about}

    def fill(self, template: str) -> str:
        """Replace each {placeholder} that `about` has. {name} is the corpus's name."""
        for key, value in {"name": self.name, **self.about}.items():
            template = template.replace(f"{{{key}}}", value)
        return template


def read_corpora(
    sources: Sequence[str],
    *,
    fields: Sequence[str] = (),
    wheres: Sequence[str] = (),
    about: Mapping[str, Mapping[str, str]] | None = None,
    max_passages: int | None = None,
    seed: int = 0,
) -> list[Corpus]:
    """Read `[NAME=]SOURCE`s; those with one name are one corpus. `NAME:` limits a field or a filter to it."""
    named = _by_name(sources)
    corpora = []
    for name, paths in named.items():
        if about is not None and name not in about:
            log.warning(f"The --about file has no table [{name}], so prompts call that corpus by its name.")
        field = _meant_for(name, fields, named)
        passages = _passages(paths, field[-1] if field else None, _meant_for(name, wheres, named))
        style = relearn(None, subsample(passages, max_passages, seed), source=name, spelling=False)
        whole = WholeStyle(style.passages, language=style.language, against=style.against)
        corpora.append(Corpus(name, whole, (about or {}).get(name, {})))
    return corpora


def subsample(passages: Sequence[str], limit: int | None, seed: int) -> Sequence[str]:
    """At most `limit` passages, drawn at random and left in their order."""
    if limit is None or len(passages) <= limit:
        return passages
    return [passages[index] for index in sorted(random.Random(seed).sample(range(len(passages)), limit))]


def read_about(path: Path) -> dict[str, dict[str, str]]:
    """A TOML file with a table of strings for each corpus."""
    remedy = 'Write a table for each corpus, like [Todd] and then author = "Sarah Orne Jewett".'
    try:
        about = tomllib.loads(read_text_file(path))
    except tomllib.TOMLDecodeError as error:
        raise SettingError(f"Cannot read {path}: {first_line(error)}. {remedy}") from error
    for name, table in about.items():
        if not isinstance(table, dict) or not all(isinstance(value, str) for value in table.values()):
            raise SettingError(f"Cannot read {path}: {name} is not a table of strings. {remedy}")
    return about


def chosen(option: str, names: Sequence[str], corpora: Sequence[Corpus]) -> list[Corpus]:
    """The corpora that an option names; all of them if it names none."""
    known = [corpus.name for corpus in corpora]
    for name in names:
        if name not in known:
            raise SettingError(f"There is no corpus {name!r}. Pass {option} with one of: {', '.join(known)}.")
    return [corpus for corpus in corpora if not names or corpus.name in names]


def _by_name(sources: Sequence[str]) -> dict[str, list[str]]:
    named: dict[str, list[str]] = {}
    for given in sources:
        name, _, source = given.partition("=")
        if not name or not source or "/" in name or os.path.exists(given):
            name, source = Path(os.path.abspath(given)).stem or "corpus", given
            if name in named:
                raise SettingError(f"Two corpora would be called {name}. Name each, as in NAME={given}.")
        named.setdefault(name, []).append(source)
    return named


def _meant_for(name: str, values: Sequence[str], names: Mapping[str, object]) -> list[str]:
    """The values that name no corpus, and then those that name this one."""
    general = [value for value in values if not any(value.startswith(f"{each}:") for each in names)]
    return general + [value.removeprefix(f"{name}:") for value in values if value.startswith(f"{name}:")]


def _passages(sources: list[str], field: str | None, where: list[str]) -> Sequence[str]:
    if len(sources) == 1 and saved.is_style(sources[0]):
        return Style.load(sources[0]).passages
    return read_sources(sources, field=field, where=where, sender=EVERYONE).passages
