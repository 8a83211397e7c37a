"""Choose the short passages that show a style best and give away the least."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from penname.spelling import Spelling
from penname.text.dictionary import dictionary
from penname.text.keyness import ratio
from penname.text.names import identifying_spans
from penname.text.plain_voice import shipped_voice
from penname.text.sentences import split_sentences
from penname.text.spans import covered
from penname.text.words import CAST, count_words, spread, words_and_marks

COUNT = 8
SHORTEST, LONGEST = 45, 90  # words
_MOST_CHARACTERS = 120_000  # of a large sample, evenly spread, are searched
_MARKS = 250  # the commonest words and marks, by which a passage is scored
_WORN = 0.75  # what is left of a mark's worth each time that a chosen passage has it
_QUOTES = str.maketrans("", "", '"“”')  # a reply to a passage that is a speech would open with one


class _Sentence(NamedTuple):
    text: str
    size: int  # words
    opens: bool  # its paragraph
    identifies: bool


class _Run(NamedTuple):
    sentences: range
    text: str
    words: list[str]
    merit: float  # apart from its marks


def choose_excerpts(sample: Sequence[str], spelling: Spelling) -> list[str]:
    """Runs of whole sentences in plain spelling, free of names, numbers and addresses; the best first.

    Each is the one that shows the most of the author's habits that the earlier ones have not.
    """
    passages = [spelling.to_plain(text) for text in spread(sample, _MOST_CHARACTERS)]
    sentences, worth = list(_sentences(passages)), _worth(passages)
    runs = list(_runs(sentences, SHORTEST, gaps=False))
    if len(runs) < COUNT:  # short messages, or names everywhere
        runs = list(_runs(sentences, SHORTEST, gaps=True)) or list(_runs(sentences, 1, gaps=True))
    chosen: list[str] = []
    while runs and len(chosen) < COUNT:
        best = max(runs, key=lambda run: _score(run, worth))
        chosen.append(best.text)
        worth |= {word: worth[word] * _WORN for word in worth.keys() & best.words}
        runs = [run for run in runs if not set(run.sentences) & set(best.sentences)]
    return chosen


def _sentences(passages: list[str]) -> Iterator[_Sentence]:
    whole, at = "\0".join(passages), 0
    identifying = covered(len(whole), identifying_spans(whole))
    for passage in passages:
        for number, text in enumerate(split_sentences(passage)):
            size = max(count_words(text), len(text) // 12)
            yield _Sentence(text, size, number == 0, any(identifying[at : at + len(text)]))
            at += len(text)
        at += 1


def _runs(sentences: list[_Sentence], shortest: int, *, gaps: bool) -> Iterator[_Run]:
    """From each sentence on, to the end of a paragraph if that is long enough. gaps: skip what identifies."""
    nouns = dictionary().nouns
    for start, first in enumerate(sentences):
        text, size, end = "", 0, start
        for each in sentences[start : start + LONGEST]:
            if each.identifies and not (gaps and text):
                break
            if size + each.size > LONGEST or (each.opens and size >= SHORTEST):
                break
            end += 1
            if not each.identifies:
                text, size = text + "\n\n" * each.opens + each.text, size + each.size
        if size >= shortest:
            words, text = words_and_marks(text), text.translate(_QUOTES).strip()
            # A reply borrows the subjects of its priming, and takes after one that starts in mid-thought.
            subjects = len(nouns.intersection(words)) / 4 + 1.5 * words.count('"')
            yield _Run(range(start, end), text, words, 2 * (first.opens - text.count("\n\n")) - subjects)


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
