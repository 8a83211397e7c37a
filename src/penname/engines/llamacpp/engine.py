"""The llama.cpp engine."""

from functools import partial

from penname.engines.joined_rows import JoinedRows
from penname.engines.llamacpp.context import MOST_SEQUENCES
from penname.engines.llamacpp.model import Model
from penname.engines.llamacpp.rows import ContextReader, ContextRows
from penname.engines.llamacpp.sources import find_gguf
from penname.engines.llamacpp.tokenizer import GgufTokenizer
from penname.engines.local_engine import LocalEngine
from penname.engines.prompt_cache import PromptCache


class LlamaCppEngine(LocalEngine):
    def __init__(self, source: str, *, device: str | None = None) -> None:
        """source: a path, `org/repo:Q4_K_M` or `ollama:NAME`."""
        found = find_gguf(source)
        model = Model(found.path, found.name, device)
        tokenizer = GgufTokenizer(model.api, model.handle, found.go_template)
        super().__init__(found.name, tokenizer, tokenizer.vocabulary, tokenizer.suppressed_tokens())
        self.context_length = model.context_length
        self._end_tokens = tokenizer.end_tokens
        cache = PromptCache(ContextReader(model), self.vocabulary.special, model.identity)
        self._open_rows = partial(JoinedRows, partial(ContextRows, model, cache), MOST_SEQUENCES)
