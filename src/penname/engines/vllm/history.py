"""Read each row's tokens from vLLM's state, without leaving the device."""

from typing import Any

import torch
from torch.nn.functional import pad

_PROMPT_END = 8  # tokens; a chat template opens the reasoning within so many of the reply


def last_tokens(states: Any, ctx: Any, width: int) -> torch.Tensor:
    """`[rows, width]`, padded with -1: those committed to a row's slot, then the drafts of the rows above."""
    tokens = states.all_token_ids.gpu
    back = torch.arange(width - 1, -1, -1, device=ctx.pos.device)
    rows = torch.arange(len(ctx.pos), device=ctx.pos.device)
    places = ctx.pos[:, None] - back
    committed = tokens[ctx.expanded_idx_mapping[:, None].long(), places.clamp(0, tokens.shape[1] - 1)]
    drafts = ctx.input_ids[(rows[:, None] - back).clamp(min=0)]
    return torch.where(back < ctx.expanded_local_pos[:, None], drafts, committed).masked_fill(places < 0, -1)


def is_reasoning(states: Any, ctx: Any, marks: list[tuple[list[int], bool]]) -> torch.Tensor:
    """For each row, whether the last of the `reasoning_marks` in its reply is one that starts reasoning."""
    slots = ctx.idx_mapping_np
    written = ctx.seq_lens_upper_bound_np[: len(slots)] - states.prompt_len.np[slots]
    width = max(int(written.max()), 0) + _PROMPT_END + len(ctx.pos) - len(slots)
    places = torch.arange(1, width + 1, device=ctx.pos.device)
    since = ctx.pos + 1 + _PROMPT_END - states.prompt_len.gpu[ctx.expanded_idx_mapping.long()]
    tokens = last_tokens(states, ctx, width).masked_fill(places <= width - since[:, None], -1)

    last = {starts: torch.zeros_like(ctx.pos) for starts in (True, False)}
    for mark, starts in marks:
        ends_here = tokens == mark[-1]
        for back, token in enumerate(reversed(mark[:-1]), start=1):
            ends_here &= pad(tokens == token, (back, -back))
        last[starts] = last[starts].maximum((ends_here * places).amax(1))
    return last[True] > last[False]
