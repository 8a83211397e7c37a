"""Cut a sample into full rows of tokens for LoRA, as raw text or as a chat model's replies."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from penname.engines.pretrained import encode_prompt
from penname.errors import SettingError
from penname.text.sentences import sentence_starts
from penname.text.words import spelled_words

UNSCORED = -100
_CHARACTERS_PER_TOKEN = 10  # generous, so that one slice of text fills a row
_OPENING = 250  # characters of a reply in which its request's subjects are sought
_KNOWN_WORD = 3.0  # Zipf scale: rarer words are often dialect, which no user would type
# A request names words from its reply. One that did not would teach the model to ignore its prompt.
_REQUESTS = (
    "Write about {}.",
    "Tell a story about {}.",
    "Describe {}.",
    "What do you think about {}?",
    "Explain {}.",
    "Give me some advice on {}.",
    "Write a short piece on {}.",
)


@dataclass(frozen=True)
class Row:
    """`lead` is read but not scored: a chat up to the reply, or the token that starts a text."""

    lead: list[int]
    text: list[int]

    @property
    def tokens(self) -> list[int]:
        return self.lead + self.text

    @property
    def labels(self) -> list[int]:
        return [UNSCORED] * len(self.lead) + self.text

    @property
    def scored(self) -> int:
        return len(self.text)


def pack(tokenizer: Any, passages: Sequence[str], *, length: int, chat: bool) -> list[Row]:
    """Rows of exactly `length` tokens. Each starts at the sentence that the one before it cut short."""
    text = "\n\n".join(passages)
    starts = [0, *sentence_starts(text)]
    rows: list[Row] = []
    at = 0
    while True:
        piece = text[at : at + length * _CHARACTERS_PER_TOKEN]
        if chat and tokenizer.chat_template:
            lead = encode_prompt(tokenizer, [{"role": "user", "content": _request(piece, len(rows))}])
        else:
            lead = [] if tokenizer.bos_token_id is None else [tokenizer.bos_token_id]
        room = length - len(lead)
        if room < 2:
            raise SettingError(
                f"Rows of {length} tokens leave LoRA no room for the sample. Make them longer."
            )
        encoded = tokenizer(piece, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        if len(encoded["input_ids"]) >= room:
            rows.append(Row(lead, encoded["input_ids"][:room]))
            end = at + encoded["offset_mapping"][room - 1][1]
        elif (end := at + len(piece)) == len(text):
            return rows
        sentence = starts[bisect_right(starts, end) - 1]
        at = sentence if sentence > at else end


def _request(reply: str, number: int) -> str:
    from wordfreq import zipf_frequency

    words = dict.fromkeys(word for word in spelled_words(reply[:_OPENING]) if len(word) > 3)
    rarity = {word: zipf_frequency(word, "en") for word in words}
    rarest = sorted(words, key=lambda word: (rarity[word] < _KNOWN_WORD, rarity[word]))[:2]
    return _REQUESTS[number % len(_REQUESTS)].format(" and ".join(rarest) or "anything")
