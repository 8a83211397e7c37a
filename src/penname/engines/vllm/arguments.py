"""What a request asks of the plug-in, and whether it may."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from penname.errors import SettingError
from penname.steering import check_strength
from penname.steering.methods import METHODS, Method, as_method
from penname.style.library import Library, blend_weights

# vLLM's fields that can bar the model's own choices.
_SILENCING = ("logit_bias", "allowed_token_ids", "bad_words", "structured_outputs")
REFUSED = "[Refused by penname]"  # opens the reply to a request that vLLM had already accepted


@dataclass(frozen=True)
class Arguments:
    weights: dict[str, float]  # by the style's name
    strength: float
    method: Method
    share: float

    @classmethod
    def of(cls, sampling_params: Any, *, logprobs_show_bias: bool = False) -> "Arguments | None":
        """None without a `style`: the other keys may then be another plug-in's."""
        given = {key: value for key, value in (sampling_params.extra_args or {}).items() if value is not None}
        if "style" not in given:
            return None
        share = given.get("share", 1.0)
        if not isinstance(share, int | float) or not 0 <= share <= 1:
            raise SettingError(f"Cannot use {share!r:.80} as the share. Pass a number from 0 to 1.")
        method = as_method(str(given["method"]) if "method" in given else None)
        strength = check_strength(given.get("strength", 1.0))
        asked = cls(blend_weights(given["style"]), strength, method, share)
        for name in sorted(asked.weights.keys() - _open_styles()):
            if risk := asked._risk(name, sampling_params, logprobs_show_bias):
                raise SettingError(
                    f"Cannot use {risk} with the style {name[:80]!r}, since that could reveal its sample. "
                    "Leave it out, or ask the operator to add the style to PENNAME_OPEN_STYLES."
                )
        return asked

    def _risk(self, name: str, sampling_params: Any, logprobs_show_bias: bool) -> str | None:
        """What in this request would let the style's tables, and not the model, choose the words."""
        logprobs = sampling_params.logprobs is not None or sampling_params.logprob_token_ids
        risks = {
            f"the method {self.method.name}": self.method.published,
            "a weight past 1": abs(self.weights[name]) > 1,  # it would magnify words that are tempered
            "a negative weight at a negative strength": max(self.weights[name], self.strength) < 0,
            **{field: getattr(sampling_params, field) for field in _SILENCING},
            "logprobs": logprobs_show_bias and logprobs,
        }
        return next((risk for risk, present in risks.items() if present), None)


def served_library() -> Library:
    folder = os.environ.get("PENNAME_STYLES")
    return Library(Path(folder).expanduser() if folder else None)


def methods_for(name: str) -> list[Method]:
    """The methods that a client may use with this style."""
    methods = [kind() for kind in METHODS.values()]
    return [method for method in methods if not method.published or name in _open_styles()]


def _open_styles() -> set[str]:
    return {name.strip() for name in os.environ.get("PENNAME_OPEN_STYLES", "").split(",")}
