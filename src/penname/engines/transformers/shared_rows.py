"""Run a batch whose rows share the starts of their prompts, such as a style's priming.

transformers' own cache holds a copy of the start for each row, and pads every row to the longest. Here the
attention is ours, so a start is held once and is read once a step, however many rows have it.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import safetensors.torch
import torch
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface, AttentionMaskInterface, DynamicCache

from penname.engines.local import RowStart
from penname.engines.prompt_cache import PromptCache
from penname.engines.transformers.padded_rows import cache_argument

# Those whose tokens meet only in plain attention or a recurrent layer. Each is tested equal to `generate()`.
MODEL_TYPES = {"llama", "smollm3", "mistral", "qwen2", "qwen3", "gemma3_text", "phi3", "granite", "olmo2"}
MODEL_TYPES |= {"gemma4", "gemma4_text", "qwen3_5_text"}
_CHUNK = 512  # tokens read in one pass, which bounds the memory of a long prompt
_ROOM = 64  # tokens by which the rows grow

Block = dict[int, torch.Tensor]  # by layer, the `[2, heads, tokens, width]` keys and values of some tokens
Memory = dict[str, torch.Tensor]  # the recurrent layers' states for one row, by names such as "3.conv"
# (layer, `[rows, heads, tokens, width]` queries, stacked keys and values, sliding window) -> mixed values
Attend = Callable[[int, torch.Tensor, torch.Tensor, int | None], torch.Tensor]


class State(NamedTuple):
    blocks: tuple[Block, ...]
    memory: Memory


_NOTHING = State((), {})


class _Recurrent(DynamicCache):
    """A cache for the recurrent layers alone, which starts from each row's memory."""

    def __init__(self, config: Any, rows: Sequence[Memory], devices: Callable[[int], torch.device]) -> None:
        super().__init__(config=config)
        for name in rows[0]:
            layer, kind = name.split(".")
            with torch.inference_mode():
                states = torch.cat([row[name].to(devices(int(layer))) for row in rows])
                getattr(self, f"update_{kind}_state")(states, int(layer))

    def update(self, keys: torch.Tensor, values: torch.Tensor, *_: Any, **__: Any) -> tuple[Any, Any]:
        return keys, values

    def memory(self) -> Memory:
        return {
            f"{at}.{kind}": state
            for at, layer in enumerate(self.layers)
            for kind in ("conv", "recurrent")
            if (state := getattr(layer, f"{kind}_states", {}).get(0)) is not None
        }


def _attention(module: Any, query: Any, key: Any, value: Any, mask: Any, **options: Any) -> tuple[Any, None]:
    if (attend := options.pop("attend", None)) is None:  # someone else's call, such as `generate()`
        return AttentionInterface()["sdpa"](module, query, key, value, mask, **options)
    new = torch.stack([key, value])
    mixed = attend(module.layer_idx, query * options["scaling"], new, options.get("sliding_window"))
    return mixed.transpose(1, 2).contiguous(), None


AttentionInterface.register("penname", _attention)
AttentionMaskInterface.register("penname", AttentionMaskInterface()["sdpa"])


class SharingReader:
    def __init__(self, model: Any) -> None:
        model.set_attn_implementation("penname")
        self._model = model
        self._recurs = "linear_attention" in getattr(model.config, "layer_types", ())

    def recurrent(self, rows: Sequence[Memory]) -> _Recurrent | None:
        def device(layer: int) -> torch.device:
            return next(self._model.get_decoder().layers[layer].parameters()).device

        return _Recurrent(self._model.config, rows, device) if self._recurs else None

    def forward(
        self, tokens: torch.Tensor, positions: torch.Tensor, attend: Attend, recurrent: _Recurrent | None
    ) -> np.ndarray:
        """The logits after each row of `tokens`."""
        device = self._model.device
        with torch.inference_mode():
            output = self._model(
                input_ids=tokens.to(device),
                position_ids=positions.to(device),
                attention_mask=torch.empty(0, 0, 0, 0),  # a ready mask, so that none is built
                use_cache=False,
                logits_to_keep=1,
                attend=attend,
                **{cache_argument(self._model): recurrent} if recurrent else {},
            )
        return output.logits[:, -1].float().cpu().numpy()

    def read_on(self, before: State, tokens: Sequence[int]) -> tuple[Block, Memory, np.ndarray]:
        """The block of `tokens`, and the memory and the logits after them."""
        layers: dict[int, list[torch.Tensor]] = {}

        def attend(layer: int, query: torch.Tensor, new: torch.Tensor, window: int | None) -> torch.Tensor:
            layers.setdefault(layer, []).append(new[:, 0])
            earlier = [block[layer].to(new.device) for block in before.blocks]
            keys, values = torch.cat([*earlier, *layers[layer]], dim=2)[:, None]
            positions = torch.arange(keys.shape[2], device=keys.device)
            seen = _visible(positions, positions[-query.shape[2] :, None], window)
            return scaled_dot_product_attention(query, keys, values, seen, scale=1.0, enable_gqa=True)

        positions = torch.arange(len(tokens)) + sum(map(_length, before.blocks))
        recurrent = self.recurrent([before.memory])
        for chunk, places in zip(torch.tensor(tokens).split(_CHUNK), positions.split(_CHUNK), strict=True):
            logits = self.forward(chunk[None], places[None], attend, recurrent)
        block = {layer: torch.cat(chunks, dim=2) for layer, chunks in layers.items()}
        return block, recurrent.memory() if recurrent else {}, logits[0]

    def read(self, before: State | None, tokens: Sequence[int]) -> State:
        block, memory, _ = self.read_on(before := before or _NOTHING, tokens)
        return State((*before.blocks, block), memory)

    def size(self, state: State) -> int:
        parts = [*(block.values() for block in state.blocks), state.memory.values()]
        return sum(each.nbytes for part in parts for each in part)

    def to_bytes(self, state: State) -> bytes:
        tensors = _joined(state, dict.fromkeys(state.blocks[0], torch.device("cpu"))) | state.memory
        return safetensors.torch.save({str(name): each.cpu().contiguous() for name, each in tensors.items()})

    def from_bytes(self, data: bytes) -> State:
        memory = safetensors.torch.load(data)
        return State(({int(name): memory.pop(name) for name in list(memory) if name.isdigit()},), memory)


class SharedRows:
    """Each row has a shared start, which may be empty, and its own tokens, which are padded on the left."""

    def __init__(self, reader: SharingReader, cache: PromptCache[State], starts: list[RowStart]) -> None:
        self._reader = reader
        read: dict[tuple[int, ...], tuple[State, Block, Memory, np.ndarray]] = {}
        for start, (shared, rest) in zip(starts, cache.split(starts), strict=True):
            if tuple(start.tokens) not in read:
                read[tuple(start.tokens)] = (shared or _NOTHING, *reader.read_on(shared or _NOTHING, rest))
        states, blocks, memories, logits = zip(*(read[tuple(start.tokens)] for start in starts), strict=True)
        self.logits = np.stack(logits)
        self._recurrent = reader.recurrent(memories)

        devices = {layer: each.device for layer, each in blocks[0].items()}
        distinct = {id(state): state for state in states if state.blocks}
        self._starts = {key: _joined(state, devices) for key, state in distinct.items()}
        self._start_of = [id(state) for state in states]
        self._group()

        lengths = torch.tensor([_length(block) for block in blocks])[:, None]
        self._used = int(lengths.max())
        self._own = {layer: _padded([block[layer] for block in blocks], self._used) for layer in devices}
        own = torch.arange(self._used) - (self._used - lengths)
        self._next = torch.tensor([len(start.tokens) for start in starts])[:, None]
        self._positions = torch.where(own < 0, -1, own + self._next - lengths)

    def advance(self, tokens: list[int]) -> None:
        if self._used == next(iter(self._own.values())).shape[3]:
            for at, layer in self._own.items():
                self._own[at] = torch.nn.functional.pad(layer, (0, 0, 0, _ROOM))
        self._used += 1
        self._positions = torch.cat([self._positions, self._next], dim=1)
        self._masks: dict[tuple[int | None, torch.device], torch.Tensor] = {}
        self.logits = self._reader.forward(
            torch.tensor(tokens)[:, None], self._next, self._attend, self._recurrent
        )
        self._next = self._next + 1

    def keep(self, rows: list[int]) -> None:
        # Rows move up within the same memory, which is much quicker than making it anew.
        with torch.inference_mode():
            for at, layer in self._own.items():
                for new, old in enumerate(rows):
                    if new != old:
                        layer[:, new] = layer[:, old]
                self._own[at] = layer[:, : len(rows)]
            if self._recurrent:
                self._recurrent.reorder_cache(torch.tensor(rows))
        self._next, self._positions = self._next[rows], self._positions[rows]
        self._start_of = [self._start_of[row] for row in rows]
        self._group()

    def close(self) -> None:
        self._own, self._starts, self._recurrent = {}, {}, None

    def _group(self) -> None:
        self._groups = [
            (torch.tensor([row for row, each in enumerate(self._start_of) if each == key]), start)
            for key, start in self._starts.items()
            if key in self._start_of
        ]

    def _attend(self, layer: int, query: torch.Tensor, new: torch.Tensor, window: int | None) -> torch.Tensor:
        self._own[layer][:, :, :, self._used - 1 : self._used] = new
        keys, values = self._own[layer][:, :, :, : self._used]
        if (window, keys.device) not in self._masks:
            seen = _visible(self._positions, self._next, window)[:, None, None]
            self._masks[window, keys.device] = torch.where(seen, 0, -torch.inf).to(keys)
        mask = self._masks[window, keys.device]
        grouped = query.reshape(*keys.shape[:2], -1, query.shape[3])  # by the head of keys that each uses
        if not self._groups:
            mixed = scaled_dot_product_attention(grouped, keys, values, mask, scale=1.0)
            return mixed.reshape(query.shape)

        scores = (grouped @ keys.mT + mask).float()
        weights, from_starts = scores.softmax(-1), torch.zeros_like(grouped)
        for rows, start in self._groups:
            start_keys, start_values = start[layer]
            length = start_keys.shape[1]
            far = torch.einsum("rhgw,htw->rhgt", grouped[rows], start_keys).float()
            if window:
                seen = _visible(torch.arange(length), self._next[rows], window)[:, None, None]
                far = far.masked_fill(~seen.to(far.device), -torch.inf)
            both = torch.cat([far, scores[rows]], dim=-1).softmax(-1)
            weights[rows] = both[..., length:]
            from_starts[rows] = torch.einsum("rhgt,htw->rhgw", both[..., :length].to(values), start_values)
        return (from_starts + weights.to(values) @ values).reshape(query.shape)


def _visible(keys: torch.Tensor, queries: torch.Tensor, window: int | None) -> torch.Tensor:
    """Which of these positions each query attends to. Padding is at -1."""
    seen = (keys >= 0) & (keys <= queries)
    return seen & (keys > queries - window) if window else seen


def _length(block: Block) -> int:
    return next(iter(block.values())).shape[2]


def _joined(state: State, devices: dict[int, torch.device]) -> Block:
    parts = {layer: [block[layer].to(device) for block in state.blocks] for layer, device in devices.items()}
    return {layer: torch.cat(each, 2) if each[1:] else each[0] for layer, each in parts.items()}


def _padded(rows: Sequence[torch.Tensor], length: int) -> torch.Tensor:
    """One layer of each row's block, as `[2, rows, heads, length + room, width]`."""
    pad = torch.nn.functional.pad
    return torch.stack([pad(row, (0, 0, length - row.shape[2], _ROOM)) for row in rows], dim=1)
