"""Show the model two short passages of the sample."""

from penname.engines.base import Message
from penname.style import Style


def prime(messages: list[Message], style: Style) -> list[Message]:
    return messages
