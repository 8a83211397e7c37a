"""The logits processor that vLLM loads."""

import logging
from typing import Any

import numpy as np
import torch
from vllm.v1.worker.gpu.sample.logits_processor import LogitsProcessor

from penname.engines.pretrained import load_tokenizer
from penname.engines.reasoning import reasoning_marks
from penname.engines.vllm.arguments import REFUSED, Arguments, served_library
from penname.engines.vllm.history import is_reasoning, last_tokens
from penname.engines.vllm.styles import ServedStyles, problem_with
from penname.errors import PennameError, SettingError
from penname.steering import HISTORY, Compiler, Steering
from penname.steering.batched.batch import Batch

__all__ = ["StyleProcessor"]

log = logging.getLogger("penname")


class StyleProcessor(LogitsProcessor):
    """Steers each request by `style`, `strength`, `method` and `share` in its `extra_args` or `vllm_xargs`.

    Styles are the names saved in the folder `PENNAME_STYLES`; by default, where `penname learn --name` saves.
    """

    def __init__(self, vllm_config: Any, req_states: Any) -> None:
        model = vllm_config.model_config
        tokenizer = load_tokenizer(model.tokenizer, model.tokenizer_revision)
        compiler = Compiler.of(tokenizer)
        self._styles, self._vocabulary = ServedStyles(served_library(), compiler), compiler.vocabulary
        self._end_token = tokenizer.eos_token_id
        self._reasoning_marks = reasoning_marks(self._vocabulary)
        self._logprobs_show_bias = model.logprobs_mode.startswith("processed")
        self._states = req_states
        self._idle_slot = req_states.max_num_reqs  # one more, never steered, for the rows that are reasoning
        self._batch = Batch([None] * (self._idle_slot + 1))
        self._wanted = np.zeros(req_states.max_num_reqs, dtype=bool)
        self._refusals: dict[int, list[int]] = {}  # by slot, the tokens of the reply

    @classmethod
    def validate_params(cls, sampling_params: Any) -> None:
        """Refuse one request. This runs on the server's event loop, so it compiles nothing."""
        try:
            asked = Arguments.of(sampling_params)
            if asked is None:
                return
            for version in map(served_library().version, asked.weights):
                if problem := problem_with(version):
                    raise SettingError(problem)
        except PennameError as error:
            raise SettingError(str(error)) from error  # vLLM takes only a ValueError as a refusal

    def add_request(self, req_idx: int, sampling_params: Any) -> bool:
        steering = None
        self._refusals.pop(req_idx, None)
        try:
            asked = Arguments.of(sampling_params, logprobs_show_bias=self._logprobs_show_bias)
            steering = self._steering(asked) if asked else None
        except PennameError as error:  # raising here would stop the engine, with everyone's requests
            log.warning(f"A request is refused. {error}")
            self._refusals[req_idx] = [*self._vocabulary.encode([f"{REFUSED} {error}"])[0], self._end_token]
        self._batch.set(req_idx, steering)
        self._wanted[req_idx] = wanted = steering is not None or req_idx in self._refusals
        return wanted

    def apply(self, logits: torch.Tensor, ctx: Any) -> torch.Tensor:
        if not self._wanted[ctx.idx_mapping_np].any():
            return logits
        slots = ctx.expanded_idx_mapping
        if self._reasoning_marks:
            slots = slots.masked_fill(is_reasoning(self._states, ctx, self._reasoning_marks), self._idle_slot)
        logits = self._batch.apply(last_tokens(self._states, ctx, HISTORY), logits, slots)
        for slot in self._refusals.keys() & ctx.idx_mapping_np.tolist():
            self._dictate(slot, logits, ctx)
        return logits

    def _steering(self, asked: Arguments) -> Steering | None:
        weights = {name: weight for name, weight in asked.weights.items() if weight}
        if not asked.strength or not weights:
            return None
        parts = tuple((self._styles.tables(name, asked.method), weight) for name, weight in weights.items())
        return Steering(self._vocabulary, parts, asked.strength, share=asked.share)

    def _dictate(self, slot: int, logits: torch.Tensor, ctx: Any) -> None:
        """Leave only the next token of the refusal. A worker has no other way to tell the client."""
        reply = torch.tensor(self._refusals[slot], device=logits.device)
        (rows,) = torch.where(ctx.expanded_idx_mapping == slot)
        written = ctx.pos[rows] + 1 - int(self._states.prompt_len.np[slot])
        logits[rows] = -torch.inf
        logits[rows, reply[written.clamp(0, len(reply) - 1)]] = 0
