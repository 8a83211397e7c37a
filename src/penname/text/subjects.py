"""The words that say what a text is about."""

import re

from penname.text.dictionary import COLOURFUL

_TELLING = 4.7  # Zipf scale: rarer than about one word in 20,000


def rarity(word: str) -> float:
    """On the Zipf scale, where 7 is "the", 4 one word in 100,000 and 0 an unknown one."""
    from wordfreq import zipf_frequency

    return zipf_frequency(word, "en")


def rarest_words(text: str) -> list[str]:
    """The text's words of three letters or more, the rarest first."""
    return sorted(dict.fromkeys(re.findall(r"[^\W\d_]{3,}", text)), key=rarity)


def is_subject(word: str) -> bool:
    """Whether a word in lower case is rare enough to say what a text is about."""
    return word.isalpha() and word not in COLOURFUL and rarity(word) < _TELLING
