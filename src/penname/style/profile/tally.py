"""Count a text's words, phrases, sentence openers and punctuation."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain

from penname.spelling import Spelling
from penname.text.dictionary import dictionary
from penname.text.language import detect_language
from penname.text.names import private_spans
from penname.text.ordinary import frequencies, is_common_phrase, is_light
from penname.text.plain_voice import Voice
from penname.text.sentences import split_sentences
from penname.text.spans import split_at
from penname.text.words import UNSPACED, WORD, spread

_READ = 800_000  # characters, taken evenly from a longer sample; more would change little but the wait
_PHRASE_LENGTHS = (2, 3, 4)
_LISTED_SIZE = 1e7  # a frequency list counts as a text of this many words
_LEAST_USES = 3
_LISTED_PLAIN = 120  # further down, a list holds names and news, which no one "avoids"
_HIDDEN = "\1"  # stands for each character of what is private, or is a subject

_WORD = re.compile(rf"(?=\w)[{UNSPACED}]|{WORD}(?:-{WORD})*")
_TOKEN = re.compile(rf"{_WORD.pattern}|[{_HIDDEN}\0\n,;:.!?\"()\[\]—…，。]+|--")  # a word, or a clause's end
_PERSON = re.compile(r"\b(?:i|me|my|we|our|he|him|his|she|her)\b")
_MARKS = {
    "comma": "[,，、]",
    "semicolon": "[;；]",
    "colon": r"[:：](?![\d/])",
    "dash": r"—|(?<!-)--(?!-)|(?<=\w) [–-] ",
    "question mark": r"[?？](?!\w)",
    "exclamation mark": "[!！]",
    "quotation mark": '["“”„«»「」]',
    "parenthesis": "[(（]",
    "ellipsis": r"…|\.\.\.+|\. \. \.",
    "hyphen": r"(?<=[^\W\d])-(?=[^\W\d])",
    "contraction": r"(?i)n't\b|\w'(?:ll|re|ve|m|d)\b",
}


@dataclass
class Counts:
    """Counts of one kind of thing, in a text of `size` words. They are keyed in folded case."""

    size: float = 0
    every: Counter[str] = field(default_factory=Counter)
    public: Counter[str] = field(default_factory=Counter)  # the habits: not private, no subject, not rare
    shown: dict[str, str] = field(default_factory=dict)  # each word as it is written
    listed: bool = False  # from a frequency list, which has no hyphenated words


@dataclass
class Tally:
    words: Counts
    phrases: Counts = field(default_factory=Counts)
    openers: Counts = field(default_factory=Counts)
    marks: Counts = field(default_factory=Counts)
    lengths: list[int] = field(default_factory=list)  # of sentences, in words
    written: list[list[str]] = field(default_factory=list)  # each passage's words, in the author's spelling


def tally_text(passages: Sequence[str], spelling: Spelling | None = None, *, private: bool = True) -> Tally:
    """Count in plain spelling, so that a dialect's spellings do not crowd out its choice of words.

    private: False for the plain voice, which has nothing to hide but its subjects and is read much faster so.
    """
    taken = [passage.replace("’", "'") for passage in spread(passages, _READ)]
    text = "\0".join(map(spelling.to_plain, taken) if spelling else taken)
    parts = split_at(text, private_spans(text) if private else ())
    public = "".join(_HIDDEN * len(part) if hidden else part for part, hidden in parts)
    tokens = _TOKEN.findall(public)
    forms, english = Counter(tokens), detect_language(taken) == "en"
    folded = {form: _HIDDEN if _is_subject(form, english, private) else form.casefold() for form in forms}
    shown = {folded[form]: form for form, _ in reversed(forms.most_common())}
    shown |= {folded[form]: form for form in forms if form.islower()}
    tokens = list(map(folded.__getitem__, tokens))

    written = [_WORD.findall(passage.casefold()) for passage in taken]
    every = Counter(_WORD.findall(text.casefold()) if spelling else chain.from_iterable(written))
    size = every.total()
    runs = (zip(*(tokens[at:] for at in range(length)), strict=False) for length in _PHRASE_LENGTHS)
    phrases = Counter(map(" ".join, chain.from_iterable(runs)))
    openers: Counter[str] = Counter()
    lengths, start = [], 0
    for sentence in chain.from_iterable(split_sentences(f"{passage}\0") for passage in text.split("\0")):
        if first := _WORD.search(sentence):
            lengths.append(len(_WORD.findall(sentence)))
            if public[start + first.start()] != _HIDDEN and folded.get(first[0]) != _HIDDEN:
                openers[first[0].capitalize()] += 1
        start += len(sentence)
    marks = Counter({name: len(re.findall(pattern, text)) for name, pattern in _MARKS.items()})
    return Tally(
        words=Counts(size, every, _listable(Counter(tokens)), shown),
        phrases=Counts(size, phrases, _listable(phrases), shown),
        openers=Counts(size, openers, _listable(openers)),
        marks=Counts(size, marks, marks),
        lengths=lengths,
        written=written,
    )


@lru_cache(maxsize=1)
def tally_voice(voice: Voice) -> Tally:
    return tally_text(voice.passages, private=False)


@lru_cache(maxsize=2)
def tally_language(language: str) -> Tally:
    """A large plain text of the language, from its word frequencies. It is empty if there is no list."""
    every: Counter[str] = Counter()
    for entry, frequency in frequencies(language).items():
        for word in [entry] if entry.isalpha() and entry.isascii() else _WORD.findall(entry):
            every[word] += round(frequency * _LISTED_SIZE)
    plain = Counter({word: uses for word, uses in every.most_common(_LISTED_PLAIN) if len(word.encode()) > 1})
    return Tally(Counts(_LISTED_SIZE, every, plain, listed=True))


def _is_subject(form: str, english: bool, private: bool) -> bool:
    """Or a clause's end. In a text that was not searched for what is private, any word with a name's look."""
    parts, listed = form.lower().removesuffix("'s").split("-"), dictionary()
    named = not private and form.istitle() and (parts[0] in listed.names or not listed.entry(parts[0]))
    return not _WORD.fullmatch(form) or (english and (named or not listed.nouns.isdisjoint(parts)))


def _listable(counts: Counter[str]) -> Counter[str]:
    """What comes often enough to be a habit, and does not say something of somebody, as "left him" does."""
    often = {key: uses for key, uses in counts.items() if uses >= _LEAST_USES and _HIDDEN not in key}
    stating = {key for key in often if _PERSON.search(key) and not all(map(is_light, key.split()))}
    return Counter({key: uses for key, uses in often.items() if key not in stating or is_common_phrase(key)})
