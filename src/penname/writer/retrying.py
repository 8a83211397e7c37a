"""Try again when a reply ends without a name, a number or a date that its request gave."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from penname.writer.reply import Reply
from penname.writer.request import Request

_ANOTHER_SEED = 1_000_003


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

    seconds = {index: prepare(request) for index in sorted(held) if (request := _again(replies[index]))}
    for index, second in seconds.items():
        second.facts = replies[index].facts
    for _ in run(list(seconds.values())) if seconds else ():
        pass
    for index in sorted(held):
        tries = [replies[index], seconds.get(index, replies[index])]
        replies[index] = min(tries, key=lambda reply: len(reply.lacks()))
        yield index, replies[index].text


def _again(reply: Reply) -> Request | None:
    """None for a reply that ran out of tokens, since a second would too."""
    request, output = reply.request, reply.output
    if not (request and output and output.missing) or output.finish_reason != "stop":
        return None
    *earlier, last = (
        [{"role": "user", "content": request.prompt}] if isinstance(request.prompt, str) else request.prompt
    )
    reminded = {**last, "content": f"{last['content']}\n\n(Do not leave out {' or '.join(output.missing)}.)"}
    sampling = replace(request.sampling, seed=request.sampling.seed + _ANOTHER_SEED)
    return replace(request, prompt=[*earlier, reminded], sampling=sampling)
