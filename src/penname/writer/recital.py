"""Stop a reply from handing back what its prompt shows of the sample.

The copy guard bars long runs of the sample's words. A model with the text before it gets round that with
another spelling or a synonym, so such a reply is checked word by word as well.
"""

from collections.abc import Callable, Sequence

from penname.engines.base import Prompt
from penname.steering.ngrams import Vocabulary
from penname.style import Style
from penname.text.words import bare_words, word_line
from penname.writer.reading import is_subject

RUN = 11  # no run of this many of the sample's words is written
SHOWN_RUN = 6  # nor of this many from a priming passage
BORROWED = 3  # nor so many of one passage's subject words
_PROBE, _STRIDE = 8, 4  # words; a quotation of RUN words holds one whole probe
_TAIL = 48  # tokens: more than RUN words take
_STEM = 5  # letters by which two forms of a word are the same

Check = Callable[[Sequence[int]], bool]


class Shown:
    """The priming passages, and the subjects that each has alone. Those of the request may be written."""

    def __init__(self, passages: Sequence[str], asked: str) -> None:
        self._line, self._asked = word_line(" ".join(passages)), word_line(asked)
        stems = [{word[:_STEM] for word in bare_words(each) if is_subject(word)} for each in passages]
        free = {word[:_STEM] for word in self._asked.split()}
        self._subjects = [own - free.union(*(each for each in stems if each is not own)) for own in stems]

    def borrowed_by(self, text: str) -> bool:
        stems = {word[:_STEM] for word in bare_words(text)}
        return any(len(stems & subjects) >= BORROWED for subjects in self._subjects)

    def ends_in_one(self, text: str) -> bool:
        """Whether the text's last word makes it a copy or a retelling of a passage."""
        words = bare_words(text)
        if _ends_in(self._line, words, SHOWN_RUN) and not _ends_in(self._asked, words, SHOWN_RUN):
            return True
        stems = [word[:_STEM] for word in words]
        own = next((each for each in self._subjects if stems and stems[-1] in each), set())
        return len(own.intersection(stems)) >= BORROWED > len(own.intersection(stems[:-1]))


def recital_check(style: Style, asked: Prompt, vocabulary: Vocabulary, shown: Sequence[str]) -> Check | None:
    """Tells whether a reply's last token must go. None if the model is shown nothing of the sample."""
    request = asked if isinstance(asked, str) else " ".join(each["content"] for each in asked)
    quoted, passages = _quotes(style, request), Shown(shown, request)

    def recites(tokens: Sequence[int]) -> bool:
        if shown and passages.ends_in_one(vocabulary.text(tokens[-4 * _TAIL :])):
            return True
        text = vocabulary.text(tokens[-_TAIL:])
        return quoted and (
            _ends_in(style.written_words, bare_words(text), RUN)
            or _ends_in(style.plain_words, bare_words(style.spelling.to_plain(text)), RUN)
        )

    return recites if quoted or shown else None


def copies(style: Style, text: str, run: int) -> bool:
    """Whether the text has so many of the sample's words in a row."""
    words = bare_words(text)
    return any(_ends_in(style.plain_words, words[:end], run) for end in range(run, len(words) + 1))


def _quotes(style: Style, request: str) -> bool:
    words = bare_words(request)
    probes = [_line(words[at : at + _PROBE]) for at in range(0, len(words) - _PROBE + 1, _STRIDE)]
    return any(probe in style.written_words for probe in probes)


def _ends_in(line: str, words: list[str], run: int) -> bool:
    """The last word may be unfinished, so it only has to begin as the sample's does."""
    return len(words) >= run and _line(words[-run:]) in line


def _line(words: list[str]) -> str:
    return " " + " ".join(words)
