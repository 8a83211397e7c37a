"""Make a style from an earlier one, keeping what its user put into it."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from penname.corpus import read_text_file
from penname.spelling import Spelling
from penname.spelling.corrections import merge_corrections
from penname.style.arguments import Source, as_path
from penname.style.learning import check_comparison
from penname.style.style import Style, learn

_OWN_CORRECTIONS = "the style's corrections"

log = logging.getLogger("penname")


def relearn(
    earlier: Style | None,
    passages: Sequence[str],
    *,
    source: str,
    against: Sequence[str] | None = None,
    spelling: bool | Source = True,
) -> Style:
    """`learn`, for a style that takes the place of `earlier`.

    Its corrections and comparison text carry over unless others are given. What was worked out from its
    sample, the tuned strengths and the stand-ins, carries over only if the sample is the same.
    """
    style = learn(passages, source=source, against=against, spelling=spelling)
    if earlier is None:
        return style
    kept = []
    if earlier.corrections and spelling is True:
        corrected = style.spelling.corrected(earlier.corrections, source=_OWN_CORRECTIONS)
        style = replace(style, spelling=corrected, corrections=earlier.corrections)
        kept.append("corrections")
    if earlier.against and against is None:
        style = replace(style, against=earlier.against)
        kept.append("comparison text")
    if earlier.passages == style.passages:
        style = replace(style, tuned=dict(earlier.tuned), stand_ins=earlier.stand_ins)
        kept += ["tuned strength"] if earlier.tuned else []
    elif earlier.tuned:
        log.warning(
            "The sample has changed, so the tuned strength no longer applies. `penname tune` finds one."
        )
    if kept:
        log.warning(f"Kept from the earlier style: its {', '.join(kept)}.")
    return style


def revise(
    style: Style,
    *,
    more: Sequence[str] = (),
    against: Sequence[str] | None = None,
    corrections: Source | None = None,
) -> Style:
    """`style` with more passages, another comparison text, or a file of further corrections."""
    held = set(style.passages)
    if new := [passage for passage in more if passage not in held]:
        earlier = style
        style = relearn(
            earlier, [*earlier.passages, *new], source="the sample", spelling=earlier.learns_spelling
        )
        if not earlier.learns_spelling:  # its spellings are all corrections
            style = replace(style, spelling=earlier.spelling, corrections=earlier.corrections)
    if against is not None:
        check_comparison(against, "the sample")
        style = replace(style, against=tuple(against))
    if corrections is not None:
        path = as_path(corrections, "a file of corrections")
        text = read_text_file(path)
        corrected = style.spelling.corrected(text, source=path)
        style = replace(style, spelling=corrected, corrections=merge_corrections(style.corrections, text))
    return style


def with_passages(style: Style, passages: Sequence[str]) -> Style:
    """The style of a part of the sample, as for an evaluation: spellings are learned again from that part."""
    spells = style.learns_spelling and style.spelling.to_dict() != Spelling().to_dict()
    part = learn(passages, source="that part of the sample", spelling=spells)
    spelling = part.spelling.corrected(style.corrections, source=_OWN_CORRECTIONS)
    return Style(part.passages, spelling, style.language, style.against, dict(style.tuned), style.corrections)
