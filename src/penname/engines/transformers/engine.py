"""The transformers engine: a logits processor for anyone's `generate()`, and a batched generator for ours."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from penname.engines.base import Job, Prompt, Step
from penname.engines.pretrained import encode_prompt, load_tokenizer, loading
from penname.engines.sampling import Sampler
from penname.errors import ModelError, first_line
from penname.steering import HISTORY, Compiler, Steering
from penname.steering.methods import Method
from penname.steering.ngrams import Vocabulary
from penname.style import Blend, Style

if TYPE_CHECKING:
    import torch

__all__ = ["logits_processor"]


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


class TransformersEngine:
    remote = False

    def __init__(self, model: Any, tokenizer: Any, *, name: str) -> None:
        self.model = model
        self.tokenizer = tokenizer
        self.name = name
        self.vocabulary = Vocabulary.of(tokenizer)
        self.chat = bool(tokenizer.chat_template)
        self.context_length = getattr(model.config.get_text_config(), "max_position_embeddings", None) or 2048
        ends = model.generation_config.eos_token_id
        self._end_tokens = {*(ends if isinstance(ends, list) else [ends]), tokenizer.eos_token_id} - {None}

    @classmethod
    def load(cls, name: str, *, device: str | None = None) -> "TransformersEngine":
        import torch
        from transformers import AutoModelForCausalLM

        if device is None:
            device = "cuda" if torch.cuda.is_available() else "mps" if torch.mps.is_available() else "cpu"
        try:
            on_cpu = torch.empty(0, device=device).device.type == "cpu"
        except (RuntimeError, AssertionError, ImportError) as error:
            raise ModelError(f"Cannot use the device {device}: {first_line(error)}. Try cpu.") from error
        with loading(name):
            # Half precision is tens of times slower on a CPU that lacks it.
            model = AutoModelForCausalLM.from_pretrained(
                name, dtype=torch.float32 if on_cpu else "auto", use_safetensors=True, trust_remote_code=False
            )
            return cls(model.to(device).eval(), load_tokenizer(name), name=name)

    def encode(self, prompt: Prompt) -> list[int]:
        return encode_prompt(self.tokenizer, prompt)

    def generate(self, jobs: Sequence[Job]) -> Iterator[Step]:
        import torch

        from penname.engines.transformers.decoder import Decoder
        from penname.steering.batched.batch import Batch

        rows = [Sampler(index, job, self.vocabulary, self._end_tokens) for index, job in enumerate(jobs)]
        decoder = Decoder(self.model, [row.tokens for row in rows])
        batch = Batch([job.steering for job in jobs])
        device = decoder.logits.device
        # No wider than the bias looks back, which in a chat is only to the start of the reply.
        width = max([1, *(len(job.steering.recent(job.prompt_tokens)) for job in jobs if job.steering)])
        history = torch.tensor([([-1] * width + row.tokens)[-width:] for row in rows], device=device)
        slots = torch.arange(len(rows), device=device)
        explain = any(job.explain for job in jobs)
        while True:
            preferred = decoder.logits.argmax(dim=1).tolist() if explain else [None] * len(rows)
            logits = batch.apply(history, decoder.logits, slots).cpu().numpy()
            for row, scores, best in zip(rows, logits, preferred, strict=True):
                if not row.done:
                    yield row.step(scores, best)

            alive = [index for index, row in enumerate(rows) if not row.done]
            if not alive:
                return
            # Dropping a row copies the cache, so finished rows ride along until they are an eighth.
            if len(alive) <= len(rows) * 7 / 8:
                decoder.keep(alive)
                rows, history, slots = [rows[index] for index in alive], history[alive], slots[alive]
            last = [row.tokens[-1] for row in rows]
            history = torch.cat(
                [history[:, 1 - HISTORY :], torch.tensor(last, device=device)[:, None]], dim=1
            )
            decoder.advance(last)
