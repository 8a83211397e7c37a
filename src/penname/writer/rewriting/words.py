"""Tell a text's names and content words from its everyday ones."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from penname.style import Style
from penname.text.plain_voice import shipped_voice
from penname.text.sentences import split_sentences
from penname.text.words import spread

WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
# Code, link targets, citations, tags, URLs and mail addresses.
LITERAL = re.compile(
    r"`[^`]+`|(?<=\])\([^()\s]+\)|\[\^?\w{1,12}\](?!\()|</?\w[^<>]*>"
    r"|(?:https?://|www\.)\S*[\w/]|\b[\w.+-]{1,64}@[\w.-]*\w"
)

_READ = 200_000  # characters of a sample
# On the Zipf scale, where 6 is one word in a thousand and 5 is one in ten thousand.
_EVERYDAY = 5.2  # a word this common that opens a sentence is not taken for a name
_FUNCTION_WORD = 5.6
_UNLISTED = 2.5
_ADVERB = re.compile(r"\w{4,}ly|afterwards?|although|besides|despite|meanwhile|moreover|therefore|yesterday")
_UNSPACED = re.compile("[\u3040-\u30ff\u4e00-\u9fff]")


@dataclass(frozen=True)
class Lexicon:
    language: str
    ordinary: Collection[str]  # words that were seen in lower case
    frequencies: Mapping[str, float]

    @staticmethod
    @lru_cache(maxsize=2)
    def of(style: Style | None) -> "Lexicon":
        import wordfreq

        language = style.language if style else "en"
        text = " ".join([*shipped_voice().passages, sample_text(style) if style else ""])
        # The lists are read directly, since looking a word up needs an extra tokenizer in some languages.
        listed = language in wordfreq.available_languages("small")
        shares = wordfreq.get_frequency_dict(language, "small") if listed else {}
        frequencies = {word: wordfreq.freq_to_zipf(share) for word, share in shares.items()}
        return Lexicon(language, set(filter(str.islower, WORD.findall(text))), frequencies)

    def zipf(self, word: str) -> float:
        return self.frequencies.get(word.casefold().replace("’", "'"), _UNLISTED)

    def names(self, text: str) -> list[str]:
        """Each run of capitalised words. One that opens a sentence counts, unless it is an everyday word."""
        names: list[str] = []
        for sentence in split_sentences(LITERAL.sub(" ", text)):
            end = None
            for word, start, opening in _capitalised(sentence):
                if opening and self._is_everyday(word.lower()):
                    continue
                if end is not None and sentence[end:start] == " ":
                    names[-1] += f" {word}"
                else:
                    names.append(word)
                end = start + len(word)
        return list(dict.fromkeys(names))

    def sure_names(self, text: str) -> list[str]:
        """Capitalised words, less strictly than `names`: any ordinary word may open a sentence."""
        return [
            word
            for sentence in split_sentences(LITERAL.sub(" ", text))
            for word, _, opening in _capitalised(sentence)
            if not (opening and (word.lower() in self.ordinary or self._is_everyday(word.lower())))
        ]

    def content_words(self, text: str) -> list[str]:
        """The words that carry the meaning. Chinese and Japanese go by the character."""
        words = WORD.findall(_UNSPACED.sub(r" \g<0> ", text))
        return [word for word in words if self.zipf(word) < _FUNCTION_WORD]

    def content(self, text: str) -> set[str]:
        """Their rough stems."""
        return {word.casefold()[:4] for word in self.content_words(text)}

    def _is_everyday(self, word: str) -> bool:
        if self.language != "en":
            return self.zipf(word) >= _EVERYDAY
        return word in self.ordinary and (self.zipf(word) >= _EVERYDAY or bool(_ADVERB.fullmatch(word)))


@lru_cache(maxsize=2)
def sample_text(style: Style) -> str:
    """Enough of the sample to know its words by, in plain spelling."""
    return "\n".join(map(style.spelling.to_plain, spread(style.passages, _READ)))


def has_word(text: str, word: str) -> bool:
    """In any case: some authors write no capitals."""
    return bool(re.search(rf"(?<![^\W\d_]){re.escape(word)}(?![^\W\d_])", text, re.IGNORECASE))


def _capitalised(sentence: str) -> Iterator[tuple[str, int, bool]]:
    """Each (word without its 's, start, whether its place explains the capital)."""
    for index, match in enumerate(WORD.finditer(sentence)):
        word = re.sub(r"['’](?:s|d|ll|m|re|ve)$", "", match[0])
        if word != "I" and word != word.lower():
            before = sentence[: match.start()].rstrip(" ")
            placed = index == 0 or before[-1] in ":\"“‘'(»„"
            yield word, match.start(), placed and word[1:] == word[1:].lower()
