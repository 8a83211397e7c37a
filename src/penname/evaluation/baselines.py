"""The prompts that a user would try in place of penname. What they share comes first, so it is read once."""

import re
from collections.abc import Sequence

from penname.engines.base import Message
from penname.style import Style
from penname.style.profile import profile
from penname.text.sentences import sentence_starts

EXAMPLES = 2
EXAMPLE_WORDS = 100
PASTED, PASTED_WORDS = 5, 90
_WORD_LENGTH = 8  # characters; bounds an example in a script that has no spaces


def pasted_prompt(prompt: str, style: Style) -> list[Message]:
    """What a user would do without penname: paste in about 450 words of the sample, with an instruction."""
    sample = "\n\n".join(excerpts(style.passages, PASTED, PASTED_WORDS))
    order = "Write every reply in this author's voice and style. Do not copy the sample or its subjects."
    return _chat(f"Here is a sample of an author's writing.\n\n{sample}\n\n{order}", prompt)


def instruction_prompt(prompt: str, style: Style, description: str | None = None) -> list[Message]:
    """Ask for the style in words. `description` follows "Write in the style of", as in "Jane Austen".

    A style has no name of its own, so without a description the author's favourite words stand for it.
    """
    if description is None:
        words = ", ".join(mark.text for mark in profile(style).words)
        description = f"an author who often uses these words: {words}"
    return _chat(f"Write in the style of {description.rstrip('.')}.", prompt)


def few_shot_prompt(prompt: str, style: Style) -> list[Message]:
    """Show two excerpts of the sample, and ask for their style."""
    shown = "\n\n".join(
        f"Example {number}:\n{text}" for number, text in enumerate(excerpts(style.passages, EXAMPLES), 1)
    )
    return _chat(f"Here is how an author writes.\n\n{shown}\n\nAnswer in this author's style.", prompt)


def excerpts(passages: Sequence[str], count: int, words: int = EXAMPLE_WORDS) -> list[str]:
    """`count` evenly spaced excerpts of up to `words` words. Short passages are joined and long ones cut."""
    text = "\n".join(passages)
    found = []
    for number in range(count):
        start = len(text) * (2 * number + 1) // (2 * count + 1)
        ahead = text[start : start + words * _WORD_LENGTH]
        start += ahead.find("\n") + 1 or next(iter(sentence_starts(ahead)), ahead.find(" ") + 1)
        found.append(_first_words(text[start : start + words * _WORD_LENGTH], words))
    return list(filter(None, found))


def _first_words(text: str, words: int) -> str:
    """Up to the last sentence that ends in the second half of those words, if any does."""
    head = "".join(re.findall(r"\s*\S+", text)[:words]).strip()
    ends = [end for end in sentence_starts(head) if end > len(head) / 2]
    return head[: ends[-1]].strip() if ends else head


def _chat(system: str, prompt: str) -> list[Message]:
    return [{"role": "system", "content": system}, {"role": "user", "content": prompt}]
