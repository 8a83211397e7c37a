"""Find what belongs to a sample's content and never to its style. docs/privacy.md gives the rules.

There are three strengths, each holding the one before: `name_spans`, `identifying_spans` and `private_spans`.
In all of them a newline or a NUL ends a line, and the spans are in order and do not overlap.
"""

import re
from collections import Counter

from penname.text.confided import confided_words
from penname.text.dictionary import GRAMMAR, dictionary
from penname.text.language import detect_language
from penname.text.numbers import NUMBER_WORDS
from penname.text.ordinary import frequencies, plain_voice_uses, unusual_words
from penname.text.spans import Span, merged
from penname.text.words import LETTERS, WORD, spelled_words

# Any run without spaces that holds a digit, an @ or a web address. A list's "1." is style, and stays.
# Also the numbers that no single word gives away.
_ADDRESS = re.compile(
    r"(?<![^\s\0])(?!(?<=\n)\d\d?[.)] )"
    r"(?=[^\s\0]*?(?:[\d@]|://|www\.|\.(?:com|org|net|edu|gov|io|co|uk|de)\b))"
    r"[^\s\0]*[^\s\0.,;:!?\"')]"
    rf"|\b[Oo]ne(?=[ ,-]+(?:one|oh|{'|'.join(NUMBER_WORDS)})\b)|[〇零一二三四五六七八九十百千万]{{2,}}"
)
_CAPITALISED = re.compile(r"\b(?:(?:Mrs?|Ms|Dr|St|Prof)\.|[^\W\d_a-z][^\W\d_]*(?:['’]s\b)?)")
# German gives every noun a capital. What often follows a determiner, with or without adjectives, is no name.
_GERMAN_NOUN = re.compile(
    r"\b(?i:d(?:er|ie|as|e[mns])|[iav]o?m|zu[mr]|[ai]ns|(?:[kmds]?ein|ihr|unser|dies|jed|all)(?:e[mnrs]?)?)"
    rf"(?: [a-zäöüß]+e[mnrs]?){{0,2}} (?!Herrn?\b|Frau\b)({LETTERS})"
)
_LINE = re.compile(r"[^\n\0]+")
_CONTENT = rf"(?!(?:{'|'.join(sorted(GRAMMAR))})\b)[a-z'’]+"
# What ordinary words name when they stand in these places. The last group that matches is the span.
_TELLING = re.compile(
    rf"""\b(?:
      (?:pass(?:word|phrase|code)|pin|(?:door|alarm|gate|safe|secret)[ ](?:code|word)|user[ ]?name|login
        |maiden[ ]name|code[ ]?name)(?:[ ](?:for|to|on)(?:[ ]\w+){{1,3}}?)?(?:[ ](?:is|was)\b:?|[:=]|['’]s)
        [ ]*([^\n\0.,;]{{1,60}})
    | (?:(?:mrs?|ms|dr|prof)\.?|aunt(?:ie)?|uncle|named|name[ ]is|name['’]s)
        [ ]({_CONTENT})
    | (?:at|on|in|to|off|from|near|\d+[a-z]?,?)[ ]((?:{_CONTENT}[ ]){{1,2}}
        (?:street|road|lane|avenue|crescent|terrace|drive|close|square|gardens|mews|boulevard|st|rd|ave))
    )\b""",
    re.VERBOSE | re.IGNORECASE,
)


def private_spans(text: str) -> list[Span]:
    """What is never pushed or listed: all that is identifying, rare words, and those that confide."""
    return merged([*_spans(text, rare=True), *confided_words(text)])


def identifying_spans(text: str) -> list[Span]:
    """What no prompt may hold: names in any case, places, numbers, addresses, passwords and non-words."""
    return _spans(text, rare=False)


def _spans(text: str, *, rare: bool) -> list[Span]:
    uses = Counter(map(str.lower, spelled_words(text)))
    language = detect_language(_LINE.findall(text))
    unusual = unusual_words(uses, language, cased=bool(re.search(r"[a-z] [A-Z]", text)))
    hidden = unusual.unknown | unusual.rare if rare else unusual.unknown
    words = [word.span() for word in re.finditer(WORD, text) if word[0].lower().replace("’", "'") in hidden]
    told = [found.span(found.lastindex or 0) for found in _TELLING.finditer(text)]
    return merged([*words, *told, *map(re.Match.span, _ADDRESS.finditer(text)), *name_spans(text, language)])


def name_spans(text: str, language: str = "en") -> list[Span]:
    """Names by their capitals alone. Where any word may have one, the word's other uses decide."""
    uses = Counter(re.findall(LETTERS, text))
    determined = Counter(_GERMAN_NOUN.findall(text) if language == "de" else ())
    nouns = {word for word, times in determined.items() if 3 * times >= uses[word]}
    found = []  # (start, end, word, whether its place explains the capital)
    for line in _LINE.finditer(text):
        matches = [m for m in _CAPITALISED.finditer(text, *line.span()) if m.group()[0].isupper()]
        titled = len(matches) >= 3 and len(matches) > 0.6 * (line.group().count(" ") + 1)
        for match in matches:
            start = match.start()
            before = text[max(start - 2, 0) : start]
            inside = before[1:] == " " and (before[0].isalnum() or before[0] in ",;")
            if match.group() not in ("I", "O", "Sie", "Ihnen") and match.group() not in nouns:
                word = match.group().lower().removesuffix("'s").removesuffix("’s")
                found.append((start, match.end(), word, titled or not inside))

    as_name = Counter(word for _, _, word, explained in found if not explained)
    as_capital = Counter(word for _, _, word, _ in found)
    english, plain = dictionary(), plain_voice_uses()

    def is_name(word: str) -> bool:
        if as_name[word] > uses[word] and 10 * as_name[word] > as_capital[word]:
            return True
        common = plain[word] or (word not in english.names and english.entry(word))
        common = common if language == "en" else word.casefold() in frequencies(language)
        return not common and 10 * uses[word] < as_capital[word]

    names = {word for word in as_capital if is_name(word)}
    return [(start, end) for start, end, word, explained in found if word in names or not explained]
