"""Tiny random models of many architectures write what transformers' own `generate()` does, or are refused."""

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer
from tokenizers.models import WordLevel
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

import penname
from penname.engines.base import Job
from penname.engines.options import Sampling
from penname.engines.transformers import TransformersEngine, int8, shared_rows

SIZES = {
    "vocab_size": 300, "hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 2, "head_dim": 16,
    "num_attention_heads": 4, "num_key_value_heads": 2, "initializer_range": 0.3,
    "pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2,
}  # fmt: skip
LONG_ROPE = {"rope_type": "longrope", "short_factor": [1.0] * 8, "long_factor": [4.0] * 8}
GEMMA4 = {
    "num_hidden_layers": 4, "layer_types": ["sliding_attention", "full_attention"] * 2, "sliding_window": 12,
    "num_kv_shared_layers": 2, "global_head_dim": 32,
    "vocab_size_per_layer_input": 300, "hidden_size_per_layer_input": 8,
}  # fmt: skip
QWEN3_5 = {
    "layer_types": ["linear_attention", "full_attention"],
    "linear_key_head_dim": 8, "linear_value_head_dim": 8,
    "linear_num_key_heads": 2, "linear_num_value_heads": 4,
}  # fmt: skip
MODELS = {
    **{name: (name, {}) for name in sorted(shared_rows.MODEL_TYPES)},
    "gemma4": ("gemma4", GEMMA4),
    "gemma4_text": ("gemma4_text", GEMMA4),
    "qwen3_5_text": ("qwen3_5_text", QWEN3_5),
    "mistral, sliding": ("mistral", {"sliding_window": 6}),
    "gemma3, sliding": ("gemma3_text", {"sliding_window": 12}),
    "phi3, LongRoPE": ("phi3", {"rope_parameters": LONG_ROPE, "original_max_position_embeddings": 20}),
    "gpt2": ("gpt2", {}),
    "gemma2": ("gemma2", {"sliding_window": 12}),
    "gpt_oss": ("gpt_oss", {"num_local_experts": 2, "num_experts_per_tok": 1, "sliding_window": 12}),
    "lfm2": ("lfm2", {"layer_types": ["conv", "full_attention"]}),
    "mamba": ("mamba", {}),
    "falcon_mamba": ("falcon_mamba", {}),
    "recurrent_gemma": ("recurrent_gemma", {"block_types": ["recurrent", "attention"], "lru_width": 64}),
}
START = list(range(20, 30))
PROMPTS = [([*START, 40, 41, 42, 43, 44], 12), ([*START, 50], 4), ([60, 61, 62], 12)]


@pytest.fixture(scope="module")
def tokenizer():
    """As small as the models, since an engine reads all of its tokenizer."""
    backend = Tokenizer(WordLevel({str(token): token for token in range(300)}, "0"))
    return PreTrainedTokenizerFast(tokenizer_object=backend, eos_token="2")


def tiny(kind, **settings):
    torch.manual_seed(0)
    settings = {"text_config": SIZES | settings} if kind == "gemma4" else SIZES | settings
    return AutoModelForCausalLM.from_config(AutoConfig.for_model(kind, **settings)).eval()


def generated(model, tokens, count):
    out = model.generate(torch.tensor([tokens]), max_new_tokens=count, min_new_tokens=count, do_sample=False)
    return out[0, len(tokens) :].tolist()


def written(engine, prompts):
    jobs = [
        Job(
            "",
            tokens,
            Sampling(temperature=0, max_tokens=n, min_tokens=n),
            primed=10 * (tokens[:10] == START),
        )
        for tokens, n in prompts
    ]
    steps = list(engine.generate(jobs))
    return [[step.token for step in steps if step.job == index] for index in range(len(jobs))]


@pytest.mark.parametrize("name", MODELS)
def test_greedy_text_is_that_of_generate_alone_and_in_a_batch(name, tokenizer):
    kind, settings = MODELS[name]
    model = tiny(kind, **settings)
    expected = [generated(model, tokens, count) for tokens, count in PROMPTS]
    engine = TransformersEngine(model, tokenizer, name=name)
    assert written(engine, PROMPTS[:1]) == expected[:1]
    assert written(engine, PROMPTS) == expected


@pytest.mark.parametrize("name", ["llama", "gemma4", "qwen3_5_text"])
def test_priming_is_read_once_also_by_a_new_engine(name, tokenizer, home):
    model, read = tiny(MODELS[name][0], **MODELS[name][1]), []
    cold = written(TransformersEngine(model, tokenizer, name=name, identity=name), PROMPTS)
    model.register_forward_pre_hook(lambda _, __, given: read.extend(given["input_ids"][0]), with_kwargs=True)
    assert written(TransformersEngine(model, tokenizer, name=name, identity=name), PROMPTS) == cold
    assert read[:9] == [40, 41, 42, 43, 44, 50, 60, 61, 62]


def test_an_architecture_that_we_would_run_wrongly_is_refused_by_name(tokenizer):
    with pytest.raises(penname.PennameError, match="architecture rwkv"):
        TransformersEngine(tiny("rwkv"), tokenizer, name="tiny")


def test_suppressed_tokens_are_never_written(tokenizer):
    model = tiny("llama")
    model.generation_config.suppress_tokens = generated(model, *PROMPTS[0])[:3]
    engine = TransformersEngine(model, tokenizer, name="tiny")
    assert written(engine, PROMPTS[:1]) == [generated(model, *PROMPTS[0])]


@pytest.mark.skipif(not int8.available(), reason="needs an x86 CPU")
@pytest.mark.parametrize("vnni", [False, True])
def test_eight_bits_keep_a_layer_within_three_per_cent_despite_outliers(monkeypatch, vnni):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx2": True, "avx_vnni": vnni})
    torch.manual_seed(0)
    model, inputs = torch.nn.Sequential(torch.nn.Linear(256, 96)), torch.randn(2, 5, 256)
    inputs[..., 7] *= 200
    inputs[0, 0] *= 1000
    expected = model(inputs).detach()
    int8.quantise(model, lambda share: None)
    assert isinstance(model[0], int8.Int8Linear)
    errors = (model(inputs) - expected).norm(dim=-1) / expected.norm(dim=-1)
    assert np.all(errors.numpy() < 0.03)
