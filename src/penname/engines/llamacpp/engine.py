"""The llama.cpp engine: a logits processor for anyone's `Llama`, and a generator for ours."""

import contextlib
import io
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from penname.engines.base import Job, Prompt, Step
from penname.engines.llamacpp.tokenizer import GgufTokenizer
from penname.engines.pretrained import encode_prompt
from penname.engines.stepwise import Reader, bias_for, write_in_turn
from penname.errors import ModelError, SettingError, first_line, require
from penname.steering import Compiler, Steering
from penname.steering.methods import Method
from penname.style import Blend, Style

__all__ = ["logits_processor"]

_CONTEXT = 8192  # tokens; llama.cpp reserves it all at once, and a model's own limit can take tens of GB

Processor = Callable[[np.ndarray, np.ndarray], np.ndarray]


def logits_processor(
    style: Style | Blend | None, llama: Any, *, strength: float = 1.0, method: Method | str | None = None
) -> "StyleLogitsProcessor":
    """Make a processor for `llama(..., logits_processor=[processor])`, or for its chat calls.

    It keeps nothing between calls. It steers the wording only: pass the text through `style.respell`.
    It wraps `llama.create_completion`, so that calls with it may use `logit_bias`, and errors are raised.
    """
    if not isinstance(llama, require("llama_cpp", extra="llamacpp").Llama) or llama.model is None:
        raise ModelError(
            f"Cannot steer this {type(llama).__name__}: the tokenizer is read from the model itself. "
            "Pass a llama_cpp.Llama that is still open."
        )
    _refuse_drafts(llama)
    steering = Compiler.of(llama, lambda model: GgufTokenizer(model).vocabulary).steer(
        style, strength=strength, method=method
    )
    _mend(llama)
    return StyleLogitsProcessor(steering)


class StyleLogitsProcessor:
    def __init__(self, steering: Steering | None) -> None:
        self._steering = steering

    def __call__(self, input_ids: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """Return `scores` `[vocab]` plus the bias after `input_ids` `[length]`."""
        return scores if self._steering is None else scores + bias_for(self._steering, input_ids, len(scores))

    def __iter__(self) -> Iterator[Processor]:
        """Pass as a list of one, since llama-cpp-python ignores a processor that is not in a list."""
        yield self


def _refuse_drafts(llama: Any) -> None:
    if llama.draft_model is not None:
        raise SettingError(
            "Cannot steer a Llama that has a draft_model: its processors are shown tokens that were only "
            "guessed. Load the model without one."
        )


def _mend(llama: Any) -> None:
    """Run the completions that hold our processor through a `_Chain`. Others are left as they are."""
    if "create_completion" in vars(llama):
        return
    llama_cpp, model = require("llama_cpp", extra="llamacpp"), weakref.proxy(llama)
    create = type(llama).create_completion

    def create_completion(*args: Any, **options: Any) -> Any:
        processors = options.get("logits_processor")
        if isinstance(processors, Iterable) and any(isinstance(p, StyleLogitsProcessor) for p in processors):
            _refuse_drafts(model)
            chain = options["logits_processor"] = _Chain(processors)
            criteria = filter(None, [options.get("stopping_criteria"), chain.raise_error])
            options["stopping_criteria"] = llama_cpp.StoppingCriteriaList(criteria)
        return create(model, *args, **options)

    llama.create_completion = create_completion


class _Chain:
    """One completion's processors, in a list that llama-cpp-python cannot lose."""

    def __init__(self, processors: Iterable[Processor]) -> None:
        self._processors = list(processors)
        self._error: BaseException | None = None

    def extend(self, more: Iterable[Processor]) -> "_Chain":
        """Given a `logit_bias`, it goes on with what this returns, which for a list is None."""
        self._processors += more
        return self

    def __iter__(self) -> Iterator[Processor]:
        yield self._run

    def _run(self, input_ids: np.ndarray, scores: np.ndarray) -> np.ndarray:
        try:
            for processor in self._processors:
                scores[:] = np.asarray(processor(input_ids, scores)).reshape(scores.shape)
        except BaseException as error:  # this is a callback from C, which would print it and go on unsteered
            self._error = error
        return scores

    def raise_error(self, input_ids: np.ndarray, scores: np.ndarray) -> bool:
        """A stopping criterion, which is called from Python after each token."""
        if self._error is not None:
            raise self._error
        return False


class LlamaCppEngine:
    remote = False

    def __init__(self, llama: Any, *, name: str) -> None:
        self._api = require("llama_cpp", extra="llamacpp")
        self._llama = llama
        self._tokenizer = GgufTokenizer(llama)
        self._lock = threading.Lock()
        self._last_reader: Reader | None = None
        self.name = name
        self.vocabulary = self._tokenizer.vocabulary
        self.chat = bool(self._tokenizer.chat_template)
        self.context_length = min(llama.n_ctx(), self._api.llama_model_n_ctx_train(llama.model) or _CONTEXT)

    @classmethod
    def load(cls, path: str, *, device: str | None = None) -> "LlamaCppEngine":
        _check_file(path)
        if device not in (None, "cpu", "cuda", "mps"):
            raise ModelError(f"Cannot use the device {device} with llama.cpp. Choose cpu, cuda or mps.")
        llama_cpp = require("llama_cpp", extra="llamacpp")
        if device in ("cuda", "mps") and not llama_cpp.llama_supports_gpu_offload():
            raise ModelError(
                f"Cannot use the device {device}: this llama.cpp was built without a GPU. Try cpu."
            )
        # Even when not verbose, it remarks on the context, and prints a traceback as a failed load is freed.
        with contextlib.redirect_stderr(io.StringIO()):
            try:
                layers = 0 if device == "cpu" else -1
                llama = llama_cpp.Llama(path, n_ctx=_CONTEXT, n_gpu_layers=layers, verbose=False)
                return cls(llama, name=Path(path).name)
            except Exception as error:  # it compiles the file's chat templates too
                cause = first_line(error)
        raise ModelError(
            f"Cannot load the model {path}: {cause}. If the file is whole, upgrade llama-cpp-python, "
            "or try the device cpu."
        )

    def encode(self, prompt: Prompt) -> list[int]:
        return encode_prompt(self._tokenizer, prompt)

    def generate(self, jobs: Sequence[Job]) -> Iterator[Step]:
        return write_in_turn(jobs, self._reader, self.vocabulary, self._tokenizer.end_tokens)

    def _reader(self) -> Reader:
        def read(tokens: list[int]) -> np.ndarray:
            with self._lock:
                # There is one cache. Reusing the start of another text would save time, but it changes the
                # rounding, so a seed's text would depend on what was written before.
                if self._last_reader is not read:
                    self._llama.reset()
                    self._last_reader = read
                try:
                    self._llama.eval(tokens[self._llama.n_tokens :])
                except RuntimeError as error:
                    raise ModelError(f"{self.name} failed: {first_line(error)}. Free some memory.") from error
                logits = self._api.llama_get_logits_ith(self._llama.ctx, -1)
                return np.ctypeslib.as_array(logits, shape=(self.vocabulary.size,)).copy()

        return read


def _check_file(path: str) -> None:
    remedy = "Pass the path of a .gguf file; `hf download` fetches one from the Hub."
    try:
        with open(path, "rb") as file:
            if file.read(4) != b"GGUF":
                raise ModelError(f"Cannot load the model {path}: it is not a GGUF file. {remedy}")
    except OSError as error:
        raise ModelError(f"Cannot load the model {path}: {error.strerror}. {remedy}") from error
