"""Stop a reply from reciting the sample when the prompt quotes it.

The copy guard knows tokens. A model with the text before it gets round that with a capital, a comma or
another spelling, so these replies are checked word by word as well. Others are spared the cost.
"""

import re
import weakref
from collections.abc import Callable, Sequence

from penname.engines.base import Prompt
from penname.ngrams import Vocabulary
from penname.style import Style

RUN = 11  # no run of this many of the sample's words is written
_PROBE, _STRIDE = 8, 4  # words; a quotation of RUN words holds one whole probe
_TAIL = 96  # tokens: more than RUN words take
_APOSTROPHES = str.maketrans("", "", "'’‘")
_WRITTEN: "weakref.WeakKeyDictionary[Style, str]" = weakref.WeakKeyDictionary()


def recital_check(
    style: Style, prompt: Prompt, vocabulary: Vocabulary
) -> Callable[[Sequence[int]], bool] | None:
    """Tells whether a reply's tokens end in a recital. None if the prompt does not quote the sample."""
    words = _words(prompt if isinstance(prompt, str) else " ".join(each["content"] for each in prompt))
    probes = [_line(words[at : at + _PROBE]) for at in range(0, len(words) - _PROBE + 1, _STRIDE)]
    if probes and style not in _WRITTEN:
        _WRITTEN[style] = _line(_words(" ".join(style.passages)))
    if not any(probe in _WRITTEN[style] for probe in probes):
        return None
    written, plain = _WRITTEN[style], _line(_words(" ".join(style._plain)))

    def recites(tokens: Sequence[int]) -> bool:
        text = vocabulary.text(tokens[-_TAIL:])
        return _ends_in(written, text) or _ends_in(plain, style._spelling.to_plain(text))

    return recites


def _ends_in(sample: str, text: str) -> bool:
    """The last word may be unfinished, so it only has to begin as the sample's does."""
    last = _words(text)[-RUN:]
    return len(last) == RUN and _line(last) in sample


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower().translate(_APOSTROPHES))


def _line(words: list[str]) -> str:
    return " " + " ".join(words)
