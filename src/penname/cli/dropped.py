"""What a dry run of `penname learn` says of the text that was dropped."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from penname.corpus import Dropped

SHOWN = 5  # pieces for each reason. The longest are shown, since a loss there matters most
WIDTH = 100  # characters of each


def describe_dropped(dropped: Sequence["Dropped"]) -> str:
    by_reason: dict[str, list[Dropped]] = defaultdict(list)
    for piece in sorted(dropped, key=lambda piece: -piece.words):
        by_reason[piece.reason].append(piece)
    several_files = len({piece.source for piece in dropped}) > 1
    lines = []
    for reason, pieces in by_reason.items():
        words = sum(piece.words for piece in pieces)
        lines.append(f"Dropped {words:,} word{'s' * (words != 1)} as {reason}:")
        for piece in pieces[:SHOWN]:
            start = " ".join(piece.text[: 2 * WIDTH].split())
            place = f"{piece.source}: " * several_files
            lines.append(f"    {place}{start[:WIDTH]}{'...' * (len(start) > WIDTH)}")
        if len(pieces) > SHOWN:
            lines.append(f"    and {len(pieces) - SHOWN:,} more")
    return "\n".join(lines) or "Nothing was dropped."
