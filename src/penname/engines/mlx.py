"""The MLX engine: a logits processor for anyone's `mlx_lm.generate()`, and a generator for ours."""

import logging
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from penname.engines.base import Job, Prompt, Step
from penname.engines.pretrained import encode_prompt, loading
from penname.engines.stepwise import Reader, bias_for, write_in_turn
from penname.errors import ModelError, SettingError, require
from penname.steering import HISTORY, Compiler, Steering
from penname.steering.methods import Method
from penname.steering.ngrams import Vocabulary
from penname.style import Blend, Style

if TYPE_CHECKING:
    import mlx.core as mx

__all__ = ["logits_processor"]

_PREFILL_TOKENS = 512  # read per forward pass, which bounds the memory of a long prompt

log = logging.getLogger("penname")


def logits_processor(
    style: Style | Blend | None,
    tokenizer: Any,
    *,
    strength: float = 1.0,
    method: Method | str | None = None,
    prefix: Sequence[int] = (),
) -> "StyleLogitsProcessor":
    """Make a processor for `mlx_lm.generate(..., logits_processors=[processor])`, or for `batch_generate`.

    One serves any number of calls. It steers the wording only: pass the text through `style.respell`.
    prefix: the tokens that mlx-lm does not show to a processor. With a `prompt_cache`, those already in it;
        with a `draft_model`, also all of the prompt but its last.
    """
    require("mlx.core", extra="mlx")
    if not all(isinstance(token, int | np.integer) for token in prefix):
        raise SettingError(f"Cannot use {prefix!r:.80} as the prefix. Pass a list of token ids.")
    steering = Compiler.of(tokenizer).steer(style, strength=strength, method=method)
    return StyleLogitsProcessor(steering, list(prefix[-HISTORY:]))


class StyleLogitsProcessor:
    def __init__(self, steering: Steering | None, prefix: list[int]) -> None:
        self._steering = steering
        self._prefix = prefix
        self._may_warn = not prefix

    def __call__(self, tokens: "mx.array", logits: "mx.array") -> "mx.array":
        """Return `logits` `[1, vocab]`, in their own dtype, plus the bias after `tokens` `[length]`."""
        import mlx.core as mx

        if self._steering is None:
            return logits
        if self._may_warn and tokens.size == 1 and tokens.dtype == mx.uint32:  # how drafting starts
            self._may_warn = False
            log.warning(
                "With a draft_model, mlx-lm hides the prompt from the style. "
                "Pass prefix=prompt_tokens[:-1] to logits_processor."
            )
        bias = bias_for(self._steering, self._prefix + tokens[-HISTORY:].tolist(), logits.shape[-1])
        return (logits + mx.array(bias)).astype(logits.dtype)


class MlxEngine:
    remote = False

    def __init__(self, model: Any, tokenizer: Any, config: dict[str, Any], *, name: str, device: Any) -> None:
        self._model = model
        self._tokenizer = tokenizer
        self._device = device
        self.name = name
        self.vocabulary = Vocabulary.of(tokenizer)
        self.chat = bool(tokenizer.chat_template)
        self.context_length = config.get("text_config", config).get("max_position_embeddings") or 2048

    @classmethod
    def load(cls, name: str, *, device: str | None = None) -> "MlxEngine":
        mx, mlx_lm = require("mlx.core", extra="mlx"), require("mlx_lm", extra="mlx")
        where = {None: mx.default_device().type, "cpu": mx.cpu, "mps": mx.gpu, "cuda": mx.gpu}.get(device)
        if where is None or not mx.is_available(where):
            raise ModelError(
                f"Cannot use the device {device}: MLX does not find it. Try cpu, or mps on a Mac."
            )
        with loading(name):
            model, tokenizer, config = mlx_lm.load(
                name, tokenizer_config={"trust_remote_code": False}, return_config=True
            )
            if where == mx.cpu:  # where half precision is many times slower
                model.set_dtype(mx.float32)
                mx.eval(model.parameters())
        return cls(model, tokenizer, config, name=name, device=where)

    def encode(self, prompt: Prompt) -> list[int]:
        return encode_prompt(self._tokenizer._tokenizer, prompt)  # noqa: SLF001  # its wrapper is not callable

    def generate(self, jobs: Sequence[Job]) -> Iterator[Step]:
        return write_in_turn(jobs, self._reader, self.vocabulary, self._tokenizer.eos_token_ids)

    def _reader(self) -> Reader:
        import mlx.core as mx
        from mlx_lm.models.cache import make_prompt_cache

        cache, seen = make_prompt_cache(self._model), 0

        def read(tokens: list[int]) -> np.ndarray:
            nonlocal seen
            with mx.stream(self._device):
                # MLX is lazy, so asking for the cache alone skips the prompt's logits.
                for start in range(seen, len(tokens) - 1, _PREFILL_TOKENS):
                    self._model(mx.array([tokens[start:-1][:_PREFILL_TOKENS]]), cache=cache)
                    mx.eval([layer.state for layer in cache])
                seen = len(tokens)
                return np.array(self._model(mx.array([tokens[-1:]]), cache=cache)[0, -1].astype(mx.float32))

        return read
