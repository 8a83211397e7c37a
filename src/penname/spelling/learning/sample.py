"""A text as a stream of lower-case words and marks, with names and numbers masked."""

import re
from collections import Counter
from collections.abc import Sequence

from penname.spelling.prose import TECHNICAL
from penname.text.exact import exact_spans
from penname.text.sentences import TITLES
from penname.text.spans import split_at
from penname.text.words import CLIPPED_WORD

NAME, NUMBER, STOP = "<name>", "<number>", "."

_TOKEN = re.compile(rf'{CLIPPED_WORD}|[,.!?;:"\n0—]')
_MARKS = {",": ",", ";": ",", "—": ",", "0": NUMBER} | dict.fromkeys('.!?:"\n', STOP)
_QUOTE_SLACK = 8  # how far past the usual share of quoted words a word may be, and still be only quoted


class Sample:
    """`tokens` in order, their `counts`, and how often each was written in `lower` case or as a `name`."""

    def __init__(self, passages: Sequence[str]) -> None:
        text = "\n".join(map(_without_exact, passages))
        text = text.replace("’", "'").replace("‘", "'").replace("“", '"').replace("”", '"')
        self.text = _mask_technical(text)
        self.lower: Counter[str] = Counter()
        self.name: Counter[str] = Counter()
        self.tokens = self._read(_TOKEN.findall(self.text))
        self.size = max(1, self.text.count(" ") + len(passages))
        # Single quotes look like dropped letters. Those that close after a mark show how common they are.
        self.quoted_share = (len(re.findall(r"[.,!?;]'(?!\w)", self.text)) + 1) / self.size
        self._drop_quote_marks()
        self.counts = Counter(self.tokens)

    def _read(self, raw: list[str]) -> list[str]:
        counts = Counter(raw)
        self.lower.update({word: count for word, count in counts.items() if word.islower()})
        plainly = {word: _MARKS.get(word) or (word if word.islower() else "") for word in counts}
        tokens = [STOP, *map(plainly.__getitem__, raw), STOP]
        for at in [at for at, token in enumerate(tokens) if not token]:
            word = raw[at - 1]
            tokens[at] = token = word.lower()
            if word in TITLES and raw[at : at + 1] == ["."]:
                tokens[at] = tokens[at + 1] = NAME
            elif tokens[at - 1] != STOP and word[0] != "'":
                self.name[token] += 1
                if len(token.partition("'")[0]) > 2:  # "I", and what may stand for it, has a capital anywhere
                    tokens[at] = NAME
        return tokens

    def _drop_quote_marks(self) -> None:
        counts = Counter(self.tokens)
        bare = {}
        for word in [word for word in counts if "'" in (word[0], word[-1])]:
            for inner in (word.removeprefix("'"), word.removesuffix("'"), word.strip("'")):
                limit = 1 + _QUOTE_SLACK * self.quoted_share * counts[inner]
                if inner != word and counts[inner] and counts[word] <= limit:
                    bare[word] = inner
                    self.lower[inner] += self.lower.pop(word, 0)
                    break
        self.tokens = list(map(bare.get, self.tokens, self.tokens))


def _without_exact(passage: str) -> str:
    return "".join(" 0 " if exact else part for part, exact in split_at(passage, exact_spans(passage)))


def _mask_technical(text: str) -> str:
    spaced = list(filter(None, text.replace("\n", " \n ").replace("--", "—").replace("—", " — ").split(" ")))
    masks = {chunk: _mask(chunk) for chunk in set(spaced) if not chunk.isalpha()}
    return " ".join(map(masks.get, spaced, spaced))


def _mask(chunk: str) -> str:
    if len(chunk) > 60 or TECHNICAL.search(chunk):
        return "0" + (chunk[-1] if chunk[-1] in ",.!?" else "")
    # The pieces of "x-ray" and "re-use" are not words that stand alone.
    return (
        re.sub(r"\b\w{1,3}-[\w']+|-\w{1,2}\b|^\(?\w{1,3}\)", " 0 ", chunk)
        if "-" in chunk or ")" in chunk
        else chunk
    )
