"""The two models that read what was written: one for its topic, one for its fluency. Both run on the CPU."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from penname.engines.pretrained import load_tokenizer, loading

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
JUDGE = "openai-community/gpt2"
SECOND_JUDGE = "HuggingFaceTB/SmolLM2-135M-Instruct"

_WINDOW = 256  # tokens read at once; the embedder was trained on no more
_BATCH = 16


def judge_for(model: str | None) -> str:
    """A model finds its own text fluent, so GPT-2 and its kin get another judge."""
    return SECOND_JUDGE if model and "gpt2" in model.lower().replace("-", "") else JUDGE


def similarities(prompts: Sequence[str], texts: Sequence[str]) -> np.ndarray:
    """The cosine between each prompt and its text; 0 for an empty text."""
    cosines = (_embed(prompts) * _embed(texts)).sum(axis=1)
    return np.where([bool(text.strip()) for text in texts], cosines, 0)


def surprisals(texts: Sequence[str], judge: str = JUDGE) -> tuple[np.ndarray, np.ndarray]:
    """For each text, the sum of its tokens' negative log-probabilities in nats, and how many they are."""
    import torch

    model, tokenizer = _load(judge, "AutoModelForCausalLM")
    nats, counts = np.zeros(len(texts)), np.zeros(len(texts))
    for index, text in enumerate(texts):
        tokens = tokenizer(text.strip(), add_special_tokens=False, verbose=False)["input_ids"]
        for start in range(0, len(tokens), _WINDOW):
            window = torch.tensor([tokenizer.bos_token_id, *tokens[start : start + _WINDOW]])
            with torch.inference_mode():
                logits = model(window[None, :-1], use_cache=False).logits[0]
                nats[index] += torch.nn.functional.cross_entropy(logits, window[1:], reduction="sum").item()
        counts[index] = len(tokens)
    return nats, counts


def _embed(texts: Sequence[str]) -> np.ndarray:
    """Unit vectors: the mean of each text's token states."""
    import torch

    model, tokenizer = _load(EMBEDDER, "AutoModel")
    vectors = []
    for start in range(0, len(texts), _BATCH):
        batch = list(texts[start : start + _BATCH])
        inputs = tokenizer(batch, padding=True, truncation=True, max_length=_WINDOW, return_tensors="pt")
        with torch.inference_mode():
            states = model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]
        vectors.append(torch.nn.functional.normalize(states.sum(dim=1)).numpy())
    return np.concatenate(vectors)


@lru_cache(maxsize=2)
def _load(name: str, kind: str) -> tuple[Any, Any]:
    import torch
    import transformers

    with loading(name):
        model = getattr(transformers, kind).from_pretrained(
            name, dtype=torch.float32, use_safetensors=True, trust_remote_code=False
        )
    return model.eval(), load_tokenizer(name)
