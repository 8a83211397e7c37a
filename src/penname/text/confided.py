"""Find what an author confided, by its grammar and not by its subject. docs/privacy.md gives the rules.

A newline or a NUL ends a sentence, and the spans are in order and do not overlap.
"""

import re
from collections import Counter
from collections.abc import Container
from itertools import accumulate, pairwise

from penname.text.dictionary import dictionary
from penname.text.language import detect_language
from penname.text.ordinary import is_common_phrase, is_light, is_ordinary
from penname.text.quotations import quoted_spans
from penname.text.sentences import split_sentences
from penname.text.spans import Span, covered, merged, split_at
from penname.text.words import WORD

_STATED = 0.3  # the weight of a word that says something, but that anyone might write
_DIALOGUE, _NARRATOR = 0.2, 0.12  # of fiction: the least share in quotes, and the most sentences with an "I"
_GENERAL = 2  # uses in sentences about nobody, from which a word is just part of the author's vocabulary

_WORD = re.compile(WORD)
_LINE = re.compile(r"[^\n\0]+")
_SELF = re.compile(r"(?i)\b(?:i|im|ive|me|my|mine|myself|we|us|our)\b")
_OTHER = re.compile(r"(?i)\b(?:he|him|his|she|her|hers|they)\b")
_READER = re.compile(r"(?i)\b(?:you(?! know)|your)\b")
# "I fancy he was" and "I dare say there is" only lead up to a statement.
_FRAME = re.compile(r"\b[Ii] \w+ (?:say )?(?=(?:that )?(?:[Ii]|he|she|we|they|there|it (?:is|was|will))\b)")
_IN_CONFIDENCE = re.compile(
    r"(?:n['’]?t|not|never)(?: \w+)? (?:tell|told|find out)\b|\b(?:doesn['’]?t|does not|must not) know\b"
    r"|\b(?:nobody|no.one)(?: \w+){0,2} (?:knows?|find out)\b|\btold (?:nobody|no.one)|\bbetween us\b"
)
_CLAIM = re.compile(rf"\b(?i:i|im|ive|we|my|he|she)(?:['’]\w+)?(?: {WORD}){{1,3}}")
_CLAUSE = re.compile(rf"\b{WORD}(?: {WORD}){{3,}}")


def _has_self(sentence: str) -> bool:
    """A chat or a diary may leave out its "I" or "my": "Pawned the ring", "Mum is ill"."""
    first, english = next(iter(_WORD.findall(sentence[:40].lower())), "it"), dictionary()
    opens_bare = not (is_light(first) or first in english.names) and english.entry(first)
    return bool(opens_bare or _SELF.search(sentence))


def _is_personal(sentence: str) -> bool:
    return _has_self(sentence) or bool(_OTHER.search(sentence))


def confiding(text: str) -> float:
    """How much an English text tells of someone's life: 0 for nothing, and about 1 for each thing."""
    personal = " ".join(filter(_is_personal, split_sentences(text)))
    stated = sum(not is_light(word) for word in _WORD.findall(personal.lower()))
    return len(_telling(personal, (), nouns=True)) + _STATED * stated


def is_fiction(text: str) -> bool:
    """Whether an English text tells of others and their talk, with no "I" of its own. It confides nothing."""
    parts = list(split_at(text, quoted_spans(text)))
    narration = _sentences(told := "".join(part if not quoted else "\n" for part, quoted in parts))
    own = sum(bool(_SELF.search(told, start, end)) for start, end in narration)
    return len(told) < (1 - _DIALOGUE) * len(text) and own < _NARRATOR * len(narration) and _is_english(text)


def confided_spans(text: str) -> list[Span]:
    """The sentences that no prompt may hold. Pass the whole sample, since what is said twice counts."""
    sentences, english = _sentences(text), _is_english(text)
    carried = covered(len(text), confided_words(text, strict=True))
    found = [(start, end) for start, end in sentences if any(carried[start:end])]
    for number, (start, end) in enumerate(sentences if english else ()):
        sentence = text[start:end]
        if _IN_CONFIDENCE.search(sentence.lower()):  # the thing itself may come before or after
            found += sentences[max(number - 1, 0) : number + 2]
        elif _has_self(sentence) and _OTHER.search(sentence) and not _READER.search(sentence):
            found.append((start, end))
    return merged(found, touching=False)


def confided_words(text: str, *, strict: bool = False) -> list[Span]:
    """The uncommon words in what the author tells of themselves. With `strict`, nouns too, and of anyone."""
    if not _is_english(text):
        return _repeated(text, _CLAUSE)
    said = [word for span in _repeated(_unframed(text), _CLAIM) for word in _WORD.finditer(text, *span)]
    found = [word.span() for word in said if not is_light(word[0].lower())]
    sentences = [(start, text[start:end]) for start, end in _sentences(text)]
    uses = Counter(_WORD.findall(" ".join(each for _, each in sentences if not _is_personal(each)).lower()))
    general = {word for word, count in uses.items() if count >= _GENERAL}
    about = _is_personal if strict else _has_self
    for at, sentence in sentences:
        if about(sentence) and not _READER.search(sentence):  # that is business, such as thanks or a request
            found += [(at + start, at + end) for start, end in _telling(sentence, general, nouns=strict)]
    return merged(found)


def _is_english(text: str) -> bool:
    return detect_language(_LINE.findall(text)) == "en"


def _sentences(text: str) -> list[Span]:
    lines = ((map(len, split_sentences(line[0])), line.start()) for line in _LINE.finditer(text))
    return [span for sizes, start in lines for span in pairwise(accumulate(sizes, initial=start))]


def _telling(sentence: str, general: Container[str], *, nouns: bool) -> list[Span]:
    """Its uncommon words. A capital in mid-sentence marks a name, which is left to text/names.py."""
    words = _WORD.finditer(_unframed(sentence))
    small = ((word[0].lower(), word.span()) for word in words if word[0].islower() or not word.start())
    subjects = dictionary().nouns if nouns else frozenset()
    return [at for word, at in small if word not in general and (word in subjects or not is_ordinary(word))]


def _unframed(text: str) -> str:
    return _FRAME.sub(lambda frame: " " * len(frame[0]), text)


def _repeated(text: str, pattern: re.Pattern[str]) -> list[Span]:
    """What is stated more than once, and is no stock phrase."""
    claims = [(claim[0].lower(), claim.span()) for claim in pattern.finditer(text)]
    twice = {claim for claim, uses in Counter(claim for claim, _ in claims).items() if uses > 1}
    own = {claim for claim in twice if not (_READER.search(claim) or is_common_phrase(claim))}
    return [span for claim, span in claims if claim in own]
