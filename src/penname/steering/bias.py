"""The bias for one history, in numpy. This is the definition; the torch path is tested equal to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from penname.steering import guards
from penname.steering.methods import Method
from penname.steering.ngrams import Tables, Vocabulary
from penname.steering.ngrams.tables import HABITS
from penname.steering.strength import blend_size, gain, ramp
from penname.style import Style

HISTORY = 256  # the bias sees no further back, so a step costs the same at any length


class Habits(NamedTuple):
    ids: np.ndarray
    rates: np.ndarray
    pulls: np.ndarray  # 0 to 1: how hard each is held to its rate


@dataclass(frozen=True, eq=False)
class Steering:
    """One request's settings: all that the bias depends on, but for the history."""

    vocabulary: Vocabulary
    parts: tuple[tuple[Tables, float], ...]  # each with its weight, all from one method
    strength: float
    styles: tuple[tuple[Style, float], ...] = ()  # what `parts` came from, for an engine that steers by name
    method: Method | None = None
    share: float = 1.0  # of the tables' push, where they have guards; the guards keep their full strength

    @cached_property
    def force(self) -> float:
        """The strength times the weights, so that a weight of 0.5 acts as a strength of 0.5 does."""
        return self.strength * blend_size(weight for _, weight in self.parts)

    @cached_property
    def mix(self) -> tuple[tuple[Tables, float], ...]:
        """The parts, each with its share of `force`."""
        size = blend_size(weight for _, weight in self.parts)
        return tuple((tables, weight / size) for tables, weight in self.parts)

    @property
    def guarded(self) -> bool:
        return self.parts[0][0].guards is not None

    @property
    def gain(self) -> float:
        """What the tables are multiplied by."""
        return self.share * gain(self.force) if self.guarded else self.force

    def recent(self, tokens: Sequence[int] | np.ndarray) -> np.ndarray:
        """The history: at most HISTORY tokens, after the last special one or id outside the vocabulary."""
        history = np.asarray(tokens[-HISTORY:], dtype=np.int64)
        outside = (history < 0) | (history >= self.vocabulary.size)
        stops = np.flatnonzero(outside | self.vocabulary.special.take(history, mode="clip"))
        return history[stops[-1] + 1 :] if len(stops) else history

    def bias(self, tokens: Sequence[int] | np.ndarray) -> np.ndarray:
        """The float32 `[vocab]` vector, in nats, to add to the logits that follow `tokens`."""
        history = self.recent(tokens)
        raw = np.zeros(self.vocabulary.size, dtype=np.float32)
        for _, ids, values in self.terms(history):
            raw[slice(None) if ids is None else ids] += values
        return self._guarded(raw, history) if self.guarded else raw * self.gain

    def terms(self, history: np.ndarray) -> Iterator[tuple[int, np.ndarray | None, np.ndarray]]:
        """The (order, token ids, weighted values) that apply after a history. No ids means every token."""
        for tables, weight in self.mix:
            rows = [(each.order, *each.after(history)) for each in tables.orders]
            rows = [row for row in rows if len(row[1])]
            if tables.highest_wins and rows:
                rows = rows[-1:]
            else:
                yield 1, None, weight * tables.dense
            for order, ids, values in rows:
                yield order, ids, weight * values

    def _guarded(self, raw: np.ndarray, history: np.ndarray) -> np.ndarray:
        bias = guards.push(raw, self.gain)
        ids, used = np.unique(history, return_inverse=True)
        bias[ids] = guards.guard(
            bias[ids],
            uses=np.bincount(used, minlength=len(ids)),
            rates=self.rates[ids],
            length=np.float32(len(history)),
            repeats=np.bincount(used, weights=guards.repeats(history), minlength=len(ids)),
            ramp=ramp(self.force),
            log=np.log,
        )
        bias[self.habits.ids] += self.rhythm(history)
        run = self.vocabulary.letters.key(history)
        for tables, _ in self.parts:
            if tables.guards:
                bias[tables.guards.copies.at(run)[0]] = -guards.BARRED
        return bias

    def rhythm(self, history: np.ndarray) -> np.ndarray:
        """The push on each of `habits.ids` after a history."""
        ids, rates, pulls = self.habits
        uses = (history == ids[:, None]).sum(1)
        return pulls * guards.rhythm(uses=uses, rates=rates, length=len(history), log=np.log)

    @cached_property
    def rates(self) -> np.ndarray:
        """How often each token may come before it is stale: the highest rate among the parts."""
        rates = [tables.guards.rates for tables, _ in self.parts if tables.guards]
        return rates[0] if len(rates) == 1 else np.max(rates, axis=0)

    @cached_property
    def habits(self) -> Habits:
        """The commonest habits of the parts that are pushed toward, at those parts' mean rates."""
        signed = [(tables.guards, weight * self.strength) for tables, weight in self.parts]
        toward = [(each, weight) for each, weight in signed if each and weight > 0]
        if not toward:
            return Habits(np.zeros(0, dtype=np.int32), np.zeros(0), np.zeros(0))
        total = sum(weight for _, weight in toward)
        ids = np.unique(np.concatenate([each.habits for each, _ in toward]))
        rates, pulls = np.zeros((2, len(ids)))
        for each, weight in toward:
            rates += weight / total * each.rates[ids]
            pulls[ids.searchsorted(each.habits)] += weight / total * each.manner[each.habits]
        commonest = np.argsort(-rates, kind="stable")[:HABITS]
        return Habits(ids[commonest], rates[commonest], ramp(total) * pulls[commonest])
