"""Read the numbers of a text, whether it gives them in figures or in English words."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

_CARDINALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"""
_ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth
    fiftieth sixtieth seventieth eightieth ninetieth"""
_SMALL = {
    word: value
    for words in (_CARDINALS, _ORDINALS)
    for word, value in zip(words.split(), [*range(20), *range(20, 100, 10)], strict=True)
} | {"twice": 2, "thrice": 3, "noon": 12, "midday": 12}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "k": 10**3, "million": 10**6, "billion": 10**9}
_UNITS = {
    "$": "dollars?|bucks?|usd",
    "£": "pounds?|quid|gbp",
    "€": "euros?|eur",
    "¥": "yen|yuan",
    "%": "%|per ?cent",
}

_DIGIT = "|".join(word for word, value in _SMALL.items() if 0 < value < 10)
_TENS = "|".join(_CARDINALS.split()[20:])
_SCALE = "dozen|hundred|thousand|million|billion"
_BELOW_100 = rf"(?:(?:{_TENS})[- ](?:{_DIGIT})|(?:{_DIGIT})[- ]and[- ](?:{_TENS})|{'|'.join(_SMALL)})\b"
_NUMBER = re.compile(
    rf"""(?<![\w.])(?P<minus>(?<![^\s(])[-−]|minus[ ])?(?P<sign>[$£€¥][ ]?)?
    (?: (?P<figure>(?:\d{{1,3}}(?:,\d{{3}})+(?!\d)|\d+)(?:[.,]\d+)*(?::[0-5]\d)?)(?:st|nd|rd|th)?
        (?P<scale>k\b|[ ](?:{_SCALE})\b)?
      | (?P<words>(?:{_BELOW_100}|(?:{_SCALE})\b)
          (?:[- ](?:{_SCALE})\b(?:,?[- ](?:and[ ])?{_BELOW_100})?|(?<=hundred)[ ](?:and[ ])?{_BELOW_100})*)
    )(?:[- ]?(?P<unit>{"|".join(_UNITS.values()).replace(" ", "[ ]")}|[$£€¥](?![ ]?\d))(?![a-z]))?""",
    re.VERBOSE | re.IGNORECASE,
)
_VAGUE = {"one", "first", "second"}
NUMBER_WORDS = frozenset(f"{_CARDINALS} {_ORDINALS} hundred thousand million billion".split()) - _VAGUE
_LONGEST_FIGURE = 24  # characters; a longer one is a code, and is compared as it is written


class Number(NamedTuple):
    value: str  # the same for "1,200", "1.2k" and "twelve hundred"
    unit: str  # a currency's sign, "%" or nothing
    start: int
    end: int
    vague: bool  # a lone "one", "first" or "second", which seldom counts anything


def numbers(text: str) -> Iterator[Number]:
    for found in _NUMBER.finditer(text):
        words, unit = (found["words"] or "").lower(), (found["sign"] or found["unit"] or "").strip()
        value = str(_said(words)) if words else _figure(found["figure"], found["scale"] or "")
        sign = next((sign for sign, said in _UNITS.items() if re.fullmatch(said, unit.lower())), unit)
        yield Number("-" * bool(found["minus"]) + value, sign, *found.span(), words in _VAGUE and not unit)


def _figure(figure: str, scale: str) -> str:
    figure = re.sub(r",(?=\d{3}(?!\d))", "", figure).removesuffix(":00")
    if len(figure) > _LONGEST_FIGURE or not re.fullmatch(r"\d+(?:\.\d+)?", figure):
        return figure.lstrip("0")
    return f"{(Decimal(figure) * _SCALES.get(scale.strip().lower(), 1)).normalize():f}"


def _said(words: str) -> int:
    total = group = 0
    for word in re.findall(r"\w+", words):
        scale = _SCALES.get(word, 0)
        group = (group or 1) * scale if scale else group + _SMALL.get(word, 0)
        if scale >= 1000:
            total, group = total + group, 0
    return total + group
