"""Step several batches as one, for an engine that cannot hold all the rows together."""

from collections.abc import Callable

import numpy as np

from penname.engines.local import Rows, RowStart


class JoinedRows:
    def __init__(
        self, open_rows: Callable[[list[RowStart]], Rows], most: int, starts: list[RowStart]
    ) -> None:
        """most: the rows that one batch may have."""
        batches = (starts[at : at + most] for at in range(0, len(starts), most))
        self._sizes = {open_rows(batch): len(batch) for batch in batches}
        self._gather()

    def advance(self, tokens: list[int]) -> None:
        for part, own in self._ranges():
            part.advance(tokens[own.start : own.stop])
        self._gather()

    def keep(self, rows: list[int]) -> None:
        for part, own in self._ranges():
            if kept := [row - own.start for row in rows if row in own]:
                part.keep(kept)
                self._sizes[part] = len(kept)
            else:
                part.close()
                del self._sizes[part]

    def close(self) -> None:
        for part in self._sizes:
            part.close()

    def _ranges(self) -> list[tuple[Rows, range]]:
        ends = zip(self._sizes.items(), np.cumsum([*self._sizes.values()]), strict=True)
        return [(part, range(end - size, end)) for (part, size), end in ends]

    def _gather(self) -> None:
        logits = [part.logits for part in self._sizes]
        self.logits = np.concatenate(logits) if logits[1:] else logits[0]
