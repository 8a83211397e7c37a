"""Tell a text's subjects from its style, so that an author's "sister" does not turn up in every story."""

from dataclasses import dataclass

import numpy as np

from penname.steering.ngrams import BREAK, Vocabulary
from penname.text.dictionary import CLOSED, OPENERS, dictionary
from penname.text.words import CAST

NEAR = 64  # tokens; a subject word that has come once tends to come again within this many
CLUMPED = 0.25  # a word that does so this much more often than chance counts wholly as subject
NOUNLIKE = 0.25  # as does one that ends a noun phrase this often
DOUBT = 0.7  # how far the doubtful words below count as subject
KEPT = 0.2  # the share of its contrast that a subject word keeps

# Pushed, these turn a sentence into its opposite.
_NEGATIONS = {"no", "not", "never", "nothing", "cannot", "nor", "none", "neither"}


def style_shares(stream: np.ndarray, kinds: "WordKinds") -> np.ndarray:
    """For each token, from 0 to 1: how far its frequency in `stream` is a matter of style."""
    size = len(kinds.opener) - 1
    tokens = np.where(stream == BREAK, size, stream)
    uses = np.bincount(tokens, minlength=size + 1)

    def share(where: np.ndarray) -> np.ndarray:
        return np.bincount(tokens[where], minlength=len(uses)) / (uses + 1)

    before, after = np.roll(tokens, 1), np.roll(tokens, -1)
    # A piece of a word could be finished as any other: " civ" from "civility" becomes "civilization".
    joined = kinds.ends_in_letter[tokens] & kinds.starts_with_letter[after]
    whole = 1 - np.bincount(tokens[joined | np.roll(joined, 1)], minlength=len(uses)) / uses.clip(min=1)

    opened = kinds.opener[before] | (kinds.opener[np.roll(tokens, 2)] & kinds.open_class[before])
    nounlike = share(kinds.open_class[tokens] & opened & ~kinds.open_class[after])

    places = np.argsort(tokens, kind="stable")
    again = (np.diff(tokens[places]) == 0) & (np.diff(places) <= NEAR)
    chance = 1 - np.exp(-NEAR * uses / max(len(tokens), 1))
    clumped = (share(places[:-1][again]) - chance).clip(min=0) / np.maximum(1 - chance, 0.3)

    subject = np.maximum(clumped / CLUMPED, nounlike / NOUNLIKE).clip(max=1) * kinds.open_class
    subject = np.maximum(subject, DOUBT * kinds.doubtful)
    return (whole * ~kinds.noun * (1 - (1 - KEPT) * subject))[:-1]


@dataclass(frozen=True)
class WordKinds:
    """Masks over the tokens, with one more entry, all False, for BREAK."""

    starts_with_letter: np.ndarray
    ends_in_letter: np.ndarray
    opener: np.ndarray
    open_class: np.ndarray
    doubtful: np.ndarray
    noun: np.ndarray  # never pushed, alone or to finish a phrase such as "the spare key"


def word_kinds(vocabulary: Vocabulary) -> WordKinds:
    # Only letters that have a case count: scripts without one mostly have no spaces to tell words by.
    texts = [*(piece.decode(errors="replace").replace("\ufffd", "x") for piece in vocabulary.pieces), ""]
    starts = np.array([text[:1].lower() != text[:1].upper() for text in texts])
    ends = np.array([text[-1:].lower() != text[-1:].upper() for text in texts])
    words = [text.strip().lower() for text in texts]
    opener = np.array([word in OPENERS for word in words])
    open_class = ends & ~opener & np.array([word.isalpha() and word not in CLOSED for word in words])
    # With no space before it, a word opens a paragraph, and a reply that opens with "But" has lost its way.
    doubtful = starts | np.array([word in CAST or word in _NEGATIONS or '"' in word for word in words])
    noun = np.array([word in dictionary().nouns for word in words])
    return WordKinds(starts, ends, opener, open_class, doubtful, noun)
