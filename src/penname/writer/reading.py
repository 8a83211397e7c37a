"""Read a request for what the style must not crowd out: its subject, and any form that it asks for."""

import re
from collections.abc import Sequence

from penname.engines.base import Message
from penname.steering.ngrams import Vocabulary
from penname.text.dictionary import COLOURFUL

_MOST = 6
_READ = 2000  # characters at the end of a message
_TOO_COMMON = 5.6  # Zipf scale: commoner than about one word in 2,500
_TELLING = 4.7  # rarer than about one word in 20,000
_TASK_WORD = re.compile(
    r"write|tell|describe|explain|give|compose|draft|recall|report|suggest|share|imagine|say|answer|reply|please"
    r"|story|tale|paragraphs?|sentences?|words?|short|brief|briefly|few|scene|essay|note|poem|letter|opinion",
    re.IGNORECASE,
)
_LIST = re.compile(
    r"\b(?:list|bullets?|bulleted|numbered|step.by.step|(?:as|in|make) a table)\b", re.IGNORECASE
)
_FORM = re.compile(
    r"\b(?:yes or no|true or false)\b"
    r"|\b(?:one|single|two|three|\d)[ -](?:words?|line|sentence|number)\b"
    r"|\b(?:answer|reply|respond) (?:only|with|briefly)\b",
    re.IGNORECASE,
)
# A greeting, or a question with a fact for its answer, in a dozen words at most.
_BRIEF = re.compile(
    r"\W*(?:say|hi|hello|hey|thanks|thank you|good (?:morning|evening|night|bye)"
    r"|name|translate|repeat|spell|count|what(?:'s| is| was) (?:the|\d)|who|when|where|which"
    r"|how (?:many|much|old|far))\b\S*(?:\s+\S+){0,10}\s*",
    re.IGNORECASE,
)


def asks_for_prose(messages: list[Message]) -> bool:
    """False if the chat asks for a list or a word or two, which priming would spoil."""
    orders = orders_of(messages)
    return not (
        _LIST.search(orders) or _FORM.search(orders) or _BRIEF.fullmatch(messages[-1]["content"][:_READ])
    )


def protected_tokens(messages: list[Message], vocabulary: Vocabulary) -> list[int]:
    """The tokens to keep within reach: the subject's words, or a list's marks."""
    if asks_for_prose(messages):
        return opening_tokens(subject_words(messages[-1]["content"]), vocabulary)
    if _LIST.search(orders_of(messages)):
        return [ids[-1] for ids in vocabulary.encode(["\n", "\n1", "\n2", "\n3", "\n4", "\n5", "\n-"]) if ids]
    return []


def opening_tokens(words: Sequence[str], vocabulary: Vocabulary) -> list[int]:
    """The token that opens each word, unless it is so short that it opens too many others."""
    encoded = vocabulary.encode([f" {word}" for word in words])
    return [ids[0] for ids in encoded if len(ids) == 1 or (ids and len(vocabulary.piece(ids[0])) > 4)]


def subject_words(text: str) -> list[str]:
    """The text's rarest words, the rarest first."""
    from wordfreq import zipf_frequency

    words = dict.fromkeys(re.findall(r"[^\W\d_]{3,}", text[-_READ:]))
    rarity = {word: zipf_frequency(word, "en") for word in words if not _TASK_WORD.fullmatch(word)}
    return sorted((word for word in rarity if rarity[word] < _TOO_COMMON), key=rarity.__getitem__)[:_MOST]


def is_subject(word: str) -> bool:
    """Whether a word in lower case is rare enough to say what a text is about."""
    from wordfreq import zipf_frequency

    return word.isalpha() and word not in COLOURFUL and zipf_frequency(word, "en") < _TELLING


def orders_of(messages: list[Message]) -> str:
    """What stands for the next reply: the system messages and the last one."""
    standing = [message for message in messages[:-1] if message["role"] == "system"]
    return "\n".join(message["content"][-_READ:] for message in [*standing, messages[-1]])
