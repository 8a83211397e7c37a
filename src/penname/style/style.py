"""A style is a cleaned sample and its settings; a blend is a weighted sum of styles. They know no model."""

import hashlib
import json
import logging
import math
import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from penname.corpus import Where, read_sources, read_text_file, read_texts
from penname.errors import SampleError, SettingError, StyleError
from penname.spelling import Spelling, learn_spelling
from penname.style import file, saved
from penname.style.excerpts import choose_excerpts
from penname.support.files import write_atomic
from penname.text.language import detect_language
from penname.text.plain_voice import shipped_voice
from penname.text.words import count_words, word_line

Source = str | os.PathLike[str]

MIN_WORDS = 50
ENOUGH_WORDS = 2000
MAX_WEIGHT = 10

log = logging.getLogger("penname")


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

    @classmethod
    def from_files(
        cls,
        *sources: Source | Iterable[Source],
        field: str | int | None = None,
        where: Where = None,
        sender: str | None = None,
        against: Source | Iterable[Source] | None = None,
        spelling: bool | Source = True,
    ) -> "Style":
        """Learn from any number of files, folders or http(s) URLs.

        field, where: in records, which field holds the text, and which rows to take.
        sender: in mail, whose words to take.
        against: text to compare the sample with, in place of a model's plain voice.
        spelling: False learns no spellings; a path names a file of corrections to the learned ones.
        """
        paths = [path for source in sources for path in _listed(source)]
        corpus = read_sources(paths, field=field, where=where, sender=sender)
        others = None if against is None else read_sources(_listed(against)).passages
        return learn(corpus.passages, source=name_sources(paths), against=others, spelling=spelling)

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str] | str,
        *,
        against: Iterable[str] | str | None = None,
        spelling: bool | Source = True,
    ) -> "Style":
        """Learn from strings, each a document or a passage. The options are those of `from_files`."""
        others = None if against is None else read_texts(_listed(against)).passages
        return learn(
            read_texts(_listed(texts)).passages, source="the texts", against=others, spelling=spelling
        )

    @classmethod
    def load(cls, source: Source) -> "Style":
        """Open a style file, a saved name, `hf://user/repo/file`, or the built-in "assistant"."""
        name = _path(source, "a style")
        if name.startswith("hf://"):
            from penname.style.hub import download

            return from_bytes(file.read(download(name)), name)
        is_saved = saved.is_saved(name)
        if os.path.isfile(name) and (not is_saved or file.is_style_file(name)):
            return from_bytes(file.read(Path(name)), name)
        if is_saved:
            path = saved.saved_path(name)
            return replace(from_bytes(file.read(path), str(path)), name=name)
        if name == saved.ASSISTANT:
            return assistant_style()
        raise StyleError(
            f"Cannot find the style {name}: it is neither a file nor a saved name. "
            "`penname styles` lists the names, and `penname learn` makes one."
        )

    def save(self, path: Source | None = None, *, name: str | None = None) -> Path:
        """Write the style, sample included, to `path` or under a saved `name`, and return where."""
        if (path is None) == (name is None):
            raise SettingError("Cannot tell where to save the style. Pass either a path or name=, not both.")
        target = saved.saved_path(name or "") if path is None else Path(_path(path, "a place to save"))
        write_atomic(target, to_bytes(self))
        return target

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
    def plain_passages(self) -> tuple[str, ...]:
        """The passages in plain spelling."""
        return tuple(map(self.spelling.to_plain, self.passages))

    @cached_property
    def digest(self) -> str:
        """Names everything that tables depend on."""
        settings = json.dumps([self.spelling.to_dict(), self.language, self.against], sort_keys=True)
        return hashlib.sha256("\0".join([settings, *self.passages]).encode()).hexdigest()

    @cached_property
    def excerpts(self) -> list[str]:
        """The short passages, in plain spelling, that show the style best and give away the least."""
        return choose_excerpts(self.passages, self.spelling)

    @cached_property
    def written_words(self) -> str:
        """The sample as a `word_line`, to find what a text copies from it."""
        return word_line(" ".join(self.passages))

    @cached_property
    def plain_words(self) -> str:
        """The same in plain spelling."""
        return word_line(" ".join(self.plain_passages))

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
    passages: Sequence[str],
    *,
    source: str,
    against: Sequence[str] | None = None,
    spelling: bool | Source = True,
) -> Style:
    """Make a style of clean passages. `source` names them in errors."""
    words = count_words(*passages)
    if words < MIN_WORDS:
        raise SampleError(
            f"Cannot learn from {source}: it has {words} word{'s' * (words != 1)}, "
            f"and the least is {MIN_WORDS}. Add more text; {ENOUGH_WORDS:,} words or more work well."
        )
    if against is not None and count_words(*against) < MIN_WORDS:
        raise SampleError(
            f"Cannot compare {source} with under {MIN_WORDS} words. Add more text to compare with."
        )
    if words < ENOUGH_WORDS:
        log.warning(
            f"The sample has only {words:,} words, so the style will be faint. {ENOUGH_WORDS:,} work well."
        )

    language = detect_language(passages)
    learned = Spelling()
    if spelling is not False:
        plain = shipped_voice().passages if language == "en" else ()
        learned = learn_spelling(passages, language=language, plain=plain)
    corrections = ""
    if not isinstance(spelling, bool):
        path = _path(spelling, "a file of corrections")
        corrections = read_text_file(path)
        learned = learned.corrected(corrections, source=path)
    if against is None and language != "en":
        against = ()
    others = None if against is None else tuple(against)
    return Style(tuple(passages), learned, language, others, corrections=corrections)


def with_passages(style: Style, passages: Sequence[str]) -> Style:
    """The style of a part of the sample, as for an evaluation: spellings are learned again from that part."""
    spelled = style.spelling.to_dict() != Spelling().to_dict()
    part = learn(passages, source="that part of the sample", spelling=spelled)
    spelling = part.spelling.corrected(style.corrections, source="the style's corrections")
    return replace(style, passages=part.passages, spelling=spelling, tuned=dict(style.tuned), name=None)


def to_bytes(style: Style) -> bytes:
    return file.pack(
        {
            "passages": style.passages,
            "spelling": style.spelling.to_dict(),
            "language": style.language,
            "against": style.against,
            "tuned": style.tuned,
            "corrections": style.corrections,
        }
    )


def from_bytes(data: bytes, source: str) -> Style:
    content = file.unpack(data, source)
    try:
        passages, against = content["passages"], content["against"]
        if not passages or not all(isinstance(text, str) for text in [*passages, *(against or ())]):
            raise file.damaged(source)
        return Style(
            tuple(passages),
            Spelling.from_dict(content["spelling"]),
            str(content["language"]),
            None if against is None else tuple(against),
            {model: float(strength) for model, strength in content["tuned"].items()},
            str(content["corrections"]),
        )
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise file.damaged(source) from error


def name_sources(sources: Sequence[Source]) -> str:
    more = f" and {len(sources) - 3} more" if len(sources) > 3 else ""
    return ", ".join(os.fspath(source) for source in sources[:3]) + more


def _path(value: Source, what: str) -> str:
    """With `~` expanded, as it is for samples."""
    if not isinstance(value, str | os.PathLike):
        raise SettingError(f"Cannot use {value!r:.80} as {what}. Pass a string or a path.")
    return os.path.expanduser(value)


def _listed(value: Source | Iterable[Source]) -> list:
    if isinstance(value, str | os.PathLike):
        return [value]
    if isinstance(value, Iterable) and not isinstance(value, bytes | Mapping):
        listed = list(value)
        if all(isinstance(each, str | os.PathLike) for each in listed):
            return listed
    raise SampleError(f"Cannot learn from {value!r:.80}. Pass a string or a path, or a list of them.")


def assistant_style() -> Style:
    """A new one each time, since `tune` changes a style."""
    return Style(shipped_voice().passages, against=(), name=saved.ASSISTANT)
