"""Load a study's models when they are first needed, and read their logits."""

import inspect
from collections.abc import Iterable, Sequence

import numpy as np

from penname.engines.pretrained import load_tokenizer
from penname.engines.transformers import TransformersEngine
from penname.errors import ModelError


class Models:
    """Holds one model at a time, so that a study needs the memory of its largest only."""

    def __init__(self, device: str | None) -> None:
        self._device = device
        self._engine: TransformersEngine | None = None

    def __getitem__(self, name: str) -> TransformersEngine:
        if self._engine is None or self._engine.name != name:
            from penname.engines.transformers.weights import checked_device

            # Left to itself, the engine would round a large model to 8 bits, and so change every measure.
            device = checked_device(self._device, None)
            precision = "float32" if device.startswith("cpu") else None
            self._engine = None
            self._engine = TransformersEngine.load(name, device=device, precision=precision)
        return self._engine


def check_models(names: Iterable[str]) -> None:
    """Find a wrong name now, and not hours into the study."""
    for name in names:
        if "://" in name or name.lower().endswith(".gguf"):
            raise ModelError(f"Cannot study {name}: a study needs transformers. Pass a Hub id or a folder.")
        load_tokenizer(name)


def log_probabilities(engine: TransformersEngine, rows: Sequence[Sequence[int]], last: int) -> np.ndarray:
    """The float32 `[rows, last, vocab]` predictions after each of the `last` tokens of equally long rows."""
    import torch

    model = engine.model
    only = {"logits_to_keep": last} if "logits_to_keep" in inspect.signature(model.forward).parameters else {}
    with torch.no_grad():
        logits = model(input_ids=torch.tensor(rows, device=model.device), use_cache=False, **only).logits
    return logits[:, -last:].float().log_softmax(dim=-1).cpu().numpy()
