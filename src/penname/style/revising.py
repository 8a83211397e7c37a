"""Make a style from another, keeping what its user put into it."""

from collections.abc import Sequence

from penname.spelling import Spelling
from penname.style.style import Style, learn


def with_passages(style: Style, passages: Sequence[str]) -> Style:
    """The style of a part of the sample, as for an evaluation: spellings are learned again from that part."""
    part = learn(passages, source="that part of the sample", spelling=_spells(style))
    spelling = part.spelling.corrected(style.corrections, source="the style's corrections")
    return Style(part.passages, spelling, style.language, style.against, dict(style.tuned), style.corrections)


def _spells(style: Style) -> bool:
    return style.spelling.to_dict() != Spelling().to_dict()
