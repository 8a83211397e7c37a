"""The options of sampling and of loading a model. The command line and the server take theirs from here."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from penname.errors import SettingError
from penname.support.options import check_names, option, options_of


@dataclass(frozen=True, kw_only=True)
class Sampling:
    """How tokens are drawn, after the bias: the penalties, temperature, then top-k, min-p and top-p."""

    seed: int = option(lambda: secrets.randbits(31), "The same seed gives the same text.")
    max_tokens: int = option(300, "The most tokens to write.", 1)
    temperature: float = option(0.6, "0 is greedy.", 0, 100)
    top_k: int = option(64, "Draw from this many of the likeliest tokens; 0 is off.", 0)
    top_p: float = option(0.95, "Draw from the likeliest tokens that hold this share.", 0, 1)
    min_p: float = option(0.0, "Drop tokens under this share of the likeliest one's chance.", 0, 1)
    frequency_penalty: float = option(
        0.0, "Nats off a token for each time that the reply has used it.", -2, 2
    )
    presence_penalty: float = option(0.0, "Nats off a token that the reply has used.", -2, 2)
    repetition_penalty: float = option(1.0, "Divides the logit of a token that the reply has used.", 0.01, 10)
    logit_bias: Mapping[int, float] = field(default_factory=dict)  # nats by token id, as in OpenAI's API
    min_tokens: int = 0  # the end of the text is barred until this many are written

    def __post_init__(self) -> None:
        for each, declared in options_of(self):
            declared.check_number(each.name, getattr(self, each.name), each.type)

    @classmethod
    def of(cls, given: dict[str, Any], **defaults: Any) -> "Sampling":
        """From a caller's keywords. One that is None takes its default."""
        check_names(cls, given)
        return cls(**defaults | {name: value for name, value in given.items() if value is not None})

    def given(self) -> dict[str, Any]:
        """The keywords that `of` would make this from."""
        return {each.name: getattr(self, each.name) for each, _ in options_of(self)}


@dataclass(frozen=True, kw_only=True)
class Loading:
    """How to open a model."""

    engine: str | None = option(None, "transformers, llamacpp, mlx or openai.")
    device: str | None = option(None, "cpu, cuda or mps. [default: the best present]")
    precision: str | None = option(
        None, "For transformers: int8, bfloat16, float16 or float32. [default: what suits the device]"
    )
    model: str | None = option(None, "With a URL: the model's name there.", flags=("--remote-model",))
    tokenizer: str | None = option(None, "With a URL: the model's tokenizer, a Hub id or a folder.")

    @classmethod
    def of(cls, given: dict[str, Any]) -> "Loading":
        check_names(cls, given)
        for name, value in given.items():
            if not isinstance(value, str | None):
                raise SettingError(f"Cannot use {value!r:.80} as {name}. Pass a string.")
        return cls(**given)
