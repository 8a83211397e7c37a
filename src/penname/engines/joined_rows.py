"""Step several batches as one, for an engine that cannot hold all the rows together."""

from collections.abc import Callable
from contextlib import ExitStack, closing

import numpy as np

from penname.engines.local import Rows, RowStart


class JoinedRows:
    def __init__(
        self, open_rows: Callable[[list[RowStart]], Rows], most: int, starts: list[RowStart]
    ) -> None:
        """most: the rows that one batch may have."""
        with ExitStack() as opened:
            self._parts = [
                opened.enter_context(closing(open_rows(starts[at : at + most])))
                for at in range(0, len(starts), most)
            ]
            opened.pop_all()
        self._sizes = [len(part.logits) for part in self._parts]
        self._gather()

    def advance(self, tokens: list[int]) -> None:
        for part, rows in zip(self._parts, self._ranges(), strict=True):
            part.advance(tokens[rows.start : rows.stop])
        self._gather()

    def keep(self, rows: list[int]) -> None:
        kept = [[row - own.start for row in rows if row in own] for own in self._ranges()]
        for part, own in zip(self._parts, kept, strict=True):
            if own:
                part.keep(own)
            else:
                part.close()
        self._parts = [part for part, own in zip(self._parts, kept, strict=True) if own]
        self._sizes = [len(own) for own in kept if own]

    def close(self) -> None:
        for part in self._parts:
            part.close()

    def _ranges(self) -> list[range]:
        return [range(end - size, end) for size, end in zip(self._sizes, np.cumsum(self._sizes), strict=True)]

    def _gather(self) -> None:
        self.logits = np.concatenate([part.logits for part in self._parts])
