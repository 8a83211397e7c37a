"""The logits processor that vLLM loads."""

import logging
import os
import time
from concurrent import futures
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from vllm.v1.worker.gpu.sample.logits_processor import LogitsProcessor

from penname.engines.pretrained import loading
from penname.engines.vllm.precompiler import Load, Precompiler, problem_with
from penname.errors import PennameError, SettingError
from penname.steering import HISTORY, Steering, check_strength
from penname.steering.bias import subject_ids
from penname.steering.methods import Method, as_method
from penname.style.library import Library, blend_weights

if TYPE_CHECKING:
    import torch

__all__ = ["StyleProcessor"]

MAX_SUBJECT = 64  # every row of a batch is padded to its longest subject, so one client's would cost everyone
GRACE_SECONDS = 0.1  # the longest that running requests wait for a style to compile, once for each

log = logging.getLogger("penname")


@dataclass(frozen=True)
class _Arguments:
    """A request's arguments, checked."""

    weights: dict[str, float]  # by the style's name
    strength: float
    method: Method
    subject: list[int]
    share: float


class StyleProcessor(LogitsProcessor):
    """Steers each request by `style`, `strength`, `method` and `subject` in its `extra_args` or `vllm_xargs`.

    Styles are the names saved in the folder `PENNAME_STYLES`; by default, where `penname learn --name` saves.
    """

    def __init__(self, vllm_config: Any, req_states: Any) -> None:
        from transformers import AutoTokenizer

        from penname.steering.batched.batch import Batch

        model = vllm_config.model_config
        with loading(model.tokenizer):
            revision = getattr(model, "tokenizer_revision", None)
            tokenizer = AutoTokenizer.from_pretrained(
                model.tokenizer, revision=revision, trust_remote_code=False
            )
        self._styles = Precompiler(_library(), tokenizer)
        self._states = req_states
        self._batch = Batch([None] * req_states.max_num_reqs)
        self._wanted = np.zeros(req_states.max_num_reqs, dtype=bool)
        self._waiting: dict[int, tuple[_Arguments, list[Load]]] = {}
        # Ranks that each draw the token would drift apart if a style reached them at different steps.
        parallel = getattr(vllm_config, "parallel_config", None)
        self._lockstep = getattr(parallel, "tensor_parallel_size", 1) > 1

    @classmethod
    def validate_params(cls, sampling_params: Any) -> None:
        """Refuse one request. This runs on the server's event loop, so it compiles nothing."""
        try:
            asked = _arguments(sampling_params.extra_args)
            for name in asked.weights if asked else ():
                if problem := problem_with(_library().version(name)):
                    raise SettingError(problem)
        except PennameError as error:
            raise SettingError(str(error)) from error  # vLLM takes only a ValueError as a refusal

    def add_request(self, req_idx: int, sampling_params: Any) -> bool:
        self._batch.set(req_idx, None)
        self._waiting.pop(req_idx, None)
        try:
            asked = _arguments(sampling_params.extra_args)
            if asked and asked.strength and any(asked.weights.values()):
                self._waiting[req_idx] = (
                    asked,
                    [self._styles.load(name, asked.method) for name in asked.weights],
                )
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
        for slot, (asked, loads) in list(self._waiting.items()):
            for load in loads:
                futures.wait([load.future], max(load.started + GRACE_SECONDS - time.monotonic(), 0))
            if _done(loads):
                del self._waiting[slot]
                self._batch.set(slot, self._steering(asked, loads))

    def _steering(self, asked: _Arguments, loads: list[Load]) -> Steering | None:
        parts = []
        for load, weight in zip(loads, asked.weights.values(), strict=True):
            if (tables := load.future.result()) is None:
                return None
            if weight:
                parts.append((tables, weight))
        vocabulary = self._styles.compiler.vocabulary
        return Steering(
            vocabulary,
            tuple(parts),
            asked.strength,
            subject_ids(asked.subject, vocabulary),
            share=asked.share,
        )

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


def _library() -> Library:
    folder = os.environ.get("PENNAME_STYLES")
    return Library(Path(folder).expanduser() if folder else None)


def _arguments(arguments: dict[str, Any] | None) -> _Arguments | None:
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
    share = given.get("share", 1.0)
    if not isinstance(share, int | float) or not 0 <= share <= 1:
        raise SettingError(f"Cannot use {share!r:.80} as the share. Pass a number from 0 to 1.")
    return _Arguments(blend_weights(given["style"]), strength, method, list(subject), share)
