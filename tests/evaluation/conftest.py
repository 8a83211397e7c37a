import numpy as np
import pytest
from engines.conftest import api, connect  # noqa: F401

from penname import Writer
from penname.evaluation import judges


@pytest.fixture
def no_fluency(monkeypatch):
    """Every text is as fluent as any other, which spares the judge's time."""
    monkeypatch.setattr(judges, "surprisals", lambda texts, judge: (np.ones(len(texts)), np.ones(len(texts))))


@pytest.fixture
def tiny_writer(tokenizer):
    """A random Llama, with the real tokenizer and its chat template."""
    import torch
    from transformers import LlamaConfig, LlamaForCausalLM

    from penname.engines.transformers import TransformersEngine

    torch.manual_seed(0)
    shape = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    model = LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), **shape)).eval()
    return Writer(TransformersEngine(model, tokenizer, name="tiny"))
