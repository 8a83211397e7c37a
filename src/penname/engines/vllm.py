"""The vLLM plug-in: `vllm serve MODEL --logits-processors penname.engines.vllm:StyleProcessor`."""

import logging
import os
import time
from concurrent import futures
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from vllm.v1.worker.gpu.sample.logits_processor import LogitsProcessor

from penname import store
from penname.engines.folder import Load, StyleFolder, blend_weights, problem_with, version_of
from penname.engines.pretrained import loading
from penname.errors import PennameError, SettingError
from penname.methods import Method, as_method
from penname.steering import HISTORY, Steering, check_strength
from penname.steering.bias import subject_ids

if TYPE_CHECKING:
    import torch

__all__ = ["StyleProcessor"]

MAX_SUBJECT = 64  # every row of a batch is padded to its longest subject, so one client's would cost everyone
GRACE_SECONDS = 0.1  # the longest that running requests wait for a style to compile, once for each

log = logging.getLogger("penname")


@dataclass(frozen=True)
class _Wish:
    """A request's arguments, checked."""

    weights: dict[str, float]  # by the style's name
    strength: float
    method: Method
    subject: list[int]


class StyleProcessor(LogitsProcessor):
    """Steers each request by `style`, `strength`, `method` and `subject` in its `extra_args` or `vllm_xargs`.

    Styles are the names saved in the folder `PENNAME_STYLES`; by default, where `penname learn --name` saves.
    """

    def __init__(self, vllm_config: Any, req_states: Any) -> None:
        from transformers import AutoTokenizer

        from penname.steering.batch import Batch

        model = vllm_config.model_config
        with loading(model.tokenizer):
            revision = getattr(model, "tokenizer_revision", None)
            tokenizer = AutoTokenizer.from_pretrained(
                model.tokenizer, revision=revision, trust_remote_code=False
            )
        self._styles = StyleFolder(_folder(), tokenizer)
        self._states = req_states
        self._batch = Batch([None] * req_states.max_num_reqs)
        self._wanted = np.zeros(req_states.max_num_reqs, dtype=bool)
        self._waiting: dict[int, tuple[_Wish, list[Load]]] = {}
        # Ranks that each draw the token would drift apart if a style reached them at different steps.
        parallel = getattr(vllm_config, "parallel_config", None)
        self._lockstep = getattr(parallel, "tensor_parallel_size", 1) > 1

    @classmethod
    def validate_params(cls, sampling_params: Any) -> None:
        """Refuse one request. This runs on the server's event loop, so it compiles nothing."""
        try:
            wish = _wish(sampling_params.extra_args)
            for name in wish.weights if wish else ():
                if problem := problem_with(version_of(name, _folder())):
                    raise SettingError(problem)
        except PennameError as error:
            raise SettingError(str(error)) from error  # vLLM takes only a ValueError as a refusal

    def add_request(self, req_idx: int, sampling_params: Any) -> bool:
        self._batch.set(req_idx, None)
        self._waiting.pop(req_idx, None)
        try:
            wish = _wish(sampling_params.extra_args)
            if wish and wish.strength and any(wish.weights.values()):
                self._waiting[req_idx] = wish, [self._styles.load(name, wish.method) for name in wish.weights]
        except PennameError as error:  # raising here would stop the engine, with everyone's requests
            log.warning(f"A request is written unsteered. {error}")
        self._wanted[req_idx] = req_idx in self._waiting
        return req_idx in self._waiting

    def apply(self, logits: "torch.Tensor", ctx: Any) -> "torch.Tensor":
        if not self._wanted[ctx.idx_mapping_np].any():
            return logits
        if self._waiting:
            self._admit(ctx.idx_mapping_np.tolist())
        return self._batch.apply(self._history(ctx), logits, ctx.expanded_idx_mapping)

    def _admit(self, running: list[int]) -> None:
        """Start steering the requests whose styles are compiled. The others go unsteered for this step."""
        late = {slot for slot, (_, loads) in self._waiting.items() if not _done(loads)}
        if self._lockstep or late.issuperset(running):  # with no other request to hold up, wait
            for slot in late.intersection(running):
                futures.wait([load.future for load in self._waiting[slot][1]])
        for slot, (wish, loads) in list(self._waiting.items()):
            for load in loads:
                futures.wait([load.future], max(load.started + GRACE_SECONDS - time.monotonic(), 0))
            if _done(loads):
                del self._waiting[slot]
                self._batch.set(slot, self._steering(wish, loads))

    def _steering(self, wish: _Wish, loads: list[Load]) -> Steering | None:
        parts = []
        for load, weight in zip(loads, wish.weights.values(), strict=True):
            if (tables := load.future.result()) is None:
                return None
            if weight:
                parts.append((tables, weight))
        vocabulary = self._styles.vocabulary
        return Steering(vocabulary, tuple(parts), wish.strength, subject_ids(wish.subject, vocabulary))

    def _history(self, ctx: Any) -> "torch.Tensor":
        """Each row's last HISTORY tokens: those committed to its slot, then the drafts of the rows above."""
        import torch

        tokens = self._states.all_token_ids.gpu
        back = torch.arange(HISTORY - 1, -1, -1, device=ctx.pos.device)
        rows = torch.arange(len(ctx.pos), device=ctx.pos.device)
        places = ctx.pos[:, None] - back
        committed = tokens[ctx.expanded_idx_mapping[:, None].long(), places.clamp(0, tokens.shape[1] - 1)]
        drafts = ctx.input_ids[(rows[:, None] - back).clamp(min=0)]
        return torch.where(back < ctx.expanded_local_pos[:, None], drafts, committed).masked_fill(
            places < 0, -1
        )


def _done(loads: list[Load]) -> bool:
    return all(load.future.done() for load in loads)


def _folder() -> Path:
    return Path(os.environ.get("PENNAME_STYLES") or store.styles_folder()).expanduser()


def _wish(arguments: dict[str, Any] | None) -> _Wish | None:
    """None without a `style`: the other keys may then be another plug-in's."""
    given = {key: value for key, value in (arguments or {}).items() if value is not None}
    if "style" not in given:
        return None
    subject = given.get("subject", [])
    if not isinstance(subject, list | tuple) or len(subject) > MAX_SUBJECT or {*map(type, subject)} - {int}:
        raise SettingError(
            f"Cannot use {subject!r:.80} as the subject. Pass a list of at most {MAX_SUBJECT} token ids."
        )
    method = given.get("method")
    method = as_method(None if method is None else str(method))
    strength = check_strength(given.get("strength", 1.0))
    return _Wish(blend_weights(given["style"]), strength, method, list(subject))
