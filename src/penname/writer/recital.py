"""Stop a reply from reciting what its prompt shows of the sample.

The copy guard knows two spellings of the sample. A model with the text before it gets round that by
mixing them, so such a reply is checked word by word as well.
"""

from collections.abc import Callable, Sequence

from penname.engines.base import Prompt
from penname.steering.ngrams import Vocabulary
from penname.style import Style
from penname.text.words import bare_words, word_line

RUN = 11  # no run of this many of the sample's words is written
_PROBE, _STRIDE = 8, 4  # words; a quotation of RUN words holds one whole probe
_TAIL = 48  # tokens: more than RUN words take


def recital_check(
    style: Style, asked: Prompt, vocabulary: Vocabulary, *, primed: bool
) -> Callable[[Sequence[int]], bool] | None:
    """Tells whether a reply's tokens end in a recital. None if the model is shown nothing of the sample."""
    if _quotes(style, asked):

        def recites(tokens: Sequence[int]) -> bool:
            text = vocabulary.text(tokens[-_TAIL:])
            return _ends_in(style.written_words, text) or _ends_in(
                style.plain_words, style.spelling.to_plain(text)
            )

        return recites
    if primed:  # searching the whole sample at every token would be slow
        shown = word_line(" ".join(style.excerpts))
        return lambda tokens: _ends_in(shown, vocabulary.text(tokens[-_TAIL:]))
    return None


def _quotes(style: Style, prompt: Prompt) -> bool:
    words = bare_words(prompt if isinstance(prompt, str) else " ".join(each["content"] for each in prompt))
    probes = [_line(words[at : at + _PROBE]) for at in range(0, len(words) - _PROBE + 1, _STRIDE)]
    return any(probe in style.written_words for probe in probes)


def _ends_in(sample: str, text: str) -> bool:
    """The last word may be unfinished, so it only has to begin as the sample's does."""
    last = bare_words(text)[-RUN:]
    return len(last) == RUN and _line(last) in sample


def _line(words: list[str]) -> str:
    return " " + " ".join(words)
