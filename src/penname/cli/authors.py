"""On a terminal, let the user pick whose words to learn."""

import sys
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from penname.cli import options
from penname.errors import SeveralAuthors
from penname.support.terminal import notice

if TYPE_CHECKING:
    from penname.corpus import Corpus

MOST_LISTED = 20


def read_asking(sources: list[str], selection: options.Selection) -> "Corpus":
    """Read the sources. If they have several authors and someone is there to answer, ask which."""
    from penname.corpus import read_sources

    try:
        return read_sources(sources, **asdict(selection))
    except SeveralAuthors as several:
        if "-" in sources or not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
            raise
        if not (sender := _pick(several.authors)):
            raise
    return read_sources(sources, **asdict(replace(selection, sender=sender)))


def _pick(authors: dict[str, int]) -> str:
    """What to pass as `sender`, or "" if the user gives no answer."""
    numbered = {str(number): name for number, name in enumerate(list(authors)[:MOST_LISTED], 1)}
    notice("The sample has several authors:")
    for number, name in numbered.items():
        notice(f"  {number:>2}. {name} ({authors[name]:,} words)")
    if len(authors) > MOST_LISTED:
        notice(f"      and {len(authors) - MOST_LISTED:,} more")
    while True:
        notice("Whose words should be learned? Type a number or a name, or several with commas between them.")
        answers = [answer.strip() for answer in sys.stdin.readline().split(",")]
        if not any(answer.isdecimal() and answer not in numbered for answer in answers):
            return ", ".join(numbered.get(answer, answer) for answer in answers if answer)
