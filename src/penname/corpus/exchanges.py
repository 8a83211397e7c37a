"""The author's whole messages, each with what it answered."""

from typing import NamedTuple


class Exchange(NamedTuple):
    text: str  # one message, with its greeting and closing, and a blank line between paragraphs
    answered: str = ""  # a short part of the other person's message
    notes: str = ""  # the brief that it was written from, if it is a user's edit
    edited: bool = False
