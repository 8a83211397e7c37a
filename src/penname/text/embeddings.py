"""How close two texts are in meaning, by a small English sentence encoder."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from penname.errors import ModelError, first_line

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_MAX_TOKENS = 256  # what the encoder was trained on; it ignores the rest of a text
_BATCH = 32


def embed(texts: Sequence[str]) -> np.ndarray:
    """One unit row for each text. Raises ModelError if the encoder cannot be loaded."""
    tokenizer, model = _encoder()
    import torch

    rows = [np.zeros((0, model.config.hidden_size), dtype=np.float32)]
    for start in range(0, len(texts), _BATCH):
        batch = list(texts[start : start + _BATCH])
        inputs = tokenizer(batch, padding=True, truncation=True, max_length=_MAX_TOKENS, return_tensors="pt")
        with torch.no_grad():
            sums = (model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(dim=1)
        rows.append(torch.nn.functional.normalize(sums).numpy())
    return np.concatenate(rows)


def similarity(texts: Sequence[str], others: Sequence[str]) -> list[float]:
    """The cosine of each text with its counterpart: 1 for the same meaning, about 0 for unrelated texts."""
    return (embed(texts) * embed(others)).sum(axis=1).tolist()


@cache
def _encoder() -> tuple[Any, Any]:
    try:
        from transformers import AutoModel, AutoTokenizer

        model = AutoModel.from_pretrained(ENCODER, use_safetensors=True, trust_remote_code=False)
        return AutoTokenizer.from_pretrained(ENCODER, trust_remote_code=False), model.float().eval()
    except Exception as error:  # the Hub client and the weight readers share no base class
        raise ModelError(
            f"Cannot load {ENCODER}, which compares meanings: {first_line(error)}. "
            "It needs torch, and the network the first time."
        ) from error
