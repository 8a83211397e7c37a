"""The two models that read what was written: one for its topic, one for its fluency. Both run on the CPU."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from penname.engines.pretrained import load_tokenizer, loading
from penname.text.embeddings import embed, similarity

JUDGE = "openai-community/gpt2"
SECOND_JUDGE = "HuggingFaceTB/SmolLM2-135M-Instruct"

_WINDOW = 256  # tokens read at once
_BATCH_TOKENS = 512  # to judge; each has logits for the whole vocabulary
_PADDING = -100


def judge_for(model: str | None) -> str:
    """A model finds its own text fluent, so GPT-2 and its kin get another judge."""
    return SECOND_JUDGE if model and "gpt2" in model.lower().replace("-", "") else JUDGE


def load_both(judge: str) -> None:
    """Call it before writing, so that a judge that cannot be downloaded does not waste minutes of work."""
    load_judge(judge)
    embed([])


def similarities(prompts: Sequence[str], texts: Sequence[str]) -> np.ndarray:
    """The cosine between each prompt and its text; 0 for an empty text."""
    return np.where([bool(text.strip()) for text in texts], similarity(prompts, texts), 0)


def surprisals(texts: Sequence[str], judge: str = JUDGE) -> tuple[np.ndarray, np.ndarray]:
    """For each text, the sum of its tokens' negative log-probabilities in nats, and how many they are."""
    model, tokenizer = load_judge(judge)
    encoded = [tokenizer.encode(text.strip(), add_special_tokens=False, verbose=False) for text in texts]
    windows = [
        (index, [tokenizer.bos_token_id, *tokens[start : start + _WINDOW]])
        for index, tokens in enumerate(encoded)
        for start in range(0, len(tokens), _WINDOW)
    ]
    windows.sort(key=lambda window: -len(window[1]))  # so that a batch needs little padding
    nats = np.zeros(len(texts))
    while windows:
        size = _BATCH_TOKENS // len(windows[0][1])
        owners, rows = zip(*windows[:size], strict=True)
        np.add.at(nats, list(owners), _nats(model, rows))
        del windows[:size]
    return nats, np.array([len(tokens) for tokens in encoded])


def _nats(model: Any, rows: Sequence[list[int]]) -> np.ndarray:
    """The surprisal of each row after its first token. Padding comes last, where no token can see it."""
    import torch

    tokens = torch.tensor([row + [_PADDING] * (len(rows[0]) - len(row)) for row in rows])
    inputs = tokens[:, :-1].clamp(min=0)
    with torch.inference_mode():
        logits = model(inputs, attention_mask=torch.ones_like(inputs), use_cache=False).logits
        losses = torch.nn.functional.cross_entropy(
            logits.flatten(0, 1), tokens[:, 1:].flatten(), ignore_index=_PADDING, reduction="none"
        )
    return losses.view(len(rows), -1).sum(dim=1).numpy()


@lru_cache(maxsize=1)
def load_judge(name: str) -> tuple[Any, Any]:
    import torch
    import transformers

    with loading(name):
        model = transformers.AutoModelForCausalLM.from_pretrained(
            name, dtype=torch.float32, use_safetensors=True, trust_remote_code=False
        )
    return model.eval(), load_tokenizer(name)
