"""Choose the short passages that show a style best and give away the least."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from penname.spelling import Spelling
from penname.text.confided import confided_spans, confiding, is_fiction
from penname.text.dictionary import dictionary
from penname.text.keyness import ratio
from penname.text.names import identifying_spans
from penname.text.plain_voice import shipped_voice
from penname.text.sentences import split_sentences
from penname.text.spans import covered
from penname.text.words import CAST, count_words, spread, stride, words_and_marks

COUNT = 8
_SHORTEST = (45, 25, 8, 1)  # words
_LONGEST = 90
_MOST_CHARACTERS = 120_000  # of a large sample, evenly spread, are searched
_CONTEXT_CHARACTERS = 5000
_MARKS = 250  # the commonest words and marks, by which a passage is scored
_WORN = 0.75  # what is left of a mark's worth each time that a chosen passage has it
_SPOKEN = 2.5
_QUOTES = str.maketrans("", "", '"“”')  # a reply to a passage that is a speech would open with one


class _Sentence(NamedTuple):
    text: str
    size: int  # words
    opens: bool  # its paragraph
    identifies: bool
    passage: int
    confides: float


class _Run(NamedTuple):
    sentences: range
    text: str
    words: list[str]
    merit: float  # apart from its marks
    whole: bool  # it is all of its passage

    def is_apart(self, other: "_Run") -> bool:
        return self.sentences.stop <= other.sentences.start or other.sentences.stop <= self.sentences.start


def choose_excerpts(sample: Sequence[str], spelling: Spelling) -> list[str]:
    return [text for _, text in choose(sample, spelling, shortest=_SHORTEST, longest=_LONGEST)]


def choose(
    sample: Sequence[str],
    spelling: Spelling,
    *,
    shortest: Sequence[int],
    longest: int,
    whole: bool = False,
    spoken: bool = False,
) -> list[tuple[int, str]]:
    """Runs of one passage's sentences, in plain spelling and free of what is private; the best first.

    Each is the one that shows the most of the author's habits that the earlier ones have not, and comes with
    its passage's place. shortest: lengths in words, of which a later one is used if too few are that long.
    whole: take only whole passages. spoken: prefer those in which an "I" speaks to a "you", as in a message.
    """
    passages = [spelling.to_plain(text) for text in spread(sample, _MOST_CHARACTERS)]
    personal = not is_fiction("\n\n".join(passages))
    sentences, worth = list(_sentences(passages, personal=personal)), _worth(passages)
    chosen: list[_Run] = []
    for least in shortest:
        runs = list(_runs(sentences, least, longest)) if len(chosen) < COUNT else []
        runs = [_as_spoken(run) if spoken else run for run in runs if run.whole or not whole]
        while len(chosen) < COUNT and (runs := [run for run in runs if all(map(run.is_apart, chosen))]):
            chosen.append(max(runs, key=lambda run: _score(run, worth)))
            worth |= {word: worth[word] * _WORN for word in worth.keys() & chosen[-1].words}
    step = stride(sample, _MOST_CHARACTERS)
    return [(step * sentences[run.sentences.start].passage, run.text) for run in chosen]


def context_of(sample: Sequence[str]) -> Sequence[str]:
    """Enough of it to help tell what is a name in another text."""
    return spread(sample, _CONTEXT_CHARACTERS)


def without_private(text: str, sample: Sequence[str]) -> str:
    """The text, less the sentences that no prompt may hold."""
    passages = [text, *context_of(sample)] if text else []
    own = takewhile(lambda each: not each.passage, _sentences(passages, personal=True))
    return "".join(each.text for each in own if not each.identifies).strip()


def _sentences(passages: list[str], *, personal: bool) -> Iterator[_Sentence]:
    whole, at = "\0".join(passages), 0
    identifying = covered(len(whole), identifying_spans(whole) + (confided_spans(whole) if personal else []))
    for place, passage in enumerate(passages):
        for number, text in enumerate(split_sentences(passage)):
            size = max(count_words(text), len(text) // 12)
            identifies = any(identifying[at : at + len(text)])
            confides = confiding(text) if personal and not identifies else 0
            yield _Sentence(text, size, number == 0, identifies, place, confides)
            at += len(text)
        at += 1


def _runs(sentences: list[_Sentence], shortest: int, longest: int) -> Iterator[_Run]:
    """From each sentence on, to the end of its paragraph if nothing stops it sooner."""
    nouns = dictionary().nouns
    for start, first in enumerate(sentences):
        text, size, end = "", 0, start
        for each in sentences[start : start + longest]:
            if each.identifies or size + each.size > longest or (each.opens and text):
                break
            text, size, end = text + each.text, size + each.size, end + 1
        if size >= shortest:
            words, text = words_and_marks(text), text.translate(_QUOTES).strip()
            # A reply borrows the subjects of its priming, and takes after one that starts in mid-thought.
            subjects = len(nouns.intersection(words)) / 4 + 1.5 * words.count('"')
            whole = first.opens and (end == len(sentences) or sentences[end].opens)
            merit = (
                2 * first.opens + whole - subjects - sum(each.confides for each in sentences[start:end]) / 2
            )
            yield _Run(range(start, end), text, words, merit, whole)


def _as_spoken(run: _Run) -> _Run:
    persons = {word.partition("'")[0] for word in run.words} & {"i", "you"}
    return run._replace(merit=run.merit + _SPOKEN * len(persons))


def _worth(passages: list[str]) -> dict[str, float]:
    """How much each of the sample's commonest words and marks says "this author"."""
    own, plain = (Counter(words_and_marks(" ".join(each))) for each in (passages, shipped_voice().passages))
    sizes, nouns = (own.total(), plain.total()), dictionary().nouns
    return {
        word: min(max(math.log(ratio(uses, sizes[0], plain[word], sizes[1])), -1), 2)
        for word, uses in own.most_common(_MARKS)
        if word not in CAST and word not in nouns
    }


def _score(run: _Run, worth: dict[str, float]) -> float:
    marks = sum(worth.get(word, 0) for word in dict.fromkeys(run.words))
    return (marks + run.merit) / (len(run.words) + 40)
