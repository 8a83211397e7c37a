"""One decoding step for a whole batch, in torch operations whose shapes never depend on the data.

Every logit gets a precomputed dense vector. Then the few hundred tokens a row that its n-grams, history
and habits touch are worked out in full, as in bias.py, and written over that.
"""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from penname.steering import guards
from penname.steering.batched.slots import PackedSlots, Settings
from penname.steering.ngrams.copies import RUN_TOKENS, run_key


def add_bias(
    packed: PackedSlots, history: Tensor, logits: Tensor, slots: Tensor, *, in_place: bool
) -> Tensor:
    """The arguments are those of `Batch.apply`, with logits in float32 or wider and a history cut short."""
    rows = Settings(*(setting.index_select(0, slots) for setting in packed.settings))
    history = _recent(history, packed)
    tokens, values, dense_weights = _ngrams(packed, rows, history)
    wanted = torch.cat([tokens.flatten(1), history, rows.habits], dim=1)
    # Padding, and ids past the logits, point at token 0 and count for nothing there.
    real = (wanted >= 0) & (wanted < logits.shape[1])
    ids = wanted * real

    before = logits.gather(1, ids)
    logits = _add_dense(packed, rows, dense_weights, logits, in_place)
    homes = _homes(ids, scratch=logits)
    listed = tokens[0].numel()
    raw = (_pick(packed.store.vectors, rows.dense, ids) * dense_weights[:, :, None]).sum(1)
    raw.scatter_add_(1, homes[:, :listed], values.flatten(1) * real[:, :listed])

    guarded = guards.push(raw, rows.gain)
    _guard(packed.store.vectors, rows, guarded, history, ids[:, listed:], homes[:, listed:], real[:, listed:])
    _bar(guarded, *(each[:, :listed].view(tokens.shape)[..., : packed.copy_places] for each in (homes, real)))
    unguarded = torch.where(rows.steered, raw * rows.gain, -0.0)  # adding -0.0 changes no bit
    bias = torch.where(rows.guarded, guarded, unguarded)
    return logits.scatter_(1, ids, before + bias.gather(1, homes))


def _recent(tokens: Tensor, packed: PackedSlots) -> Tensor:
    """The tokens after the last special one or id outside the vocabulary, and -1 in place of the others."""
    tokens, stops = tokens.long(), packed.store.stops
    if (missing := packed.multipliers.shape[1] - tokens.shape[1]) > 0:
        tokens = pad(tokens, (missing, 0), value=-1)
    stopped = stops.expand(len(tokens), -1).gather(1, tokens.clamp(-1, len(stops) - 2) + 1)
    places = torch.arange(1, tokens.shape[1] + 1, dtype=torch.float32, device=tokens.device)
    return tokens.masked_fill(places <= (stopped * places).amax(1, keepdim=True), -1)


def _ngrams(packed: PackedSlots, rows: Settings, history: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The next tokens (or -1) and weighted values `[rows, parts, places]`, and each part's dense weight."""
    # No table knows a context that holds a -1, so a short history needs no care.
    hashes = (history[:, None, -packed.multipliers.shape[1] :] * packed.multipliers).sum(2)
    hashes[:, 0] = run_key(packed.store.letters[:, history[:, -RUN_TOKENS:] + 1], packed.store.powers)
    starts, lengths = packed.store.find(rows.segments, hashes[:, None])
    highest = ((lengths > 0) * packed.orders).amax(2) * rows.highest_wins
    lengths = lengths * (packed.orders >= highest[:, :, None])
    dense_weights = rows.weights * (highest == 0)

    columns = packed.place_column.expand(*starts.shape[:2], -1)
    filled = packed.place_rank < lengths.gather(2, columns)
    tokens, values = packed.store.entries((starts.gather(2, columns) + packed.place_rank) * filled)
    return torch.where(filled, tokens, -1), values * rows.weights[:, :, None], dense_weights


def _add_dense(
    packed: PackedSlots, rows: Settings, weights: Tensor, logits: Tensor, in_place: bool
) -> Tensor:
    vectors = packed.store.vectors
    scales = torch.where(rows.guarded, 1.0, weights * rows.gain)
    for term in range(rows.added.shape[1]):
        if packed.shared:
            vector = vectors[packed.shared[term]]
        else:
            vector = vectors.index_select(0, rows.added[:, term])
        scale = scales[:, term, None]
        if in_place or term:
            logits.addcmul_(vector, scale)
        else:
            logits = torch.addcmul(logits, vector, scale, out=_room_for(logits))
    return logits


def _room_for(logits: Tensor) -> Tensor | None:
    """Memory for a copy, or None to leave that to torch.

    numpy asks Linux for huge pages and torch does not. Faulting in small ones costs more than the whole step.
    """
    if logits.device.type != "cpu" or logits.dtype != torch.float32 or logits.requires_grad:
        return None
    return torch.from_numpy(np.empty(logits.shape, dtype=np.float32))


def _homes(ids: Tensor, scratch: Tensor) -> Tensor:
    """For each of a row's ids, the one column of `ids` where all its duplicates are summed.

    This overwrites `scratch` `[rows, vocab]` at those ids. Whichever duplicate writes last is the home.
    """
    columns = torch.arange(ids.shape[1], dtype=scratch.dtype, device=ids.device).expand_as(ids)
    return scratch.scatter_(1, ids, columns).gather(1, ids).long()


def _pick(vectors: Tensor, which: Tensor, ids: Tensor) -> Tensor:
    """`[rows, parts, ids]`: each part's vector at its row's ids."""
    at = which[:, :, None] * vectors.shape[1] + ids[:, None]
    return vectors.flatten().index_select(0, at.flatten()).view_as(at)


def _guard(
    vectors: Tensor, rows: Settings, bias: Tensor, history: Tensor, ids: Tensor, homes: Tensor, real: Tensor
) -> None:
    """Temper `bias` in place. `ids`, `homes` and `real` are those of the history and the habits."""
    end = history.shape[1]
    length = (history >= 0).sum(1, keepdim=True, dtype=torch.float32)
    own, habits, counted = homes[:, :end], homes[:, end:], real.to(bias.dtype)

    def tally(amounts: Tensor) -> Tensor:
        return torch.zeros_like(bias).scatter_add_(1, own, amounts)

    uses = tally(counted[:, :end])
    guarded = guards.guard(
        bias.gather(1, own),
        uses=uses.gather(1, own),
        rates=_pick(vectors, rows.rates, ids[:, :end]).amax(1),
        length=length,
        repeats=tally(counted[:, :end] * guards.repeats(history)).gather(1, own),
        ramp=rows.ramp,
        log=torch.log,
    )
    overdue = guards.rhythm(uses=uses.gather(1, habits), rates=rows.habit_rates, length=length, log=torch.log)
    bias.scatter_(1, own, guarded).scatter_add_(1, habits, overdue * rows.pulls * counted[:, end:])


def _bar(bias: Tensor, homes: Tensor, real: Tensor) -> None:
    """Bar, in place, the tokens that would complete a run of the sample."""
    hits = torch.zeros_like(bias).scatter_add_(1, homes.flatten(1), real.flatten(1).float())
    bias.masked_fill_(hits > 0, -guards.BARRED)
