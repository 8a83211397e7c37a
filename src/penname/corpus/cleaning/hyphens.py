"""Decide, for each hyphen that ended a line, whether the author wrote it or the typesetter did."""

import re

from penname.corpus.cleaning.line_breaks import LINE_END
from penname.text.words import LETTERS

BROKEN = re.compile(rf"(?<![^\W\d_])([^\W\d_]+)-{LINE_END}(?=([^\W\d_]*)(-?))")
WORD = re.compile(rf"{LETTERS}(?:-{LETTERS})*")
CONJUNCTIONS = {"and", "or", "und", "oder"}  # "pre- and post-war"
# On the Zipf scale, where 3 is once in a million words. Run-together slips such as "wellknown" lie below.
REAL_WORD = 2.5


def mend_hyphens(passages: list[str]) -> list[str]:
    if not any(LINE_END in passage for passage in passages):
        return passages
    tokens = {token for passage in passages for token in passage.split() if LINE_END not in token}
    words = set(WORD.findall(" ".join(tokens).lower()))
    # A text that breaks lines only at its own hyphens has no others.
    broken = [found for passage in passages if LINE_END in passage for found in BROKEN.findall(passage)]
    own = sum(f"{head}-{tail}".lower() in words for head, tail, _ in broken)
    split = sum(f"{head}{tail}".lower() in words for head, tail, _ in broken)

    def mend(match: re.Match[str]) -> str:
        head, tail, more = match.groups()
        if f"{head}-{tail}".lower() in words or (more and tail in CONJUNCTIONS):  # "three-and-twenty"
            return head + "-"
        if tail and (head + tail).lower() in words:
            return head
        return head + ("-" if own > max(2, 3 * split) else _by_dictionary(head, tail, words))

    return [BROKEN.sub(mend, each).replace(LINE_END, "") if LINE_END in each else each for each in passages]


def _by_dictionary(head: str, tail: str, words: set[str]) -> str:
    if len(head) == 1 or not tail or (tail[0].isupper() and not head.isupper()):
        return "-"
    from wordfreq import zipf_frequency

    joined, first, second = (zipf_frequency(word, "en") for word in (head + tail, head, tail))
    if joined >= REAL_WORD:
        return ""
    if tail in CONJUNCTIONS:
        return "- "
    # Fragments such as "con" and "ing" are in the word list too, but a compound's parts are longer.
    if joined and min(len(head), len(tail)) < 4 and not {head.lower(), tail.lower()} <= words:
        return ""
    whole = (first >= REAL_WORD or head.lower() in words) and (second >= REAL_WORD or tail.lower() in words)
    return "-" if whole else ""
