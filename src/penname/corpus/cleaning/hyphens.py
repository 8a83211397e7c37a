"""Decide, for each hyphen that ended a line, whether the author wrote it or the typesetter did."""

import re
from collections import Counter

from penname.corpus.cleaning.line_breaks import LINE_END
from penname.text.words import LETTERS

BROKEN = re.compile(rf"(?<![^\W\d_])([^\W\d_]+)-{LINE_END}(?=([^\W\d_]*))")
WORD = re.compile(rf"{LETTERS}(?:-{LETTERS})*")
CONJUNCTIONS = {"and", "or", "und", "oder"}  # "pre- and post-war"
# On the Zipf scale, where 3 is once in a million words. Run-together slips such as "wellknown" lie below.
REAL_WORD = 2.5


def mend_hyphens(passages: list[str]) -> list[str]:
    broken = [pair for passage in passages if LINE_END in passage for pair in BROKEN.findall(passage)]
    if not broken:
        return passages
    words = _vocabulary(passages)
    seen = {(head, tail): _seen_elsewhere(head, tail, words) for head, tail in broken}
    votes = Counter(seen.values())
    # A text that breaks lines only at its own hyphens has no others.
    never_splits = votes["-"] >= 3 and votes["-"] > 3 * votes[""]

    def mend(match: re.Match[str]) -> str:
        head, tail = match.groups()
        joint = seen[head, tail]
        if joint is None:
            chain = match.string.startswith("-", match.end() + len(tail))  # "three-and-twenty"
            joint = (
                "-" if never_splits or (chain and tail in CONJUNCTIONS) else _by_dictionary(head, tail, words)
            )
        return head + joint

    return [
        BROKEN.sub(mend, passage).replace(LINE_END, "") if LINE_END in passage else passage
        for passage in passages
    ]


def _vocabulary(passages: list[str]) -> set[str]:
    tokens: set[str] = set()
    for passage in passages:
        tokens.update(passage.split())
    return set(WORD.findall(" ".join(token for token in tokens if LINE_END not in token).lower()))


def _seen_elsewhere(head: str, tail: str, words: set[str]) -> str | None:
    if f"{head}-{tail}".lower() in words:
        return "-"
    return "" if tail and (head + tail).lower() in words else None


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
