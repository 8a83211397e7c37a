"""Show the model two short passages of the sample."""

from penname.engines.base import Message
from penname.style import Style
from penname.writing.excerpts import excerpts


def prime(messages: list[Message], style: Style) -> list[Message]:
    passages = "\n\n".join(excerpts(style)[:2])
    if not passages:
        return messages
    note = f"This is how you write:\n\n{passages}\n\nAnswer in this voice, in flowing prose, and keep to the user's subject."
    if messages[0]["role"] == "system":
        return [{"role": "system", "content": f"{messages[0]['content']}\n\n{note}"}, *messages[1:]]
    return [{"role": "system", "content": note}, *messages]
