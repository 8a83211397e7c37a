"""A logits processor for anyone's `llama_cpp.Llama`."""

import weakref
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from penname.engines.llamacpp.tokenizer import GgufTokenizer
from penname.engines.local import bias_for
from penname.errors import ModelError, SettingError, require
from penname.steering import Compiler, Steering
from penname.steering.methods import Method
from penname.steering.ngrams import Vocabulary
from penname.style import Blend, Style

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
    steering = Compiler.of(llama, _vocabulary).steer(style, strength=strength, method=method)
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


def _vocabulary(llama: Any) -> Vocabulary:
    owner = weakref.proxy(llama)  # or the compiler would keep the weights in memory
    return GgufTokenizer(require("llama_cpp", extra="llamacpp"), lambda: owner.model).vocabulary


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
