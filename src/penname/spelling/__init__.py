"""Learn how an author spells, put their text into plain spelling, and put plain text into theirs."""

from penname.spelling.model import Spelling
from penname.spelling.respeller import Respeller

__all__ = ["Respeller", "Spelling"]
