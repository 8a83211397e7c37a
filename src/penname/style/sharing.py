"""What may leave the machine in a sample's place: stand-ins, counts of ordinary words, and spellings."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from penname.spelling import Spelling
from penname.style.file import Fields
from penname.text.confided import confided_spans
from penname.text.copying import Copies
from penname.text.dictionary import dictionary
from penname.text.names import identifying_spans, private_spans
from penname.text.ordinary import is_common, is_light
from penname.text.plain_voice import shipped_voice
from penname.text.sentences import split_sentences
from penname.text.spans import split_at
from penname.text.words import LETTERS, bare_words, spelled_words

_COPIED_RUN = 5  # words of the sample
_CONFIDED_RUN = 3  # words of a sentence that confides
_LEAST_USES = 3
# As tokenizers cut: a word or a mark with the space before it, or what follows an apostrophe.
_PIECE = re.compile(rf"'[a-z]+| ?{LETTERS}| ?[^\w\s\0]")


class Clearance:
    """Takes out of a model's text what gives one sample away. `copies` is that sample's index."""

    def __init__(self, sample: Sequence[str], copies: Copies) -> None:
        text = "\0".join(sample)
        self._sample, self._confided = copies, Copies([text[a:b] for a, b in confided_spans(text)])

    def cleared(self, passage: str) -> str:
        """Without each sentence that has a name, a number, a confidence or a run of words of the sample."""
        kept = ""
        for sentence in split_sentences(passage):
            words, runs = bare_words(sentence), enumerate(self._confided.runs(sentence), 1)
            confided = [word for end, run in runs if run >= _CONFIDED_RUN for word in words[end - run : end]]
            named = any(self._sample.longest(sentence[a:b]) for a, b in identifying_spans(sentence))
            if (
                all(map(is_light, confided))
                and not named
                and self._sample.longest(kept + sentence) < _COPIED_RUN
            ):
                kept += sentence
        return kept.strip()


def public_fields(sample: Sequence[str], spelling: Spelling, language: str) -> Fields:
    """What a shareable style holds beside its stand-ins. `sample` is in plain spelling."""
    text = "\0".join(sample)
    public = "\0".join(part for part, private in split_at(text, private_spans(text)) if not private)
    # A spelling lists words of its sample. Only those stay that are common, and not private there.
    common = {word for word in {*spelled_words(public.lower())} if is_common(word, language)}
    secret = {*spelled_words(text.lower())} - common
    ordinary = frozenset(word for word in spelling.ordinary if is_common(word, language))
    return {
        "counts": _ordinary_counts(public, language) or {"": 0},  # having counts is what marks it
        "spelling": _only(replace(spelling, ordinary=ordinary), secret),
        "language": language,
        "against": None if language == "en" else (),
    }


def _ordinary_counts(public: str, language: str) -> dict[str, int]:
    """The uses of marks and of common words that name no subject: those that it has often, or should have."""
    own, english = Counter(_PIECE.findall(public)), language == "en"
    plain = Counter(_PIECE.findall("\0".join(shipped_voice().passages) * english))
    share = own.total() / max(plain.total(), 1)
    often = sorted(piece for piece in own | plain if max(own[piece], plain[piece] * share) >= _LEAST_USES)

    def stays(piece: str) -> bool:
        word = piece.strip(" '").lower()
        if not english:  # a frequency list, which it is compared with, has neither marks nor capitals
            return piece == f" {word}" and is_common(word, language)
        return not word.isalpha() or (is_common(word, language) and word not in dictionary().nouns)

    return {piece: own[piece] for piece in often if stays(piece)}


def _only(spelling: Spelling, secret: set[str]) -> Spelling:
    pairs = {plain: forms for plain, forms in spelling.pairs.items() if plain.lower() not in secret}
    gone = secret.union(*(spelling.pairs[plain] for plain in spelling.pairs.keys() - pairs))
    # A rule with no word left to keep it to would apply to every word.
    rules = [
        replace(rule, only=rule.only - gone) for rule in spelling.carried if not rule.only or rule.only - gone
    ]
    lists = {name: getattr(spelling, name) - gone for name in ("kept", "ordinary", "ambiguous", "unread")}
    speech = spelling.speech and _only(spelling.speech, secret)
    return replace(spelling, pairs=pairs, carried=tuple(rules), speech=speech, **lists)
