"""Count a text's words, phrases, sentence openers and punctuation."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from penname.spelling import Spelling
from penname.text.dictionary import dictionary
from penname.text.language import detect_language
from penname.text.names import private_spans
from penname.text.sentences import split_sentences
from penname.text.spans import split_at
from penname.text.words import UNSPACED, WORD, spread

_READ = 800_000  # characters, taken evenly from a longer sample; more would change little but the wait
_PHRASE_LENGTHS = (2, 3, 4)
_LISTED_SIZE = 1e7  # a frequency list counts as a text of this many words
_LISTED_WORDS = 50_000
_LISTED_PLAIN = 120  # further down, a list holds names and news, which no one "avoids"
_HIDDEN = "\1"  # stands for each character of what is private, or is a subject

_WORD = re.compile(rf"(?=\w)[{UNSPACED}]|{WORD}(?:-{WORD})*")
_CLAUSE_END = re.compile(rf"[{_HIDDEN}\n,;:.!?\"()\[\]—…，。]|--")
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
    public: Counter[str] = field(default_factory=Counter)  # neither private nor a subject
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


def tally_text(passages: Sequence[str], spelling: Spelling | None = None) -> Tally:
    """Count in plain spelling, so that a dialect's spellings do not crowd out its choice of words."""
    taken = [passage.replace("’", "'") for passage in spread(passages, _READ)]
    text = "\0".join(map(spelling.to_plain, taken) if spelling else taken)
    public = _without_private(text, english=detect_language(taken) == "en")

    forms = Counter(_WORD.findall(public))
    shown = {form.casefold(): form for form, _ in reversed(forms.most_common())}
    shown |= {form.casefold(): form for form in forms if form.islower()}
    every = Counter(_WORD.findall(text.casefold()))
    size = every.total()

    phrases = _phrases(public)
    openers: Counter[str] = Counter()
    lengths = []
    for passage, hidden in zip(text.split("\0"), public.split("\0"), strict=True):
        start = 0
        for sentence in split_sentences(passage):
            if first := _WORD.search(sentence):
                lengths.append(len(_WORD.findall(sentence)))
                if hidden[start + first.start()] != _HIDDEN:
                    openers[first[0].capitalize()] += 1
            start += len(sentence)
    marks = Counter({name: len(re.findall(pattern, text)) for name, pattern in _MARKS.items()})
    return Tally(
        words=Counts(size, every, Counter(_WORD.findall(public.casefold())), shown),
        phrases=Counts(size, phrases, phrases, shown),
        openers=Counts(size, openers, openers),
        marks=Counts(size, marks, marks),
        lengths=lengths,
        written=[_WORD.findall(passage.casefold()) for passage in taken],
    )


@lru_cache(maxsize=2)
def tally_language(language: str) -> Tally:
    """A large plain text of the language, from its word frequencies. It is empty if there is no list."""
    import wordfreq

    if language not in wordfreq.available_languages():
        return Tally(Counts())
    frequencies = wordfreq.get_frequency_dict(language)
    every: Counter[str] = Counter()
    for entry in wordfreq.top_n_list(language, _LISTED_WORDS):
        for word in _WORD.findall(entry):
            every[word] += round(frequencies[entry] * _LISTED_SIZE)
    plain = Counter({word: uses for word, uses in every.most_common(_LISTED_PLAIN) if len(word.encode()) > 1})
    return Tally(Counts(_LISTED_SIZE, every, plain, listed=True))


def _without_private(text: str, *, english: bool) -> str:
    parts = split_at(text, private_spans(text))
    text = "".join(_HIDDEN * len(part) if private else part for part, private in parts)
    nouns = dictionary().nouns

    def hide_subject(word: re.Match[str]) -> str:
        parts = word[0].lower().removesuffix("'s").split("-")
        return word[0] if nouns.isdisjoint(parts) else _HIDDEN * len(word[0])

    return _WORD.sub(hide_subject, text) if english else text


def _phrases(public: str) -> Counter[str]:
    """Runs of words within a clause."""
    phrases: Counter[str] = Counter()
    for clause in _CLAUSE_END.split(public.replace("\0", "\n").casefold()):
        words = _WORD.findall(clause)
        for length in _PHRASE_LENGTHS:
            phrases.update(" ".join(words[at : at + length]) for at in range(len(words) - length + 1))
    return phrases
