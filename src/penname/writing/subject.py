"""Pick the prompt's subject words, which the style must not crowd out."""

import re
from collections.abc import Sequence

from penname.engines.base import Prompt
from penname.ngrams import Vocabulary

_MOST = 6
_TOO_COMMON = 5.6  # Zipf scale: commoner than about one word in 2,500
_TASK_WORDS = frozenset(
    """write tell describe explain give compose draft recall suggest share imagine say answer reply please
    story tale paragraph sentence sentences word words short brief briefly few scene essay note poem""".split()  # noqa: SIM905
)


def subject_tokens(prompt: Prompt, vocabulary: Vocabulary, words: Sequence[str] | None = None) -> list[int]:
    """The token that opens each of `words`, or of the rarest words of the last user message."""
    if words is None:
        words = _subject_words(prompt if isinstance(prompt, str) else prompt[-1]["content"])
    encoded = vocabulary.encode([f" {word}" for word in words])
    # A short first piece opens too many other words.
    return [ids[0] for ids in encoded if len(ids) == 1 or (ids and len(vocabulary.piece(ids[0])) > 4)]


def _subject_words(text: str) -> list[str]:
    from wordfreq import zipf_frequency

    words = dict.fromkeys(re.findall(r"[^\W\d_]{3,}", text[-2000:]))
    rarity = {word: zipf_frequency(word, "en") for word in words if word.lower() not in _TASK_WORDS}
    return sorted((word for word in rarity if rarity[word] < _TOO_COMMON), key=rarity.__getitem__)[:_MOST]
