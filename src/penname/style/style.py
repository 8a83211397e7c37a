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
from typing import TYPE_CHECKING, TypeVar

from penname.corpus import EVERYONE, Corpus, Exchange, Where, read_sources, read_text_file, read_texts
from penname.errors import SampleError, SettingError, StyleError
from penname.spelling import Spelling
from penname.spelling.corrections import merge_corrections
from penname.style import file, saved, store
from penname.style.arguments import Source, as_list, as_path, name_sources
from penname.style.edits import Edit, checked_text, struck_phrases
from penname.style.learning import MIN_WORDS, learn_fields, studied_part
from penname.support.files import cache_path, cached
from penname.text.plain_voice import shipped_voice
from penname.text.words import count_words

if TYPE_CHECKING:
    from penname.style.pieces import Piece
    from penname.style.sharing import Clearance
    from penname.text.copying import Copies

MAX_WEIGHT = 10
_MOST_NEVER, _LONGEST_PHRASE = 10_000, 500  # phrases, and characters in one or in a sign-off
_CORRECTIONS = "a file of corrections"

Item = TypeVar("Item")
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
    stand_ins: tuple[str, ...] = ()  # model-written passages in this voice, which hold nothing of the sample
    learns_spelling: bool = True  # False if the user turned that off
    path: Path | None = None  # the file that it was loaded from, if that is the user's to change
    sign_off: str = ""  # how the user signs a message
    never: tuple[str, ...] = ()  # phrases that are never written
    exchanges: tuple[Exchange, ...] = ()  # whole messages, with what they answered
    edits: tuple[Edit, ...] = ()  # the oldest first; `passages` and `exchanges` include what they taught
    counts: dict[str, int] = field(default_factory=dict)  # of ordinary words, in place of a sample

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
        return learn(corpus, name_sources(paths), others, spelling)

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
        return learn(read_texts(as_list(texts)), "the texts", others, spelling)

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

    def with_sign_off(self, text: str) -> "Style":
        """A copy that signs a message so. With "", one that has no sign-off."""
        return replace(self, sign_off=checked_text(text, "a sign-off", _LONGEST_PHRASE))

    def with_never(self, *phrases: str) -> "Style":
        """A copy that never writes these phrases either, in any case."""
        never = {phrase.casefold(): phrase for phrase in (*self.never, *map(_phrase, phrases))}
        if len(never) > _MOST_NEVER:
            raise SettingError(f"Cannot bar more than {_MOST_NEVER:,} phrases. Allow some of them again.")
        return replace(self, never=tuple(never.values()))

    def without_never(self, *phrases: str) -> "Style":
        """A copy that may write these phrases again."""
        allowed = {_phrase(phrase).casefold() for phrase in phrases}
        if unknown := sorted(allowed - {*map(str.casefold, self.never)}):
            raise SettingError(f"Cannot allow {unknown[0]!r}: it is not barred. `penname show` has the list.")
        return replace(self, never=tuple(phrase for phrase in self.never if phrase.casefold() not in allowed))

    def with_edit(self, before: str, after: str, *, notes: str = "", answered: str = "") -> "Style":
        """A copy that has learned from what the user made (`after`) of a model's text (`before`).

        notes, answered: what the text was written from, and the message that it answered.
        """
        self.check_has_sample()
        if (edit := Edit.of(before, after, answered, notes)) in self.edits:
            raise SettingError("Cannot learn from that edit: the style has it already. Pass a new one.")
        passages = (*self.passages, edit.passage) if edit.passage else self.passages
        exchanges = (*self.exchanges, edit.exchange) if edit.exchange else self.exchanges
        return replace(self, passages=passages, exchanges=exchanges, edits=(*self.edits, edit))

    def without_edit(self, index: int) -> "Style":
        """A copy without `edits[index]`, and without all that it taught."""
        if not isinstance(index, int) or not -len(self.edits) <= index < len(self.edits):
            raise SettingError(f"Cannot forget that edit: the style has {len(self.edits)}. Name one of them.")
        edit = self.edits[index]
        passages, exchanges = _without(self.passages, edit.passage), _without(self.exchanges, edit.exchange)
        return replace(self, passages=passages, exchanges=exchanges, edits=_without(self.edits, edit))

    @property
    def never_offers(self) -> list[str]:
        """Phrases for `with_never`: the user has struck them out again and again, and does not use them."""
        return struck_phrases(self.edits, self.studied, self.never)

    def cleared(self, passages: Sequence[str]) -> tuple[str, ...]:
        """Stand-ins without the sentences that give something of the sample away."""
        return tuple(passages if self.is_shareable else filter(None, map(self._clearance.cleared, passages)))

    def shareable(self) -> "Style":
        """The voice without its sample: the stand-ins, the spellings, and counts of ordinary words."""
        from penname.style.sharing import public_fields

        if self.is_shareable:
            return self
        if not (stand_ins := self.cleared(self.stand_ins)):
            log.warning("With no stand-ins, the shared voice will be faint. `penname rehearse` writes them.")
        return Style(
            (), **public_fields(self.plain_passages, self.spelling, self.language), stand_ins=stand_ins
        )

    @property
    def is_shareable(self) -> bool:
        return bool(self.counts)

    def check_has_sample(self) -> None:
        if self.is_shareable:
            raise StyleError("Cannot learn more in a shareable style: it has no sample. Use the whole one.")

    def push_to_hub(
        self,
        repo_id: str,
        *,
        filename: str = "style.penname",
        private: bool = True,
        token: str | None = None,
        whole: bool = False,
    ) -> str:
        """Upload the shareable style, or with `whole` the sample too. Returns its address for `load`."""
        from penname.style.hub import upload

        style = self if whole else self.shareable()
        return upload(to_bytes(style), repo_id, filename, private, token, whole=not style.is_shareable)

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
        return self.stand_ins if self.is_shareable else studied_part(self.passages)

    @cached_property
    def plain_passages(self) -> tuple[str, ...]:
        """The studied passages in plain spelling."""
        return tuple(map(self.spelling.to_plain, self.studied))

    @cached_property
    def digest(self) -> str:
        """Names everything that tables depend on."""
        against = self.against and studied_part(self.against)
        settings = json.dumps([self.spelling.to_dict(), self.language, against, self.counts], sort_keys=True)
        return hashlib.sha256("\0".join([settings, *self.studied]).encode()).hexdigest()

    @cached_property
    def excerpts(self) -> list[str]:
        """The short passages, in plain spelling, that show the style best and give away the least."""
        from penname.style.excerpts import choose_excerpts

        return list(self.stand_ins) if self.is_shareable else choose_excerpts(self.studied, self.spelling)

    @cached_property
    def pieces(self) -> "list[Piece]":
        """The same for messages and posts: short and whole, with the author's way in and out."""
        from penname.style.pieces import choose_pieces

        return choose_pieces(self.studied, self.exchanges, self.spelling)

    @cached_property
    def copies(self) -> "Copies":
        """Finds what a text copies from the sample, in its own spelling or in plain."""
        from penname.text.copying import Copies

        respelled = self.plain_passages if self.spellings else ()
        return Copies([*self.studied, *respelled])

    @cached_property
    def _clearance(self) -> "Clearance":
        from penname.style.sharing import Clearance

        return Clearance(self.plain_passages, self.copies)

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


def learn(corpus: Corpus, source: str, against: Sequence[str] | None, spelling: bool | Source) -> Style:
    """Make a style of a clean sample. `source` names it in errors."""
    style = Style(**learn_fields(corpus.passages, source, spelling is not False), exchanges=corpus.exchanges)
    return adjusted(style, against, None if isinstance(spelling, bool) else as_path(spelling, _CORRECTIONS))


def adjusted(style: Style, against: Sequence[str] | None, corrections: Source | None) -> Style:
    """`style` with another comparison text, or a file of further corrections."""
    if against is not None:
        if count_words(*studied_part(against)) < MIN_WORDS:
            raise SampleError(f"Cannot compare with under {MIN_WORDS} words. Add more text to compare with.")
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
        return Style(**file.unpack(_example(name), name), name=name)
    raise StyleError(
        f"Cannot find the style {name}: it is neither a file nor a saved name. "
        "`penname styles` lists the names, and `penname learn` makes one."
    )


@cache
def _example(name: str) -> bytes:
    sample = saved.example_path(name)
    path = cache_path("example", sample.read_text(encoding="utf-8"))
    return cached(path, lambda: to_bytes(Style.from_files(sample)))


def _phrase(text: str) -> str:
    if not (phrase := " ".join(checked_text(text, "a phrase", _LONGEST_PHRASE).split())):
        raise SettingError("Cannot bar an empty phrase. Pass a word, a mark or several.")
    return phrase


def _without(items: tuple[Item, ...], unwanted: Item | None) -> tuple[Item, ...]:
    """`items` without the last that equals `unwanted`."""
    last = max((at for at, each in enumerate(items) if each == unwanted), default=len(items))
    return items[:last] + items[last + 1 :]


def saved_style(name: str) -> Style | None:
    """The style that saving under `name` would replace, if there is one and it can be opened."""
    try:
        return named_style(name) if saved.is_saved(name) else None
    except StyleError:
        return None
