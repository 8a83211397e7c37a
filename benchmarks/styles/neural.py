"""The neural judge: the log-likelihood per token that a short LoRA on the held-out part adds to GPT-2."""

import math
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from benchmarks.styles.results import digest, read, save
from benchmarks.styles.training import JUDGE_MODEL, adapter_path, judge_parts
from penname.evaluation import judges
from penname.evaluation.baselines import excerpts
from penname.evaluation.estimates import Estimate, ratio
from penname.evaluation.lora import Adapter, applied
from penname.text.words import count_words

AUTHOR_PIECES = 16
PIECE_WORDS = 60  # about as long as a reply


def author_pieces(held_out: Sequence[str]) -> list[str]:
    """Text by the author that neither a method nor the judge has seen."""
    _, unseen = judge_parts(held_out)
    pieces = min(AUTHOR_PIECES, count_words(*unseen) // PIECE_WORDS)
    return excerpts([f"{passage}\n" for passage in unseen], pieces, PIECE_WORDS)  # blank lines, as trained


class NeuralJudge:
    """Remembers every text that it has read, so fluency and all the styles share one pass of plain GPT-2."""

    def __init__(self, out: Path) -> None:
        self._out = out

    def ready(self, name: str) -> bool:
        return adapter_path(self._out, "judge", name).exists()

    def score(
        self, name: str, texts: Sequence[str], *, plain: Sequence[str], author: Sequence[str]
    ) -> Estimate | None:
        """0 is `plain` and 1 is `author`. The interval allows for the choice of `texts` alone."""
        zero, one = (np.divide(*map(sum, self._gains(name, each))) for each in (plain, author))
        return ratio(*self._gains(name, texts), then=lambda gain: float((gain - zero) / (one - zero)))

    def fluency(self, texts: Sequence[str]) -> Estimate | None:
        return ratio(*self._surprisals(None, texts), then=math.exp)

    def _gains(self, name: str, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        before, tokens = self._surprisals(None, texts)
        return before - self._surprisals(name, texts)[0], tokens

    def _surprisals(self, name: str | None, texts: Sequence[str]) -> np.ndarray:
        """`[2, texts]`: the nats and the tokens of each text, under a style's judge or plain GPT-2."""
        path = self._out / "surprisals" / f"{name or 'gpt2'}.json"
        known = read(path) or {}
        if new := [text for text in dict.fromkeys(texts) if digest(text) not in known]:
            model, _ = judges.load_judge(JUDGE_MODEL)
            adapter = name and Adapter.load(adapter_path(self._out, "judge", name))
            with applied(model, adapter) if adapter else nullcontext():
                found = np.transpose(judges.surprisals(new, JUDGE_MODEL)).tolist()
            known |= dict(zip(map(digest, new), found, strict=True))
            save(path, (read(path) or {}) | known)  # another process may have added to it meanwhile
        return np.transpose([known[digest(text)] for text in texts])
