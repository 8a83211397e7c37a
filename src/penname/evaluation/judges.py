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
    import torch

    model, tokenizer = load_judge(judge)
    encoded = [tokenizer.encode(text.strip(), add_special_tokens=False, verbose=False) for text in texts]
    nats = np.zeros(len(texts))
    for index, tokens in enumerate(encoded):
        for start in range(0, len(tokens), _WINDOW):
            row = torch.tensor([tokenizer.bos_token_id, *tokens[start : start + _WINDOW]])
            with torch.inference_mode():
                logits = model(row[None, :-1], use_cache=False).logits[0]
            nats[index] += torch.nn.functional.cross_entropy(logits, row[1:], reduction="sum").item()
    return nats, np.array([len(tokens) for tokens in encoded])


@lru_cache(maxsize=1)
def load_judge(name: str) -> tuple[Any, Any]:
    import torch
    import transformers

    with loading(name):
        model = transformers.AutoModelForCausalLM.from_pretrained(
            name, dtype=torch.float32, use_safetensors=True, trust_remote_code=False
        )
    return model.eval(), load_tokenizer(name)
