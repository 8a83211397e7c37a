"""The MLX engine: a logits processor for anyone's `mlx_lm.generate()`, and a generator for ours."""

import logging
import tempfile
from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from penname.engines import local
from penname.engines.joined_rows import JoinedRows
from penname.engines.local_engine import LocalEngine
from penname.engines.model_files import HubFiles, stamp
from penname.engines.pretrained import loading
from penname.engines.prompt_cache import PromptCache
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
        bias = local.bias_for(self._steering, self._prefix + tokens[-HISTORY:].tolist(), logits.shape[-1])
        return (logits + mx.array(bias)).astype(logits.dtype)


class MlxEngine(LocalEngine):
    def __init__(
        self, model: Any, tokenizer: Any, config: dict, *, name: str, device: Any, identity: str | None
    ) -> None:
        super().__init__(name, tokenizer, Vocabulary.of(tokenizer))
        self.model = model
        self.context_length = config.get("text_config", config).get("max_position_embeddings") or 2048
        self._end_tokens = tokenizer.eos_token_ids
        reader = _Reader(model, device)
        cache = PromptCache(reader, self.vocabulary.special, identity)
        self._open_rows = partial(JoinedRows, partial(_Row, reader, cache), 1)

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
            folder = [path for path in Path(name).glob("*") if path.is_file()]
            files = sorted(folder or HubFiles(name, list).downloaded())
            identity = repr((stamp(files), where, version("mlx"), version("mlx-lm"))) if files else None
        return cls(model, tokenizer, config, name=name, device=where, identity=identity)


Layers = list[Any]  # mlx-lm's cache of each layer


class _Reader:
    def __init__(self, model: Any, device: Any) -> None:
        self._model, self._device = model, device

    def read(self, before: Layers | None, tokens: Sequence[int]) -> Layers:
        import mlx.core as mx
        from mlx_lm.models.cache import make_prompt_cache

        with mx.stream(self._device):
            layers = deepcopy(before) or make_prompt_cache(self._model)
            # MLX is lazy, so asking for the cache alone skips the logits.
            for start in range(0, len(tokens), _PREFILL_TOKENS):
                self._model(mx.array([list(tokens[start : start + _PREFILL_TOKENS])]), cache=layers)
                mx.eval([layer.state for layer in layers])
        return layers

    def step(self, layers: Layers, token: int) -> np.ndarray:
        """Add a token to `layers`, and return the `[1, vocab]` logits after it."""
        import mlx.core as mx

        with mx.stream(self._device):
            return np.array(self._model(mx.array([[token]]), cache=layers)[:, -1].astype(mx.float32))

    def size(self, state: Layers) -> int:
        return sum(layer.nbytes for layer in state)

    def to_bytes(self, state: Layers) -> bytes:
        from mlx_lm.models.cache import save_prompt_cache

        with tempfile.TemporaryDirectory() as folder:
            save_prompt_cache(str(path := Path(folder, "state.safetensors")), state)
            return path.read_bytes()

    def from_bytes(self, data: bytes) -> Layers:
        import mlx.core as mx
        from mlx_lm.models.cache import load_prompt_cache

        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "state.safetensors")).write_bytes(data)
            layers = load_prompt_cache(str(path))
            mx.eval([layer.state for layer in layers])
        return layers


class _Row:
    """A batch of one."""

    def __init__(self, reader: _Reader, cache: PromptCache[Layers], starts: list[local.RowStart]) -> None:
        ((state, rest),) = cache.split(starts)
        self._reader, self._layers = reader, reader.read(state, rest[:-1])
        self.advance(rest[-1:])

    def advance(self, tokens: list[int]) -> None:
        self.logits = self._reader.step(self._layers, *tokens)

    def keep(self, rows: list[int]) -> None:
        """The only row stays."""

    def close(self) -> None:
        self._layers = []
