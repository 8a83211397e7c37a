"""What a strength means to each stage. No other module reshapes it."""

import math
import numbers
from collections.abc import Iterable

from penname.errors import SettingError

MAX_STRENGTH = 10
HEADROOM = 0.8  # how much more than strength 1 any strength can give
GAIN = 1.1  # of the tables, at strength 1
# A primed model is part of the way there, so the same bias would overshoot into phrases that say nothing.
PRIMED_SHARE = 0.65
# Of guidance, at strength 1. Only the ratio of WEIGHT to PRIMED_SHARE matters much: both are scaled to reach
# DIVERGENCE.
WEIGHT, DIVERGENCE, FLOOR = 0.6, 0.3, 0.04
ANCHOR = 0.35  # the bare row's say in how a reply opens
# What each take at a text gets of the wording's strength, since it is mostly the style that bends a fact.
TAKE_SHARES = (1.0, 0.6, 0.3)


def check_strength(strength: float) -> float:
    if not isinstance(strength, numbers.Real) or not abs(strength) <= MAX_STRENGTH:
        raise SettingError(
            f"Cannot use {strength!r} as the strength: the limit is a number from -{MAX_STRENGTH} to "
            f"{MAX_STRENGTH}. 1 is the recommended amount, and 0 is off."
        )
    return float(strength)


def blend_size(weights: Iterable[float]) -> float:
    """What a blend's weights multiply the strength by: the sum of those that pull the same way."""
    weights = list(weights)
    return max(sum(each for each in weights if each > 0), -sum(each for each in weights if each < 0))


def level(strength: float) -> float:
    """The strength in effect. Past 1 it levels off, since more only garbles the text."""
    size = abs(strength)
    return math.copysign(size if size <= 1 else 1 + HEADROOM * math.tanh(size - 1), strength)


def gain(strength: float) -> float:
    """What the tables are multiplied by."""
    return GAIN * level(strength)


def ramp(strength: float) -> float:
    """What the guards' amounts and the spelling's rates are multiplied by."""
    return min(abs(strength), 1)


def guidance_amounts(strength: float) -> dict[str, float]:
    """Fields of `Guidance`. Below strength 1 it takes back part of what the priming did."""
    size = abs(level(strength))
    return {
        "weight": WEIGHT * size,
        "floor": FLOOR * min(size, 1 / size) ** 2,
        "divergence": DIVERGENCE * size**2,
        "retreat": 1 - ramp(strength),
        "anchor": ANCHOR + 1 - ramp(strength),
    }
