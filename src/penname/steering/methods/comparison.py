"""What `Contrast` compares a sample with."""

import numpy as np

from penname.steering.methods.token_facts import TokenFacts
from penname.steering.ngrams import Vocabulary
from penname.style import Style, studied_part
from penname.text.plain_voice import plain_voice

_LISTED_WORDS = 30_000  # taken from a frequency list
_LISTED_SIZE = 1e6  # that list counts as a text of this many words


def comparison(style: Style, facts: TokenFacts) -> np.ndarray | None:
    """The text that the style is compared with, or None if it is compared with word frequencies."""
    if style.against is None:
        return facts.voice_stream(plain_voice())
    if not style.against:
        return None
    # The rest of a novel holds the character's own lines too, unless they are taken out.
    own = set(style.passages)
    others = [text for text in studied_part(style.against) if text not in own]
    plain = [style.spelling.to_plain(text) for text in others]
    return facts.without_private(facts.paragraphs(plain or style.plain_passages))


def shared_counts(counts: dict[str, int], usual: np.ndarray, vocabulary: Vocabulary) -> np.ndarray:
    """Token counts from a shareable style's. A token that they say nothing of is as common as `usual`."""
    encoded = zip(vocabulary.encode(list(counts)), counts.values(), strict=True)
    known = {ids[0]: uses for ids, uses in encoded if len(ids) == 1}
    own = usual * max(sum(known.values()), 1) / max(usual[list(known)].sum(), 1)
    own[list(known)] = list(known.values())
    return own


def listed_counts(language: str, own: np.ndarray, vocabulary: Vocabulary) -> np.ndarray:
    """Token counts for a large plain text of the language, from its word frequencies.

    The list has neither capitals nor punctuation, so all but lower-case words keep their `own` rate.
    """
    import wordfreq

    known = wordfreq.available_languages()
    frequencies = wordfreq.get_frequency_dict(language) if language in known else {}
    if not frequencies:
        return own
    words = [piece.decode(errors="replace") for piece in vocabulary.pieces]
    spaced = np.array([word[:1] == " " and word[1:2].isalpha() for word in words])
    lower = spaced & np.array([word.islower() for word in words])
    listed = [word for word in wordfreq.top_n_list(language, _LISTED_WORDS) if word[0].isalpha()]
    openers = [ids[0] for ids in vocabulary.encode([f" {word}" for word in listed])]
    weights = [frequencies[word] * _LISTED_SIZE for word in listed]
    counts = np.bincount(openers, weights=weights, minlength=vocabulary.size) * lower
    # Words that the sample capitalises, such as German nouns, are not ones that it avoids.
    capitals = [ids[0] for ids in vocabulary.encode([f" {word.capitalize()}" for word in listed])]
    lower[np.array(openers)[own[capitals] > own[openers]]] = False
    scale = counts[lower].sum() / max(own[lower].sum(), 1)
    return np.where(lower, counts, own * scale)
