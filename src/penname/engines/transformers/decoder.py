"""Run a transformers model forward over a batch whose rows start and finish at different lengths."""

import inspect
from itertools import takewhile
from typing import Any

import torch
from transformers.cache_utils import DynamicCache, DynamicLayer

_PREFILL_TOKENS = 2048  # read per forward pass, which bounds the memory of a long prompt
_ROOM = 64  # tokens by which a cache grows


class Decoder:
    """Holds the batch's cache. `logits` is always the float32 `[rows, vocab]` scores for the next token."""

    def __init__(self, model: Any, prompts: list[list[int]]) -> None:
        self._model = model
        self._accepts = inspect.signature(model.forward).parameters
        self._cache = DynamicCache(config=model.config)
        self._cache_argument = "cache" if "cache" in self._accepts else "past_key_values"  # renamed in 5.x
        self._mask = torch.ones(1, 0, dtype=torch.long, device=model.device)

        # The start that all rows share, such as a primed system message, is read once. That puts padding
        # in mid-row, which only full attention can skip.
        shared = 0
        if self._cache.layers and all(type(layer) is DynamicLayer for layer in self._cache.layers):
            self._cache.layers = [_AppendingLayer() for _ in self._cache.layers]
            if len(prompts) > 1:
                columns = zip(*(prompt[:-1] for prompt in prompts), strict=False)
                shared = len(list(takewhile(lambda column: len(set(column)) == 1, columns)))
        if shared:
            self._read([prompts[0][:shared]])
            self.keep([0] * len(prompts))
        else:
            self._mask = self._mask.expand(len(prompts), 0)
        self._read([prompt[shared:] for prompt in prompts])

    def advance(self, tokens: list[int]) -> None:
        """Append one token to each row."""
        self._read([[token] for token in tokens])

    def keep(self, rows: list[int]) -> None:
        """Drop all rows but these."""
        index = torch.tensor(rows, device=self._mask.device)
        self._cache.reorder_cache(index)
        self._mask = self._mask[index]

    def _read(self, rows: list[list[int]]) -> None:
        width = max(map(len, rows))
        padded = torch.tensor([[-1] * (width - len(row)) + row for row in rows], device=self._mask.device)
        for chunk in padded.split(max(_PREFILL_TOKENS // len(rows), 16), dim=1):
            self._mask = torch.cat([self._mask, (chunk >= 0).long()], dim=1)
            positions = (self._mask.cumsum(1) - 1).clamp(min=0)[:, -chunk.shape[1] :]
            extras = {"position_ids": positions, "logits_to_keep": 1}
            with torch.no_grad():
                output = self._model(
                    input_ids=chunk.clamp(min=0),
                    attention_mask=self._mask,
                    use_cache=True,
                    **{self._cache_argument: self._cache},
                    **{name: value for name, value in extras.items() if name in self._accepts},
                )
        self.logits = output.logits[:, -1].float()


class _AppendingLayer(DynamicLayer):
    """Appends in place. The stock layer copies itself at every token, a third of a large batch's time."""

    keys: torch.Tensor
    values: torch.Tensor
    _view: torch.Tensor | None = None

    def update(self, keys: torch.Tensor, values: torch.Tensor, *args: Any, **kwargs: Any) -> tuple[Any, Any]:
        if not self.is_initialized:
            self.lazy_initialization(keys, values)
        start = self.get_seq_length()
        end = start + keys.shape[2]
        if self.keys is not self._view or end > self._room[0].shape[2]:
            self._room: list[torch.Tensor] = [
                new.new_empty(*new.shape[:2], end + _ROOM, new.shape[3]) for new in (keys, values)
            ]
            if start:
                self._room[0][:, :, :start], self._room[1][:, :, :start] = self.keys, self.values
        self._room[0][:, :, start:end], self._room[1][:, :, start:end] = keys, values
        self.keys, self.values = (room[:, :, :end] for room in self._room)
        self._view = self.keys
        return self.keys, self.values
