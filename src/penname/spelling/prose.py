"""Small facts about prose that respelling and learning share."""

import re

FIRST_PERSON = {"i": "I", "i'm": "I'm", "i'll": "I'll", "i've": "I've", "i'd": "I'd"}
# A run that is no plain word, though it need not be exact: "3rd", "and/or", "e.g.".
TECHNICAL = re.compile(r"[\d@/#$%^|&~=<>\\]|[^\W_][_.:]+(?<!\.\.)[^\W_]|^--?[a-z]|^\.[a-z]")


def opens_as_data(text: str) -> bool:
    """Whether a reply looks like JSON, and so must pass unchanged."""
    return text.lstrip()[:1] in ("{", "[")


def capitalised(word: str) -> str:
    """`word` with a capital for its first letter, which may follow an apostrophe."""
    cut = 2 if word[0] in "'’" else 1
    return word[:cut].upper() + word[cut:]
