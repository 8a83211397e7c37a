"""Stand-ins: passages that the model wrote in a voice, to prime with where the sample must stay unseen."""

import contextlib
import logging
import threading
from collections.abc import Callable, Sequence

from penname.engines.options import Sampling
from penname.errors import PennameError
from penname.style import Style
from penname.text.sentences import split_sentences
from penname.text.words import count_words
from penname.writer.borrowing import Shown
from penname.writer.output import Output
from penname.writer.request import Request

# Subjects that say nothing of anyone's life.
_REQUESTS = (
    "Say what you think of long walks.",
    "Explain how to light a fire.",
    "Tell about a time you got lost in a wood.",
    "Ask someone to lend you a ladder.",
    "Describe the sea in winter.",
    "Is it better to rise early or late?",
    "Thank someone for a basket of apples.",
    "Explain why clocks run slow.",
)
_TOKENS = 96
_LEAST_WORDS = 20

log = logging.getLogger("penname")

WriteAll = Callable[[Sequence[Request]], list[Output]]


def write_stand_ins(style: Style, write_all: WriteAll) -> tuple[str, ...]:
    """`write_all` shows the model the sample. What it copies or borrows from that is left out."""
    sampling = Sampling(seed=0, max_tokens=_TOKENS, min_tokens=2 * _LEAST_WORDS)
    outputs = write_all(
        [Request(prompt=each, style=style, strength=1, brief=False, sampling=sampling) for each in _REQUESTS]
    )
    passages = []
    for request, output in zip(_REQUESTS, outputs, strict=True):
        sentences = list(split_sentences(output.plain_text.strip()))
        whole = sentences if output.finish_reason == "stop" else sentences[:-1] or sentences
        shown = Shown(style.excerpts, request)
        text = "".join(style.cleared(["".join(whole)]))
        if count_words(text) >= _LEAST_WORDS and not shown.borrowed_by(text):
            passages.append(text)
    return tuple(passages)


class StandIns:
    """Writes a style's stand-ins the first time that they are needed, and keeps them with it."""

    def __init__(self) -> None:
        self._written: dict[str, tuple[str, ...]] = {}
        self._lock = threading.Lock()

    def of(self, style: Style, write_all: WriteAll | None) -> tuple[str, ...]:
        """With no `write_all`, there is no model that may see the sample."""
        if style.stand_ins or style.digest in self._written:
            return style.cleared(style.stand_ins) or self._written.get(style.digest, ())
        if write_all is None:
            self._written[style.digest] = ()
            log.warning(
                "The voice will be faint, since an endpoint is not shown the sample. "
                "Run `penname rehearse STYLE` once, and it is shown model-written stand-ins."
            )
            return ()
        with self._lock:
            if style.digest not in self._written:
                self._written[style.digest] = write_stand_ins(style, write_all)
                with contextlib.suppress(PennameError):  # a read-only folder only costs time
                    style.amend(stand_ins=self._written[style.digest])
        return self._written[style.digest]
