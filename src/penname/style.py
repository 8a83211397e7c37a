"""A style is a cleaned sample and its settings; a blend is a weighted sum of styles. They know no model."""

import hashlib
import json
import logging
import math
import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

from penname import store
from penname.corpus import Where, read_sources, read_text_file, read_texts
from penname.errors import SampleError, SettingError, StyleError
from penname.files import write_atomic
from penname.spelling import Spelling, detect_language, learn_spelling
from penname.voice import shipped_voice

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
    _spelling: Spelling = field(default_factory=Spelling)
    language: str = "en"
    # What `Contrast` compares the sample with: these passages; if None, the plain voice;
    # if empty, the language's general word frequencies.
    _against: tuple[str, ...] | None = None
    _tuned: dict[str, float] = field(default_factory=dict)  # strength by model name
    _corrections: str = ""  # the user's, which `_spelling` includes
    _name: str | None = None  # the saved name that it was loaded by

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
            from penname.hub import download

            return from_bytes(store.read(download(name)), name)
        saved = store.is_name(name) and store.saved_path(name).is_file()
        if os.path.isfile(name) and (not saved or store.is_style_file(name)):
            return from_bytes(store.read(Path(name)), name)
        if saved:
            path = store.saved_path(name)
            return replace(from_bytes(store.read(path), str(path)), _name=name)
        if name == store.ASSISTANT:
            return _assistant()
        raise StyleError(
            f"Cannot find the style {name}: it is neither a file nor a saved name. "
            "`penname styles` lists the names, and `penname learn` makes one."
        )

    def save(self, path: Source | None = None, *, name: str | None = None) -> Path:
        """Write the style, sample included, to `path` or under a saved `name`, and return where."""
        if (path is None) == (name is None):
            raise SettingError("Cannot tell where to save the style. Pass either a path or name=, not both.")
        target = store.saved_path(name or "") if path is None else Path(_path(path, "a place to save"))
        write_atomic(target, to_bytes(self))
        return target

    def push_to_hub(
        self, repo_id: str, *, filename: str = "style.penname", private: bool = True, token: str | None = None
    ) -> str:
        """Upload the style, and with it the whole sample. Returns the `hf://` address that `load` takes."""
        from penname.hub import upload

        return upload(to_bytes(self), repo_id, filename=filename, private=private, token=token)

    @property
    def spellings(self) -> dict[str, list[str]]:
        """The author's spellings of each plain word, commonest first; empty for a plain speller."""
        return self._spelling.words

    def respell(self, text: str, *, seed: int = 0) -> str:
        """Put plainly spelled text into the author's spellings and typography."""
        if not isinstance(text, str):
            raise SettingError(f"Cannot respell {text!r:.80}. Pass a string.")
        if not isinstance(seed, numbers.Integral):
            raise SettingError(f"Cannot use {seed!r:.80} as a seed. Pass a whole number.")
        return self._spelling.respell(text, seed=seed)

    @cached_property
    def _plain(self) -> tuple[str, ...]:
        """The passages in plain spelling."""
        return tuple(map(self._spelling.to_plain, self.passages))

    @cached_property
    def _digest(self) -> str:
        """Names everything that tables depend on."""
        settings = json.dumps([self._spelling.to_dict(), self.language, self._against], sort_keys=True)
        return hashlib.sha256("\0".join([settings, *self.passages]).encode()).hexdigest()

    def __repr__(self) -> str:
        return f"<Style of {count_words(self.passages):,} words in {len(self.passages):,} passages>"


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
    words = count_words(passages)
    if words < MIN_WORDS:
        raise SampleError(
            f"Cannot learn from {source}: it has {words} word{'s' * (words != 1)}, "
            f"and the least is {MIN_WORDS}. Add more text; {ENOUGH_WORDS:,} words or more work well."
        )
    if against is not None and count_words(against) < MIN_WORDS:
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
    return Style(tuple(passages), learned, language, others, _corrections=corrections)


def with_passages(style: Style, passages: Sequence[str]) -> Style:
    """The style of a part of the sample, as for an evaluation: spellings are learned again from that part."""
    spelled = style._spelling.to_dict() != Spelling().to_dict()
    part = learn(passages, source="that part of the sample", spelling=spelled)
    spelling = part._spelling.corrected(style._corrections, source="the style's corrections")
    return replace(style, passages=part.passages, _spelling=spelling, _tuned=dict(style._tuned), _name=None)


def to_bytes(style: Style) -> bytes:
    return store.pack(
        {
            "passages": style.passages,
            "spelling": style._spelling.to_dict(),
            "language": style.language,
            "against": style._against,
            "tuned": style._tuned,
            "corrections": style._corrections,
        }
    )


def from_bytes(data: bytes, source: str) -> Style:
    content = store.unpack(data, source)
    try:
        passages, against = content["passages"], content["against"]
        if not passages or not all(isinstance(text, str) for text in [*passages, *(against or ())]):
            raise store.damaged(source)
        return Style(
            tuple(passages),
            Spelling.from_dict(content["spelling"]),
            str(content["language"]),
            None if against is None else tuple(against),
            {model: float(strength) for model, strength in content["tuned"].items()},
            str(content["corrections"]),
        )
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise store.damaged(source) from error


def count_words(passages: Iterable[str]) -> int:
    """Words between spaces; in scripts that have none, each two characters count as a word."""
    return sum(len(text.split()) if text.isascii() else _unspaced_words(text) for text in passages)


def _unspaced_words(text: str) -> int:
    spaced = len(text.split())
    return spaced if len(text) < 20 * spaced else len(text) // 2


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


@cache
def _assistant() -> Style:
    return Style(shipped_voice().passages, _against=(), _name=store.ASSISTANT)
