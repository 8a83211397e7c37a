"""The guards' arithmetic. It works on arrays and on tensors, so the numpy and torch paths share it."""

from typing import Any

FLOOR, CEILING = -4.0, 3.0  # nats: no token is pushed further, before the gain
FRESHNESS = 2.5  # nats off a push for each factor of e by which a token is ahead of the author's rate
RHYTHM = 7.0  # nats for each factor of e by which a habit is behind the author's rate, or ahead of it
RHYTHM_SLACK = 3.0  # added to both counts, so that one use more or less matters little
RHYTHM_LIMIT = 2.5  # nats
REPEAT = 1.0  # nats for each earlier run that a token would repeat
REPEAT_RUNS = (3, 4)
BARRED = 1e4  # finite, also in float16


def push(raw: Any, gain: Any) -> Any:
    """The bias for summed table values, where no guard applies."""
    return raw.clip(FLOOR, CEILING) * gain


def guard(bias: Any, *, uses: Any, rates: Any, length: Any, repeats: Any, ramp: Any, log: Any) -> Any:
    """Temper the `push` of some tokens. All arguments broadcast, and `log` is numpy's or torch's.

    uses: times that the token is in the history. rates: how often the author uses it. length: the history's.
    repeats: earlier runs that it would repeat. ramp: see `strength.ramp`.
    """
    stale = FRESHNESS * log((uses + 0.5) / (rates * length + 0.5)).clip(min=0)
    up = (bias - stale).clip(min=0)
    return up + bias.clip(max=0) - ramp * REPEAT * repeats


def repeats(history: Any) -> Any:
    """For each token of `[..., length]`, how many REPEAT_RUNS that end in it would recur if it came next."""
    found, same = 0 * history, history >= 0  # padding is at -1
    for back in range(1, min(max(REPEAT_RUNS), history.shape[-1])):
        same[..., :back] = False
        same[..., back:] &= history[..., :-back] == history[..., -back, None]
        if back + 1 in REPEAT_RUNS:
            found += same
    return found


def rhythm(*, uses: Any, rates: Any, length: Any, log: Any) -> Any:
    """The push that brings a habit back to the author's rate. The arguments are those of `guard`.

    A fixed push overshoots for one word and falls short for the next, differently on each model and prompt.
    This corrects that as the text grows. Commas and full stops are habits, so it paces the sentences too.
    """
    behind = log((rates * length + RHYTHM_SLACK) / (uses + RHYTHM_SLACK))
    return (RHYTHM * behind).clip(-RHYTHM_LIMIT, RHYTHM_LIMIT)
