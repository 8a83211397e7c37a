"""Find a text's numbers, and put back the figures that a model spelled out."""

import re

_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_LARGER = ("dozen", "hundred", "thousand", "million", "billion", "half", "twice", "third", "fourth", "fifth")
_SPELLED = _UNITS + [f"{tens}-{unit}".removesuffix("-zero") for tens in _TENS for unit in _UNITS[:10]]

_FIGURE = re.compile(r"(?:(?<![\w-])[-−])?[$£€¥]?\d+(?:[.,:/]\d+)*%?")
# "One" is left out: it is mostly a pronoun.
_WORD = re.compile(
    rf"\b(?:{'|'.join(w for w in [*reversed(_SPELLED), *_LARGER] if w != 'one')})\b", re.IGNORECASE
)


def numbers(text: str) -> list[str]:
    """Figures with their signs and symbols, then numbers in words."""
    return _FIGURE.findall(text) + [word.lower() for word in _WORD.findall(text)]


def spelled_out(draft: str, text: str) -> list[tuple[int, int, str]]:
    """Each (start, end, figure) where `text` says "seven" or "8 percent" for the draft's 7 or 8%."""
    found = []
    for figure in dict.fromkeys(_FIGURE.findall(draft)):
        digits = figure.removesuffix("%")
        forms = [re.escape(digits)]
        if (
            digits.isdecimal()
            and 1 < float(digits) < len(_SPELLED)
            and _SPELLED[int(digits)] not in numbers(draft)
        ):
            forms.append(_SPELLED[int(digits)])
        unit = r" ?per ?cent" if figure.endswith("%") else ""
        match = re.search(rf"(?<![\w-])(?:{'|'.join(forms)}){unit}(?![\w-])", text, re.IGNORECASE)
        if match and figure not in _FIGURE.findall(text):
            found.append((match.start(), match.end(), figure))
    return found
