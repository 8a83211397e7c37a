"""What every local engine has in common. Each adds its way to load a model and to read a batch."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from penname.engines import local
from penname.engines.base import Job, Prompt, Step
from penname.engines.pretrained import encode_prompt
from penname.engines.reasoning import reasoning_tokens
from penname.steering.ngrams import Vocabulary


class LocalEngine:
    remote = False

    # A subclass sets these.
    context_length: int
    _open_rows: Callable[[list[local.RowStart]], local.Rows]
    _end_tokens: Collection[int]

    def __init__(self, name: str, tokenizer: Any, vocabulary: Vocabulary, barred: Sequence[int] = ()) -> None:
        """barred: the tokens that the model's makers suppress."""
        self.name = name
        self.tokenizer = tokenizer
        self.vocabulary = vocabulary
        self.chat = bool(tokenizer.chat_template)
        self._barred = [*barred, *reasoning_tokens(vocabulary)]

    def encode(self, prompt: Prompt) -> list[int]:
        return encode_prompt(self.tokenizer, prompt)

    def generate(self, jobs: Sequence[Job]) -> Iterator[Step]:
        ends = self._end_tokens
        return local.write(jobs, self._open_rows, self.vocabulary, end_tokens=ends, barred=self._barred)
