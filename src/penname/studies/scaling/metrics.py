"""The paper's perplexities: a judge reads through a sliding window, alone or with the scaling added."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from penname.steering.ngrams import Tables

_BATCH_TOKENS = 1024  # read at once

# Equally long rows of tokens, and n -> the [rows, n, vocab] log-probabilities after each one's last n tokens.
Judge = Callable[[list[Sequence[int]], int], Any]


def windows(start: int, stop: int, *, window: int, stride: int) -> Iterator[tuple[int, int, int]]:
    """(begin, first, end): the judge sees tokens[begin:end], and tokens[first:end] are scored.

    Each token from `start` to `stop` is scored once. A text's first token has no context, and is left out.
    """
    for first in range(max(start, 1), stop, stride):
        end = min(first + stride, stop)
        yield max(end - window, 0), first, end


def predictions(
    judge: Judge, tokens: Sequence[int], start: int, stop: int, *, window: int, stride: int
) -> Iterator[tuple[int, np.ndarray]]:
    """Each position from `start` to `stop`, with the judge's `[vocab]` log-probabilities for it."""
    size = max(_BATCH_TOKENS // window, 1)
    spans = windows(start, stop, window=window, stride=stride)
    for length, equal in groupby(spans, key=lambda span: span[2] - span[0]):
        group = list(equal)
        for batch in (group[at : at + size] for at in range(0, len(group), size)):
            scores = judge([tokens[begin : end - 1] for begin, _, end in batch], min(stride, length - 1))
            for (_, first, end), rows in zip(batch, scores, strict=True):
                yield from zip(range(first, end), rows[first - end :], strict=True)


class ScaledJudge:
    """softmax(the judge's logits + S), for many tuples at once.

    S is linear in the factor, so `tables`, compiled with every factor 1, serve all tuples.
    """

    def __init__(self, tables: Tables, tuples: Sequence[Sequence[float]]) -> None:
        self._orders = tables.orders[::-1]
        seen = np.flatnonzero(tables.dense)
        self._unigrams = seen, tables.dense[seen]
        self._tuples = tuples

    def surprisals(self, log_p: np.ndarray, history: Sequence[int], token: int) -> np.ndarray:
        """For each tuple, -ln of the scaled probability that `token` follows `history`."""
        context = np.asarray(history, dtype=np.int64)
        rows = [*(order.after(context) for order in self._orders), self._unigrams]
        known = [place for place, (ids, _) in enumerate(rows) if len(ids)]
        # A tuple backs off to the highest order that it uses and that knows the context.
        uses = [next(((at, each[at]) for at in known if each[at]), (-1, 0)) for each in self._tuples]
        gains = {(at, f): _gain(log_p, *rows[at], f, token) if f else 0 for at, f in set(uses)}
        return -float(log_p[token]) - np.array([gains[use] for use in uses])


def _gain(log_p: np.ndarray, ids: np.ndarray, unit: np.ndarray, factor: float, token: int) -> float:
    """How much the log-probability of `token` rises when `factor * unit`, all above 0, is added at `ids`."""
    push = factor * unit.astype(np.float64)
    added = log_p[ids] + push + np.log(-np.expm1(-push))  # ln(p · (e^push - 1)); e^push would overflow
    return float(push[ids == token].sum() - np.logaddexp.reduce(added, initial=0))


def nearest_corner(points: Mapping[str, tuple[float, float]]) -> list[str]:
    """The names of (abs(PPL - gPPL), log rPPL) points, from the best to the worst.

    The paper picks by eye those at the bottom left of its plot. This measures each one's distance from that
    corner, with both axes scaled to run from 0 to 1.
    """
    if not points:
        return []
    values = np.array(list(points.values()))
    span = np.ptp(values, axis=0)
    distances = np.linalg.norm((values - values.min(axis=0)) / np.where(span > 0, span, 1), axis=1)
    return [list(points)[index] for index in np.argsort(distances, kind="stable")]
