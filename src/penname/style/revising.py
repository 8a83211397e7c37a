"""Make a style from an earlier one, keeping what its user put into it."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from penname.corpus import Exchange
from penname.style.learning import learn_fields
from penname.style.style import Style

_STOCK_PHRASE = 30  # characters; a shorter passage, such as a greeting, may stand in any message

log = logging.getLogger("penname")


def relearn(
    earlier: Style | None,
    passages: Sequence[str],
    *,
    source: str,
    spelling: bool = True,
    exchanges: Sequence[Exchange] = (),
) -> Style:
    """Make a style of clean passages, which `source` names in errors, to take the place of `earlier` if any.

    What the user put in carries over. What was worked out from the sample, the tuned strengths and the
    stand-ins, carries over only if the sample is the same.
    """
    earlier = earlier or Style(())
    base = replace(
        earlier,
        learns_spelling=spelling,
        corrections=earlier.corrections if spelling else "",
        exchanges=(*exchanges, *(each for each in earlier.exchanges if each.edited)),
    )
    style = _learned(base, [*passages, *(edit.passage for edit in earlier.edits if edit.passage)], source)
    if tuple(passages) != without_edits(earlier).passages:
        style = _of_new_sample(style)
    kept = {
        "corrections": style.corrections,
        "comparison text": style.against,
        "tuned strength": style.tuned,
        "sign-off": style.sign_off,
        "never list": style.never,
        "edits": style.edits,
    }
    if names := [name for name, value in kept.items() if value]:
        log.warning(f"Kept from the earlier style: its {', '.join(names)}.")
    return style


def add_to(style: Style, more: Sequence[str], exchanges: Sequence[Exchange]) -> Style:
    """`style` with those of the passages and exchanges that it does not have yet."""
    style = replace(style, exchanges=tuple(dict.fromkeys([*style.exchanges, *exchanges])))
    held = set(style.passages)
    if not (new := [passage for passage in more if passage not in held]):
        return style
    style.check_has_sample()
    return _of_new_sample(_learned(style, [*style.passages, *new], "the sample"))


def without_edits(style: Style) -> Style:
    while style.edits:
        style = style.without_edit(-1)
    return style


def with_passages(style: Style, passages: Sequence[str]) -> Style:
    """The style of a part of the sample, as for an evaluation. No exchange shows it the rest."""
    rest = [each for each in {*style.passages} - {*passages} if len(each) > _STOCK_PHRASE]
    unseen = tuple(each for each in style.exchanges if not any(passage in each.text for passage in rest))
    return _learned(replace(style, exchanges=unseen), passages, "that part of the sample")


def _learned(style: Style, passages: Sequence[str], source: str) -> Style:
    """`style` with another sample, from which its spellings are learned again. All else stays."""
    fields = learn_fields(passages, source, style.learns_spelling)
    fields["spelling"] = fields["spelling"].corrected(style.corrections, source="the style's corrections")
    if style.against or style.language == fields["language"]:
        fields["against"] = style.against
    return replace(style, **fields, tuned=dict(style.tuned), counts={}, name=None, path=None)


def _of_new_sample(style: Style) -> Style:
    if style.tuned:
        log.warning(
            "The sample has changed, so the tuned strength no longer applies. `penname tune` finds one."
        )
    return replace(style, tuned={}, stand_ins=())
