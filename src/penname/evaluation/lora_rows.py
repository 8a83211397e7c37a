"""Turn a sample into rows of tokens for LoRA: raw text, or a chat model's replies to requests."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from penname.engines.pretrained import encode_prompt
from penname.errors import SettingError
from penname.text.sentences import sentence_starts

UNSCORED = -100
_CHARACTERS_PER_TOKEN = 10  # generous, so that one slice of text fills a row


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


def reply_row(tokenizer: Any, request: str, passage: str) -> Row:
    """The passage as the whole reply to the request, so that the model also learns to stop."""
    lead = encode_prompt(tokenizer, [{"role": "user", "content": request}])
    return Row(lead, [*tokenizer.encode(passage, add_special_tokens=False), tokenizer.eos_token_id])


def pack(tokenizer: Any, passages: Sequence[str], *, length: int) -> list[Row]:
    """Raw text in rows of exactly `length` tokens. Each starts at the sentence that the last cut short."""
    text = "\n\n".join(passages)
    starts = [0, *sentence_starts(text)]
    lead = [] if tokenizer.bos_token_id is None else [tokenizer.bos_token_id]
    if (room := length - len(lead)) < 2:
        raise SettingError(f"Rows of {length} tokens leave LoRA no room for the sample. Make them longer.")
    rows: list[Row] = []
    at = 0
    while True:
        piece = text[at : at + length * _CHARACTERS_PER_TOKEN]
        encoded = tokenizer(piece, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        if len(encoded["input_ids"]) >= room:
            rows.append(Row(lead, encoded["input_ids"][:room]))
            end = at + encoded["offset_mapping"][room - 1][1]
        elif (end := at + len(piece)) == len(text):
            return rows
        sentence = starts[bisect_right(starts, end) - 1]
        at = sentence if sentence > at else end
