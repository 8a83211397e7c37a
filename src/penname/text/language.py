"""Find a sample's language."""

from collections.abc import Sequence

from penname.text.dictionary import GRAMMAR, dictionary
from penname.text.words import bare_words, spelled_words, spread

_READ = 10_000  # characters
_CLEARLY_ENGLISH = 0.3  # this share of its grammar words spares loading the classifier, which takes a second
_MOSTLY = 0.75  # of an English text's words in lower case, at least so many are everyday ones
# The classifier's codes that wordfreq files under another.
_FILED_UNDER = {"pcm": "en", "wuu": "zh", "yue": "zh", "no": "nb", "nn": "nb", "tl": "fil", "zxx": "und"}
_FILED_UNDER |= dict.fromkeys(("bs", "hr", "sr"), "sh")


def detect_language(passages: Sequence[str]) -> str:
    """A language code as wordfreq has them, such as "en" or "de", or "und" if the text fits none."""
    text = " ".join(spread(passages, _READ))
    words = [word for word in bare_words(text) if not word.isdigit()]
    if not words:
        return "und"
    if sum(word in GRAMMAR for word in words) >= _CLEARLY_ENGLISH * len(words):
        return "en"
    import py3langid

    language = py3langid.classify(text)[0]
    return _FILED_UNDER.get(language, language)


def language_of(text: str) -> str:
    """The same for a text that may be one short sentence, about which a classifier is often wrong."""
    words = [word for word in spelled_words(text[:_READ]) if word.islower()]
    known = sum(word.partition("'")[0] in dictionary().everyday or "n't" in word for word in words)
    english = known >= _MOSTLY * len(words) if words else text.isascii()
    return "en" if english else detect_language(text.splitlines())
