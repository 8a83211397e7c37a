"""Put an author's spellings back into plain ones."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from penname.spelling.prose import TECHNICAL, capitalised
from penname.spelling.rules import Rule
from penname.spelling.typography import SENTENCE_START
from penname.text.words import CLIPPED_WORD

_WORD = re.compile(CLIPPED_WORD)
_CAPITAL_OPENER = re.compile(rf"({SENTENCE_START}|[\"]|: |(?<!\w)')((?=[A-Z]){CLIPPED_WORD})(?![\w@/]|\.\w)")
_RUN = re.compile(r'[^\s"—]+')


class Undoer:
    """Reads each written word in `readings` as its plain word, and mends endings that a rule clipped."""

    def __init__(self, readings: Mapping[str, str], rules: Sequence[Rule]) -> None:
        self._readings = readings
        # An ending such as "in'" shows what was dropped, even in a word that was never seen.
        self._endings = [rule for rule in rules if rule.new.endswith("'") and len(rule.new) > 3]
        self._doubtful: set[str] = set()  # chunks with a capital, to be read if they open a sentence
        self._chunk = lru_cache(maxsize=200_000)(self._undo_chunk)

    def __call__(self, text: str) -> str:
        if not (self._readings or self._endings):
            return text
        chunks = text.split(" ")
        text = " ".join(map(self._chunk, chunks))
        if self._doubtful.isdisjoint(chunks):
            return text
        return _CAPITAL_OPENER.sub(lambda found: found[1] + self._word(found[3], opening=True), text)

    def _undo_chunk(self, chunk: str) -> str:
        words = _WORD.findall(chunk)
        if not any("'" in word or word in self._readings or word.lower() in self._readings for word in words):
            return chunk
        if not chunk.islower():
            self._doubtful.add(chunk)
        return _RUN.sub(self._undo_run, chunk)

    def _undo_run(self, run: re.Match[str]) -> str:
        if TECHNICAL.search(run[0]):
            return run[0]
        return _WORD.sub(lambda word: self._word(word[0]), run[0])

    def _word(self, word: str, *, opening: bool = False) -> str:
        """A capital marks a name, unless the word opens a sentence or has an apostrophe at an edge."""
        if word in self._readings:
            return self._readings[word]
        lower, clipped = word.lower(), word[0] == "'" or word[-1] == "'"
        if lower in self._readings and (opening or clipped):
            return capitalised(self._readings[lower])
        if word[0] == "'":  # so it is a quote mark, and 'cabin' is no clipped "cabing"
            quoted = word[-1] == "'" and lower[1:] not in self._readings
            return word if quoted else "'" + self._word(word[1:], opening=True)
        if word[-1] == "'":
            return self._mend(word) or self._word(word[:-1], opening=opening) + "'"
        return word

    def _mend(self, word: str) -> str | None:
        for rule in self._endings if word.islower() else ():
            ending = rule.new[1:]
            plain = word.removesuffix(ending) + rule.letters
            if word.endswith(ending) and rule.changes(plain):
                return plain
        return None
