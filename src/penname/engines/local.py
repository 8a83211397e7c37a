"""The loop that every local engine runs: read the prompts, then steer and draw a token for each job."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple, Protocol

import numpy as np

from penname.engines.base import Job, Region, Step
from penname.engines.sampling import Sampler
from penname.steering import Steering
from penname.steering.guidance import Guide
from penname.steering.ngrams import Vocabulary


class RowStart(NamedTuple):
    tokens: list[int]
    primed: int  # how many of them are priming
    most: int  # tokens that may be added


class Rows(Protocol):
    """A batch of texts that a model is reading. Several batches may be open at once."""

    logits: np.ndarray  # float32 `[rows, vocab]`, for each row's next token; the caller may overwrite it

    def advance(self, tokens: list[int]) -> None:
        """Append one token to each row."""

    def keep(self, rows: list[int]) -> None:
        """Drop all rows but these, which are in rising order. `advance` is called next."""

    def close(self) -> None:
        """Free what the rows hold."""


def bias_for(steering: Steering, tokens: Sequence[int] | np.ndarray, width: int) -> np.ndarray:
    """The bias after `tokens`, cut or padded to the logits' width, which is not always the tokenizer's."""
    bias = steering.bias(tokens)[:width]
    return bias if len(bias) == width else np.pad(bias, (0, width - len(bias)))


def write(
    jobs: Sequence[Job],
    open_rows: Callable[[list[RowStart]], Rows],
    vocabulary: Vocabulary,
    *,
    end_tokens: Collection[int],
    barred: Collection[int] = (),
) -> Iterator[Step]:
    """Write the jobs as one batch. Each has a row, and after all of those, a second if it is guided."""
    live = [
        Sampler(index, job, vocabulary, end_tokens) for index, job in enumerate(jobs) if not job.cancelled
    ]
    if not live:
        return
    guided = [each for each in live if each.job.bare_tokens]
    starts = [
        RowStart(each.job.prompt_tokens, each.job.primed, each.job.sampling.max_tokens) for each in live
    ]
    starts += [
        RowStart(each.job.bare_tokens or [], each.job.bare_primed, each.job.sampling.max_tokens)
        for each in guided
    ]
    guides = {each: Guide(each.job.guidance, vocabulary.special) for each in live if each.job.guidance}

    with closing(open_rows(starts)) as rows:
        while True:
            logits, bare = rows.logits[: len(live)], dict(zip(guided, rows.logits[len(live) :], strict=True))
            rows.logits[:, list(barred)] = -np.inf
            unsteered = {
                each: row.copy()
                for each, row in zip(live, logits, strict=True)
                if each in guides or each.job.explain
            }
            for each, scores in zip(live, logits, strict=True):
                if each.done:
                    continue
                region = each.region(bare.get(each, scores))
                if steering := (each.job.steering, each.job.speech, None)[region]:
                    scores += bias_for(steering, each.tokens, len(scores))
                if region is Region.EXACT:
                    scores[:] = bare.get(each, scores)
                elif each in guides:
                    compared = bare.get(each) if region is Region.PROSE else None
                    guides[each].steer(unsteered[each], scores, compared, each.reply)
                preferred = int(bare.get(each, unsteered[each]).argmax()) if each.job.explain else None
                step = each.step(scores, preferred)
                if step.token is not None and (each in guides or region is not Region.PROSE):
                    before = unsteered.get(each, scores)
                    step = step._replace(push=_push(each, region, scores, before))
                yield step

            going = {row: each for row, each in enumerate(live + guided) if not each.done}
            if not going:
                return
            if len(going) < len(live + guided):
                rows.keep(list(going))
                guided = [each for row, each in going.items() if row >= len(live)]
                live = [each for row, each in going.items() if row < len(live)]
            rows.advance([each.tokens[-1] for each in live + guided])


def _push(sampler: Sampler, region: Region, steered: np.ndarray, unsteered: np.ndarray) -> float:
    """What was added to the token just written, where the job's own bias does not tell."""
    token, job = sampler.tokens[-1], sampler.job
    if region is Region.EXACT:
        return 0.0
    if region is Region.SPEECH and job.speech and not job.guidance:
        return float(bias_for(job.speech, sampler.tokens[:-1], len(steered))[token])
    return float(steered[token] - unsteered[token])
