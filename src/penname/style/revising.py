"""Make a style from an earlier one, keeping what its user put into it."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from penname.style.learning import learn_fields
from penname.style.style import Style

log = logging.getLogger("penname")


def relearn(earlier: Style | None, passages: Sequence[str], *, source: str, spelling: bool = True) -> Style:
    """Make a style of clean passages, which `source` names in errors, to take the place of `earlier` if any.

    What the user put in carries over. What was worked out from the sample, the tuned strengths and the
    stand-ins, carries over only if the sample is the same.
    """
    earlier = earlier or Style(())
    base = replace(earlier, learns_spelling=spelling, corrections=earlier.corrections if spelling else "")
    style = with_passages(base, passages, source)
    if style.passages != earlier.passages:
        style = _of_new_sample(style)
    kept = {"corrections": style.corrections, "comparison text": style.against, "tuned strength": style.tuned}
    if names := [name for name, value in kept.items() if value]:
        log.warning(f"Kept from the earlier style: its {', '.join(names)}.")
    return style


def add_to(style: Style, more: Sequence[str]) -> Style:
    """`style` with those of the passages that it does not have yet."""
    held = set(style.passages)
    new = [passage for passage in more if passage not in held]
    return _of_new_sample(with_passages(style, [*style.passages, *new], "the sample")) if new else style


def with_passages(style: Style, passages: Sequence[str], source: str = "that part of the sample") -> Style:
    """`style` with another sample, from which its spellings are learned again. All else stays."""
    fields = learn_fields(passages, source, style.learns_spelling)
    fields["spelling"] = fields["spelling"].corrected(style.corrections, source="the style's corrections")
    if style.against or style.language == fields["language"]:
        fields["against"] = style.against
    return replace(style, **fields, tuned=dict(style.tuned), name=None, path=None)


def _of_new_sample(style: Style) -> Style:
    if style.tuned:
        log.warning(
            "The sample has changed, so the tuned strength no longer applies. `penname tune` finds one."
        )
    return replace(style, tuned={}, stand_ins=())
