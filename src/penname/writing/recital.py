"""Stop a reply from reciting what its prompt shows of the sample.

The copy guard knows tokens. A model with the text before it gets round that with a capital, a comma or
another spelling, so such a reply is checked word by word as well.
"""

import re
import weakref
from collections.abc import Callable, Sequence

from penname.engines.base import Prompt
from penname.ngrams import Vocabulary
from penname.style import Style
from penname.writing.excerpts import excerpts

RUN = 11  # no run of this many of the sample's words is written
_PROBE, _STRIDE = 8, 4  # words; a quotation of RUN words holds one whole probe
_TAIL = 48  # tokens: more than RUN words take
_APOSTROPHES = str.maketrans("", "", "'’‘")
_WRITTEN: "weakref.WeakKeyDictionary[Style, str]" = weakref.WeakKeyDictionary()
_PLAIN: "weakref.WeakKeyDictionary[Style, str]" = weakref.WeakKeyDictionary()


def recital_check(
    style: Style, asked: Prompt, vocabulary: Vocabulary, *, primed: bool
) -> Callable[[Sequence[int]], bool] | None:
    """Tells whether a reply's tokens end in a recital. None if the model is shown nothing of the sample."""
    if _quotes(style, asked):
        if style not in _PLAIN:
            _PLAIN[style] = _line(_words(" ".join(style._plain)))
        written, plain = _WRITTEN[style], _PLAIN[style]

        def recites(tokens: Sequence[int]) -> bool:
            text = vocabulary.text(tokens[-_TAIL:])
            return _ends_in(written, text) or _ends_in(plain, style._spelling.to_plain(text))

        return recites
    if primed:  # searching the whole sample at every token would be slow
        shown = _line(_words(" ".join(excerpts(style))))
        return lambda tokens: _ends_in(shown, vocabulary.text(tokens[-_TAIL:]))
    return None


def _quotes(style: Style, prompt: Prompt) -> bool:
    words = _words(prompt if isinstance(prompt, str) else " ".join(each["content"] for each in prompt))
    probes = [_line(words[at : at + _PROBE]) for at in range(0, len(words) - _PROBE + 1, _STRIDE)]
    if probes and style not in _WRITTEN:
        _WRITTEN[style] = _line(_words(" ".join(style.passages)))
    return any(probe in _WRITTEN[style] for probe in probes)


def _ends_in(sample: str, text: str) -> bool:
    """The last word may be unfinished, so it only has to begin as the sample's does."""
    last = _words(text)[-RUN:]
    return len(last) == RUN and _line(last) in sample


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower().translate(_APOSTROPHES))


def _line(words: list[str]) -> str:
    return " " + " ".join(words)
