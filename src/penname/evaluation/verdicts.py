"""Say in plain words what an evaluation shows, and what to do about it."""

from collections.abc import Mapping
from typing import NamedTuple

from penname.evaluation.estimates import LEAST_PARTS, mean
from penname.evaluation.scores import Scores
from penname.text.words import count_words

LEAST_WORDS = 300  # in all the scored texts
LEAST_SAMPLE = 1000  # words; with fewer, the held-out part is a poor picture of the author
CLEAR = 0.5  # the least likeness at which readers have heard the author
LEAST_TOPIC = 0.7  # below this, readers found that replies failed their requests
BROKEN_SLACK = 0.05  # above the plain model's share
FACTS_SLACK = 0.25  # below the plain model's share
FLUENCY_SLACK = 1.1  # a perplexity this near the author's matches it
MOST_COPIED = 0.02

_MORE_REPLIES = "Raise --count or --max-tokens."
_HARMS = {
    "broken": "some replies loop or fall apart",
    "off topic": "the replies stray from what was asked",
    "loses facts": "the replies drop names, numbers or dates that were given",
    "less fluent than the author": "the replies read less easily than the author does",
}


class Verdict(NamedTuple):
    outcome: str  # "too small", "copies", "too strong", "faint" or "works"; for given texts, not "too strong"
    text: str


def objection(row: Scores, plain: Scores, author_fluency: float | None, least_topic: float) -> str | None:
    """The first harm that a setting does to the replies, if it does any."""
    if row.broken > plain.broken + BROKEN_SLACK:
        return "broken"
    if row.topic is not None and row.topic < least_topic:
        return "off topic"
    if row.facts is not None and plain.facts is not None and row.facts < plain.facts - FACTS_SLACK:
        return "loses facts"
    if (row.fluency or 0) > FLUENCY_SLACK * max(author_fluency or 0, plain.fluency or 0):
        return "less fluent than the author"
    return None


def _shortage(row: Scores, sample_words: int, more: str) -> str | None:
    """Why the run is too small to tell, if it is. `more` says how to get more texts."""
    count, words = len(row.texts), count_words(*row.texts)
    if sample_words < LEAST_SAMPLE:
        return f"The sample has {sample_words} words, and it takes {LEAST_SAMPLE:,}. Add more text."
    if words < LEAST_WORDS or "likeness" not in row.intervals:
        return (
            f"It scored {words} words in {count} text{'s' * (count != 1)}, and it takes at least "
            f"{LEAST_WORDS} words in {LEAST_PARTS} texts. {more}"
        )
    return None


def _doubt(row: Scores, more: str) -> str | None:
    """The same, for a run whose texts disagree so much that no voice and a clear one are both likely."""
    low, high = row.intervals["likeness"]
    return (
        f"Likeness may be anything from {low:z.2f} to {high:.2f}. {more}"
        if low <= 0 and high >= CLEAR
        else None
    )


def of_style(
    rows: Mapping[str, Scores], author_fluency: float | None, strength: float, sample_words: int
) -> Verdict:
    """The first row is the style's."""
    own = next(iter(rows.values()))
    if own.copied > MOST_COPIED:
        return Verdict("copies", f"{_copying(own)} Use the default method, or a lower --strength.")
    if short := _shortage(own, sample_words, _MORE_REPLIES):
        return _too_small(short)
    if harm := objection(own, rows["plain"], author_fluency, LEAST_TOPIC):
        advice = f"Try --strength {0.7 * strength:.2g}, or let `penname tune` choose."
        return Verdict("too strong", f"The style is too strong: {_HARMS[harm]}. {advice}")
    if doubt := _doubt(own, _MORE_REPLIES):
        return _too_small(doubt)
    rival = _against_pasting(own, rows["pasted"]) if "pasted" in rows else ""
    if (own.likeness or 0) < CLEAR:
        advice = (
            f"Try --strength {max(1.5 * strength, 1):.2g}, or a sample that keeps to one kind of writing."
        )
        return Verdict("faint", f"The voice is faint: {_way(own)}. {rival}{advice}")
    return Verdict(
        "works",
        f"The style works: {_way(own)}, and they keep to what was asked. {rival}"
        "A reader is harder to please than a score, so read a few: --report shows them.",
    )


def of_texts(own: Scores, sample_words: int) -> Verdict:
    more = "Give more paragraphs."
    if own.copied > MOST_COPIED:
        return Verdict("copies", f"{_copying(own)} Leave those passages out, and score the rest.")
    if short := _shortage(own, sample_words, more) or _doubt(own, more):
        return _too_small(short)
    if (own.likeness or 0) < CLEAR:
        return Verdict("faint", f"The voice is faint: {_way(own)}. `penname rewrite` can bring them nearer.")
    caution = "That does not show who wrote them: a similar author can score as high."
    return Verdict("works", f"The author's habits are there: {_way(own)}. {caution}")


def of_tuning(strength: float, row: Scores, harm: str | None, sample_words: int) -> str:
    choice = f"The chosen strength is {strength:g}."
    if short := _shortage(row, sample_words, _MORE_REPLIES) or _doubt(row, _MORE_REPLIES):
        return f"{choice} But this run is too small to tell. {short}"
    if harm:
        return f"{choice} Even at this, the weakest, {_HARMS[harm]}. Try weaker --strengths."
    return f"{choice} At it, {_way(row)}."


def _too_small(reason: str) -> Verdict:
    return Verdict("too small", f"This run is too small to tell. {reason}")


def _copying(own: Scores) -> str:
    return f"The texts copy the sample, up to {own.longest_copy} words in a row."


def _way(own: Scores) -> str:
    low, _ = own.intervals["likeness"]
    if low <= 0:
        return "the texts are not clearly nearer the author than the plain model's"
    way = "all" if (own.likeness or 0) >= 1 else f"{own.likeness:.0%} of"
    return f"in common words and punctuation, the texts go {way} the way from the plain model to the author"


def _against_pasting(own: Scores, pasted: Scores) -> str:
    """Each prompt is compared with itself, which takes out what the prompt does to both."""
    pairs = zip(own.likenesses, pasted.likenesses, strict=True)
    lead = mean([ours - theirs for ours, theirs in pairs if ours is not None and theirs is not None])
    low, high = (lead and lead.interval) or (0, 0)
    if low > 0:
        return "That is nearer than pasting the sample into the prompt. "
    if high < 0:
        return "Pasting the sample into the prompt comes nearer, so with this model you may prefer that. "
    return "This run cannot tell that from pasting the sample into the prompt. "
