"""Run a batch the way that `generate()` does, which suits any architecture: padded, on its own cache."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from transformers.cache_utils import Cache, DynamicCache

from penname.engines.joined_rows import JoinedRows
from penname.engines.local import Rows, RowStart
from penname.errors import ModelError

_CACHE_NAMES = ("cache", "past_key_values", "cache_params")  # by version and by architecture
_OWN_CACHE = ("minimax", "xlstm")  # these take the argument, but not a DynamicCache in it


def rescales(model: Any) -> bool:
    """Whether the model encodes positions differently once the longest text of a batch is long."""
    rope = str(getattr(model.config.get_text_config(), "rope_parameters", ""))
    return "longrope" in rope or "dynamic" in rope


def opener(model: Any) -> Callable[[list[RowStart]], Rows]:
    together = partial(PaddedRows, model, cache_argument(model))
    return partial(JoinedRows, together, 1) if rescales(model) else together


def cache_argument(model: Any) -> str:
    """The name under which the model takes its cache."""
    accepted = inspect.signature(model.forward).parameters
    names = [name for name in _CACHE_NAMES if name in accepted]
    if not names or "attention_mask" not in accepted or model.config.model_type in _OWN_CACHE:
        raise ModelError(
            f"Cannot run the architecture {model.config.model_type}: it keeps its state in a way of its own. "
            "Choose another model, or pass penname's logits_processor to its generate()."
        )
    return names[0]


class PaddedRows:
    def __init__(self, model: Any, cache_name: str, starts: list[RowStart]) -> None:
        self._model = model
        self._accepted = inspect.signature(model.forward).parameters
        self._cache_name = cache_name
        self._cache: Cache = DynamicCache(config=model.config)
        width = max(len(start.tokens) for start in starts)
        rows = [[-1] * (width - len(start.tokens)) + start.tokens for start in starts]
        self._tokens = torch.tensor(rows, device=model.device)
        self._read(width)

    def advance(self, tokens: list[int]) -> None:
        self._tokens = torch.cat([self._tokens, self._tokens.new_tensor(tokens)[:, None]], dim=1)
        self._read(1)

    def keep(self, rows: list[int]) -> None:
        with torch.inference_mode():
            self._cache.reorder_cache(self._tokens.new_tensor(rows))
        self._tokens = self._tokens[rows]

    def close(self) -> None:
        del self._cache

    def _read(self, new: int) -> None:
        mask = (self._tokens >= 0).long()
        extras = {"position_ids": (mask.cumsum(1) - 1).clamp(min=0), "logits_to_keep": 1}
        with torch.inference_mode():
            inputs = self._model.prepare_inputs_for_generation(
                self._tokens.clamp(min=0),
                next_sequence_length=new,
                is_first_iteration=new == self._tokens.shape[1],
                attention_mask=mask,
                use_cache=True,
                **{self._cache_name: self._cache},
                **{name: value for name, value in extras.items() if name in self._accepted},
            )
            output = self._model(**inputs, return_dict=True)
        self._cache = output.get(self._cache_name, self._cache)
        self.logits = output.logits[:, -1].float().cpu().numpy()
