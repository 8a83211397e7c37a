"""The llama.cpp engine."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from penname.engines import local
from penname.engines.base import Job, Prompt, Step
from penname.engines.joined_rows import JoinedRows
from penname.engines.llamacpp.context import MOST_SEQUENCES
from penname.engines.llamacpp.model import Model
from penname.engines.llamacpp.rows import ContextReader, ContextRows
from penname.engines.llamacpp.sources import find_gguf
from penname.engines.llamacpp.tokenizer import GgufTokenizer
from penname.engines.pretrained import encode_prompt
from penname.engines.prompt_cache import PromptCache
from penname.engines.reasoning import reasoning_tokens


class LlamaCppEngine:
    remote = False

    def __init__(self, path: Path, *, name: str, device: str | None = None, go_template: str = "") -> None:
        """go_template: Ollama's chat template, for a file that has none of its own."""
        model = Model(path, name, device)
        self._tokenizer = tokenizer = GgufTokenizer(model.api, model.handle, go_template)
        self.name = name
        self.vocabulary = tokenizer.vocabulary
        self.chat = bool(tokenizer.chat_template)
        self.context_length = model.context_length
        self._barred = [*tokenizer.suppressed_tokens(), *reasoning_tokens(self.vocabulary)]
        cache = PromptCache(ContextReader(model), self.vocabulary.special, model.identity)
        self._open_rows = partial(JoinedRows, partial(ContextRows, model, cache), MOST_SEQUENCES)

    @classmethod
    def load(cls, source: str, *, device: str | None = None) -> "LlamaCppEngine":
        """source: a path, `org/repo:Q4_K_M` or `ollama:NAME`."""
        found = find_gguf(source)
        return cls(found.path, name=found.name, device=device, go_template=found.go_template)

    def encode(self, prompt: Prompt) -> list[int]:
        return encode_prompt(self._tokenizer, prompt)

    def generate(self, jobs: Sequence[Job]) -> Iterator[Step]:
        return local.write(
            jobs, self._open_rows, self.vocabulary, end_tokens=self._tokenizer.end_tokens, barred=self._barred
        )
