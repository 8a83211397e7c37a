"""A style is a cleaned sample and its settings; a blend is a weighted sum of styles. They know no model."""

import hashlib
import json
import math
import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from penname.corpus import EVERYONE, Where, read_sources, read_text_file, read_texts
from penname.errors import SampleError, SettingError, StyleError
from penname.spelling import Spelling
from penname.spelling.corrections import merge_corrections
from penname.style import file, saved, store
from penname.style.arguments import Source, as_list, as_path, name_sources
from penname.style.excerpts import choose_excerpts
from penname.style.learning import MIN_WORDS, learn_fields, studied_part
from penname.text.copying import Copies
from penname.text.plain_voice import shipped_voice
from penname.text.words import count_words

MAX_WEIGHT = 10
_CORRECTIONS = "a file of corrections"


class _Mixable:
    """`0.7 * a + 0.3 * b`, `a - b` and `sum(styles)` make a Blend."""

    def __mul__(self, weight: float) -> "Blend":
        if not isinstance(weight, numbers.Real):
            return NotImplemented
        return Blend(tuple((style, old * float(weight)) for style, old in parts_of(self)))

    def __add__(self, other: "Style | Blend | int") -> "Blend":
        if other == 0:
            return self * 1
        return Blend(parts_of(self) + parts_of(other)) if isinstance(other, _Mixable) else NotImplemented

    def __neg__(self) -> "Blend":
        return self * -1

    def __sub__(self, other: "Style | Blend") -> "Blend":
        return self + -other if isinstance(other, _Mixable) else NotImplemented

    __rmul__ = __mul__
    __radd__ = __add__


@dataclass(frozen=True, eq=False, repr=False)
class Style(_Mixable):
    """How an author writes. Make one with `from_files`, `from_texts` or `load`."""

    passages: tuple[str, ...]
    spelling: Spelling = field(default_factory=Spelling)
    language: str = "en"
    # What `Contrast` compares the sample with: these passages; if None, the plain voice;
    # if empty, the language's general word frequencies.
    against: tuple[str, ...] | None = None
    tuned: dict[str, float] = field(default_factory=dict)  # strength by model name
    corrections: str = ""  # the user's, which `spelling` includes
    name: str | None = None  # the saved name that it was loaded by
    stand_ins: tuple[str, ...] = ()  # model-written passages in this voice, which hold nothing of the sample
    learns_spelling: bool = True  # False if the user turned that off
    path: Path | None = None  # the file that it was loaded from, if that is the user's to change

    @classmethod
    def from_files(
        cls,
        *sources: Source | Iterable[Source],
        field: str | int | None = None,
        where: Where = None,
        sender: str | None = None,
        dialogue: bool = False,
        against: Source | Iterable[Source] | None = None,
        spelling: bool | Source = True,
    ) -> "Style":
        """Learn from any number of files, folders or http(s) URLs.

        field, where: in records, which field holds the text, and which rows to take.
        sender: whose words to take, where the sources have several authors.
        dialogue: take only quoted speech; `sender` then names its speaker.
        against: text to compare the sample with, in place of a model's plain voice.
        spelling: False learns no spellings; a path names a file of corrections to the learned ones.
        """
        paths = [path for source in sources for path in as_list(source)]
        corpus = read_sources(paths, field=field, where=where, sender=sender, dialogue=dialogue)
        others = None if against is None else read_sources(as_list(against), sender=EVERYONE).passages
        return learn(corpus.passages, name_sources(paths), others, spelling)

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str] | str,
        *,
        against: Iterable[str] | str | None = None,
        spelling: bool | Source = True,
    ) -> "Style":
        """Learn from strings, each a document or a passage. The options are those of `from_files`."""
        others = None if against is None else read_texts(as_list(against)).passages
        return learn(read_texts(as_list(texts)).passages, "the texts", others, spelling)

    @classmethod
    def load(cls, source: Source) -> "Style":
        """Open a style file, a saved name, `hf://user/repo/file`, or a built-in style such as "narrator"."""
        name = as_path(source, "a style")
        if name.startswith("hf://"):
            from penname.style.hub import download

            return cls(**file.load(download(name), name))
        if os.path.isfile(name) and (file.is_style_file(name) or not saved.is_saved(name)):
            return cls(**file.load(Path(name), name), path=Path(name).absolute())
        return named_style(name)

    def save(self, path: Source | None = None, *, name: str | None = None) -> Path:
        """Write the style, sample included, to `path` or under a saved `name`, and return where."""
        if (path is None) == (name is None):
            raise SettingError("Cannot tell where to save the style. Pass either a path or name=, not both.")
        target = saved.saved_path(name or "") if path is None else Path(as_path(path, "a place to save"))
        store.write(target, vars(self))
        return target

    def amend(self, *, tuned: Mapping[str, float] | None = None, stand_ins: Sequence[str] = ()) -> bool:
        """Store strengths or stand-ins in the file that the style was loaded from. This object is unchanged.

        Returns False, and stores nothing, if it has no such file or the file now holds another sample.
        """
        return self.path is not None and store.amend(self.path, self.passages, tuned or {}, stand_ins)

    def push_to_hub(
        self, repo_id: str, *, filename: str = "style.penname", private: bool = True, token: str | None = None
    ) -> str:
        """Upload the style, and with it the whole sample. Returns the `hf://` address that `load` takes."""
        from penname.style.hub import upload

        return upload(to_bytes(self), repo_id, filename=filename, private=private, token=token)

    @property
    def spellings(self) -> dict[str, list[str]]:
        """The author's spellings of each plain word, commonest first; empty for a plain speller."""
        return self.spelling.words

    def respell(self, text: str, *, seed: int = 0) -> str:
        """Put plainly spelled text into the author's spellings and typography."""
        if not isinstance(text, str):
            raise SettingError(f"Cannot respell {text!r:.80}. Pass a string.")
        if not isinstance(seed, numbers.Integral):
            raise SettingError(f"Cannot use {seed!r:.80} as a seed. Pass a whole number.")
        return self.spelling.respell(text, seed=seed)

    @cached_property
    def studied(self) -> tuple[str, ...]:
        """The passages that steering draws on: all of them, unless the sample is very large."""
        return studied_part(self.passages)

    @cached_property
    def plain_passages(self) -> tuple[str, ...]:
        """The studied passages in plain spelling."""
        return tuple(map(self.spelling.to_plain, self.studied))

    @cached_property
    def digest(self) -> str:
        """Names everything that tables depend on."""
        against = self.against and studied_part(self.against)
        settings = json.dumps([self.spelling.to_dict(), self.language, against], sort_keys=True)
        return hashlib.sha256("\0".join([settings, *self.studied]).encode()).hexdigest()

    @cached_property
    def excerpts(self) -> list[str]:
        """The short passages, in plain spelling, that show the style best and give away the least."""
        return choose_excerpts(self.studied, self.spelling)

    @cached_property
    def copies(self) -> Copies:
        """Finds what a text copies from the sample, in its own spelling or in plain."""
        respelled = self.plain_passages if self.spellings else ()
        return Copies([*self.studied, *respelled])

    def __repr__(self) -> str:
        return f"<Style of {count_words(*self.passages):,} words in {len(self.passages):,} passages>"


@dataclass(frozen=True, eq=False)
class Blend(_Mixable):
    """Styles with weights. A negative weight steers away."""

    parts: tuple[tuple[Style, float], ...]

    def __post_init__(self) -> None:
        for _, weight in (*self.parts, *parts_of(self)):
            if not math.isfinite(weight) or abs(weight) > MAX_WEIGHT:
                raise SettingError(
                    f"Cannot use {weight} as a style's weight: the limit is -{MAX_WEIGHT} to {MAX_WEIGHT}. "
                    "Weights that add up to about 1 work best."
                )

    def respell(self, text: str, *, seed: int = 0) -> str:
        """Respell as the heaviest positive style does."""
        lead = leading(self)
        return lead.respell(text, seed=seed) if lead else text


def parts_of(style: object) -> tuple[tuple[Style, float], ...]:
    """Each distinct style in a style, a blend or None, with its total weight unless that is 0."""
    if style is None:
        return ()
    if isinstance(style, Style):
        return ((style, 1.0),)
    if not isinstance(style, Blend):
        raise SettingError(
            f"Cannot use {style!r:.80} as a style. Pass the result of Style.load() or Style.from_files()."
        )
    totals: dict[Style, float] = {}
    for each, weight in style.parts:
        totals[each] = totals.get(each, 0.0) + weight
    return tuple((each, weight) for each, weight in totals.items() if weight)


def leading(style: Style | Blend | None, strength: float = 1.0) -> Style | None:
    """The style that is pushed toward hardest, if any is. Spelling and priming come from it."""
    lead, weight = max(parts_of(style), key=lambda part: part[1] * strength, default=(None, 0.0))
    return lead if weight * strength > 0 else None


def learn(
    passages: Sequence[str], source: str, against: Sequence[str] | None, spelling: bool | Source
) -> Style:
    """Make a style of clean passages. `source` names them in errors."""
    style = Style(**learn_fields(passages, source, spelling is not False))
    return adjusted(style, against, None if isinstance(spelling, bool) else as_path(spelling, _CORRECTIONS))


def adjusted(style: Style, against: Sequence[str] | None, corrections: Source | None) -> Style:
    """`style` with another comparison text, or a file of further corrections."""
    if against is not None:
        if count_words(*studied_part(against)) < MIN_WORDS:
            raise SampleError(
                f"Cannot compare a sample with under {MIN_WORDS} words. Add more to compare with."
            )
        style = replace(style, against=tuple(against))
    if corrections is not None:
        text = read_text_file(path := as_path(corrections, _CORRECTIONS))
        corrected = style.spelling.corrected(text, source=path)
        style = replace(style, spelling=corrected, corrections=merge_corrections(style.corrections, text))
    return style


def to_bytes(style: Style) -> bytes:
    return file.pack(vars(style))


def from_bytes(data: bytes, source: str) -> Style:
    return Style(**file.unpack(data, source))


def named_style(name: str, folder: Path | None = None) -> Style:
    """The style saved under `name`, or else the built-in one. Errors name no path, for a client's sake."""
    if saved.is_saved(name, folder):
        path = saved.saved_path(name, folder).absolute()
        return Style(**file.load(path, f"the style {name}"), name=name, path=path)
    if name == saved.ASSISTANT:
        return Style(shipped_voice().passages, against=(), name=name)
    if name in saved.BUILT_IN:
        return replace(Style.from_files(saved.example_path(name)), name=name)
    raise StyleError(
        f"Cannot find the style {name}: it is neither a file nor a saved name. "
        "`penname styles` lists the names, and `penname learn` makes one."
    )


def saved_style(name: str) -> Style | None:
    """The style that saving under `name` would replace, if there is one and it can be opened."""
    try:
        return named_style(name) if saved.is_saved(name) else None
    except StyleError:
        return None
