"""The transformers engine: a logits processor for anyone's `generate()`, and a batched generator for ours."""

from functools import partial
from typing import TYPE_CHECKING, Any

from penname.engines.local_engine import LocalEngine
from penname.engines.pretrained import load_tokenizer, loading
from penname.engines.prompt_cache import PromptCache
from penname.steering import Compiler, Steering
from penname.steering.methods import Method
from penname.steering.ngrams import Vocabulary
from penname.style import Blend, Style

if TYPE_CHECKING:
    import torch


def logits_processor(
    style: Style | Blend | None, tokenizer: Any, *, strength: float = 1.0, method: Method | str | None = None
) -> "StyleLogitsProcessor":
    """Make a processor for `model.generate(..., logits_processor=[processor])`.

    It keeps nothing between calls, so one serves any number of them, with any batch, padding or beams.
    It steers the wording only: pass the decoded text through `style.respell` for the author's spellings.
    """
    return StyleLogitsProcessor(Compiler.of(tokenizer).steer(style, strength=strength, method=method))


class StyleLogitsProcessor:
    supports_continuous_batching = False  # that mode passes no history

    def __init__(self, steering: Steering | None) -> None:
        from penname.steering.batched.batch import Batch

        self._batch = Batch([steering])

    def __call__(self, input_ids: "torch.Tensor", scores: "torch.Tensor") -> "torch.Tensor":
        """Return `scores` `[rows, vocab]` plus the bias for each row of `input_ids` `[rows, length]`."""
        return self._batch.apply(input_ids, scores, in_place=False)


class TransformersEngine(LocalEngine):
    """identity: see `PromptCache`. Make a new engine for a model whose weights have been changed."""

    def __init__(self, model: Any, tokenizer: Any, *, name: str, identity: str | None = None) -> None:
        from penname.engines.transformers import padded_rows, shared_rows

        suppressed = model.generation_config.suppress_tokens or ()
        super().__init__(name, tokenizer, Vocabulary.of(tokenizer), suppressed)
        self.model = model
        self.context_length = getattr(model.config.get_text_config(), "max_position_embeddings", None) or 2048
        ends = model.generation_config.eos_token_id
        self._end_tokens = {*(ends if isinstance(ends, list) else [ends]), tokenizer.eos_token_id} - {None}
        if model.config.model_type in shared_rows.MODEL_TYPES and not padded_rows.rescales(model):
            reader = shared_rows.SharingReader(model)
            cache = PromptCache(reader, self.vocabulary.special, identity)
            self._open_rows = partial(shared_rows.SharedRows, reader, cache)
        else:
            self._open_rows = padded_rows.opener(model)

    @classmethod
    def load(
        cls, name: str, *, device: str | None = None, precision: str | None = None
    ) -> "TransformersEngine":
        from penname.engines.transformers.weights import load_model

        model, identity = load_model(name, device, precision)
        with loading(name):
            return cls(model, load_tokenizer(name), name=name, identity=identity)
