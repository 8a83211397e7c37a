"""Ask a model, even a small one, to say the same thing in other words."""

from penname.engines.base import Message

_SYSTEM = "You rewrite text in different words. You keep every name, number and fact, and you add nothing."
_ASK = "Rewrite: {}"
_WORKED = (
    (
        "Tom Reyes got to Denver on 4 May. He didn't have much money, so he took a job at a garage.",
        "It was on 4 May that Tom Reyes reached Denver; and as he had not much money, he went to work at a garage.",
    ),
)


def messages(draft: str) -> list[Message]:
    turns = [{"role": "system", "content": _SYSTEM}]
    for before, after in _WORKED:
        turns += [{"role": "user", "content": _ASK.format(before)}, {"role": "assistant", "content": after}]
    return [*turns, {"role": "user", "content": _ASK.format(draft)}]
