"""Stop a reply from handing back what its prompt shows of the sample.

The tables bar long runs of the sample's words. A model with the text before it gets round that with another
spelling or a synonym, so such a reply is checked word by word as well.
"""

from collections.abc import Callable, Sequence

from penname.style import Style
from penname.text.copying import COPIED_RUN, Copies
from penname.text.subjects import is_subject
from penname.text.words import bare_words

RUN = 11  # no run of this many of the sample's words is written
SHOWN_RUN = 6  # nor of this many from a priming passage
BORROWED = 3  # nor so many of one passage's subject words
_TAIL = 400  # characters: more than RUN words take
_STEM = 5  # letters by which two forms of a word are the same


class Shown:
    """The priming passages, and the subjects that each has alone. Those of the request may be written."""

    def __init__(self, passages: Sequence[str], asked: str) -> None:
        self._passages, self._asked = Copies(passages), Copies([asked])
        stems = [{word[:_STEM] for word in bare_words(each) if is_subject(word)} for each in passages]
        free = {word[:_STEM] for word in bare_words(asked)}
        self._subjects = [own - free.union(*(each for each in stems if each is not own)) for own in stems]

    def borrowed_by(self, text: str) -> bool:
        stems = {word[:_STEM] for word in bare_words(text)}
        return any(len(stems & subjects) >= BORROWED for subjects in self._subjects)

    def ends_in_one(self, text: str) -> bool:
        """Whether the text's last word makes it a copy or a retelling of a passage."""
        words = bare_words(text)
        if self._passages.end(words, SHOWN_RUN) and not self._asked.end(words, SHOWN_RUN):
            return True
        stems = [word[:_STEM] for word in words]
        own = next((each for each in self._subjects if stems and stems[-1] in each), set())
        return len(own.intersection(stems)) >= BORROWED > len(own.intersection(stems[:-1]))


def recital_check(style: Style, asked: str, shown: Sequence[str]) -> Callable[[str], bool] | None:
    """Tells whether a take's last token must go. None if the model is shown nothing of the sample."""
    quoted = len(asked.split()) >= COPIED_RUN and style.copies.longest(asked) >= COPIED_RUN
    passages = Shown(shown, asked)

    def recites(text: str) -> bool:
        if shown and passages.ends_in_one(text):
            return True
        tail = text[-_TAIL:]
        return quoted and any(
            style.copies.end(bare_words(t), RUN) for t in (tail, style.spelling.to_plain(tail))
        )

    return recites if quoted or shown else None
