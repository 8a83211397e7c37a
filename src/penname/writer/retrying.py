"""Try again when a reply ends without a name, a number or a date that its request gave."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from penname.writer.reply import Reply
from penname.writer.request import Request

_ANOTHER_SEED = 1_000_003
_EASES = (0.6, 0.3)  # of each further try, since it is mostly the style that crowds a fact out


def run_keeping_facts(
    replies: list[Reply],
    prepare: Callable[[Request], Reply],
    run: Callable[[Sequence[Reply]], Iterator[tuple[int, str]]],
) -> Iterator[tuple[int, str]]:
    """What `run` yields, but a reply's text is held back until it has all its facts, or has had its tries."""
    held = {index for index, reply in enumerate(replies) if reply.facts}
    for index, text in run(replies):
        if index not in held:
            yield index, text
        elif text and not replies[index].lacks():
            held.remove(index)
            yield index, replies[index].text

    for number, ease in enumerate(_EASES, 1):
        asked = {index: _again(replies[index], number, ease) for index in sorted(held)}
        tries = {index: prepare(request) for index, request in asked.items() if request}
        for index, again in tries.items():
            again.request, again.facts = replies[index].request, replies[index].facts
        for _ in run(list(tries.values())) if tries else ():
            pass
        for index, again in tries.items():
            replies[index] = min(replies[index], again, key=lambda reply: len(reply.lacks()))
    for index in sorted(held):
        yield index, replies[index].text


def _again(reply: Reply, number: int, ease: float) -> Request | None:
    """None for a reply that ran out of tokens, since another would too."""
    request, output = reply.request, reply.output
    if not (request and output and output.missing) or output.finish_reason != "stop":
        return None
    *earlier, last = (
        [{"role": "user", "content": request.prompt}] if isinstance(request.prompt, str) else request.prompt
    )
    reminded = {**last, "content": f"{last['content']}\n\n(Do not leave out {' or '.join(output.missing)}.)"}
    sampling = replace(request.sampling, seed=request.sampling.seed + number * _ANOTHER_SEED)
    return replace(request, prompt=[*earlier, reminded], sampling=sampling, ease=ease)
