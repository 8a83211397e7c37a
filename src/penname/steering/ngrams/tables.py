"""The one shape that every method compiles a style into."""

from dataclasses import dataclass

import numpy as np

from penname.steering.ngrams.rows import Rows

HABITS = 64  # so many of the author's commonest words and marks are held to the author's rates


@dataclass(frozen=True, eq=False)
class Guards:
    """What the guards need to know about the sample."""

    rates: np.ndarray  # float32 [vocab]: how often the author uses each token, per token written
    habits: np.ndarray  # int32: the ids of those words and marks, at most HABITS
    manner: np.ndarray  # float32 [vocab], from 0 to 1: how far a token is the author's manner, and no subject
    copies: Rows  # by `Letters.key`, the tokens that would carry on a run of the sample


@dataclass(frozen=True, eq=False)
class Tables:
    """A style's bias for one tokenizer, in nats, before strength and guards. Special tokens are always 0."""

    dense: np.ndarray  # float32 [vocab]: applies whatever the context
    orders: tuple[Rows, ...]  # from the lowest order up, each of order 2 or more
    highest_wins: bool = False  # False: all that match add up. True: the highest match alone, else `dense`
    guards: Guards | None = None
