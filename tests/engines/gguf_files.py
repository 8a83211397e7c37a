"""Write GGUF files for the tests, since the Hub's ready-made ones are large."""

import json
from functools import cache

import gguf
import numpy as np
import safetensors
from huggingface_hub import hf_hub_download

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TINY_VOCABULARY = 4096  # a tiny model has only the first tokens, since loading them all is most of its cost


@cache
def _json(name):
    with open(hf_hub_download(MODEL, name), encoding="utf-8") as file:
        return json.load(file)


def _write(path, architecture, settings, tensors, *, size=None, template=True, parts=0):
    """With the test model's tokenizer. `parts` is the most tensors in one file."""
    writer = gguf.GGUFWriter(path, architecture, split_max_tensors=parts)
    for key, value in settings.items():
        {int: writer.add_uint32, float: writer.add_float32, bool: writer.add_bool}[type(value)](
            f"{architecture}.{key}", value
        )
    tokenizer = _json("tokenizer.json")
    special = {each["content"] for each in tokenizer["added_tokens"]}
    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)[:size]
    known = set(tokens)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([3 if token in special else 1 for token in tokens])
    writer.add_token_merges([each for each in tokenizer["model"]["merges"] if each.replace(" ", "") in known])
    writer.add_bos_token_id(1)
    writer.add_eos_token_id(2)
    writer.add_add_bos_token(False)
    if template:
        writer.add_chat_template(_json("tokenizer_config.json")["chat_template"])
    for name, values in tensors:
        writer.add_tensor(name, values)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


def _llama_settings(layers, width, inner, heads, key_heads):
    return {
        "block_count": layers,
        "context_length": 8192,
        "embedding_length": width,
        "feed_forward_length": inner,
        "attention.head_count": heads,
        "attention.head_count_kv": key_heads,
        "attention.layer_norm_rms_epsilon": 1e-5,
        "rope.freq_base": 100_000.0,
    }


def convert_test_model(path):
    """In 16 bits."""
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, 30)

    def converted(name, stored):
        bits = np.frombuffer(stored["data"], np.uint16).astype(np.uint32) << 16  # bfloat16
        values = bits.view(np.float32).reshape(stored["shape"])
        if name.endswith(("q_proj.weight", "k_proj.weight")):  # llama.cpp turns neighbours, not halves
            values = values.reshape(-1, 2, 32, 576).swapaxes(1, 2).reshape(values.shape)
        if values.ndim == 2:
            values = values.astype(np.float16)
        return names.get_name(name, try_suffixes=[".weight"]), values

    with open(hf_hub_download(MODEL, "model.safetensors"), "rb") as file:
        stored = safetensors.deserialize(file.read())
    return _write(path, "llama", _llama_settings(30, 576, 1536, 9, 3), (converted(*each) for each in stored))


def tiny(path, architecture="llama", *, settings=(), **options):
    """A random model of one layer, whose text still depends on all of its prompt."""
    shapes = {"attn_norm.weight": (32,)}
    own = _llama_settings(1, 32, 32, 1, 1)
    if architecture == "mamba":
        own |= {"feed_forward_length": 0, "attention.head_count": 0, "attention.head_count_kv": 0}
        own |= {"ssm.conv_kernel": 4, "ssm.inner_size": 64, "ssm.state_size": 16, "ssm.time_step_rank": 2}
        shapes |= {"ssm_in.weight": (128, 32), "ssm_conv1d.weight": (64, 4), "ssm_conv1d.bias": (64,)}
        shapes |= {"ssm_x.weight": (34, 64), "ssm_dt.weight": (64, 2), "ssm_dt.bias": (64,)}
        shapes |= {"ssm_a": (64, 16), "ssm_d": (64,), "ssm_out.weight": (32, 64)}
    else:
        square = ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down")
        shapes |= {"ffn_norm.weight": (32,)} | {f"{name}.weight": (32, 32) for name in square}
    shapes = {f"blk.0.{name}": shape for name, shape in shapes.items()}
    shapes |= {"token_embd.weight": (TINY_VOCABULARY, 32), "output_norm.weight": (32,)}
    random = np.random.default_rng(0)
    tensors = {name: 0.5 * random.standard_normal(shape, np.float32) for name, shape in shapes.items()}
    if architecture == "mamba":
        tensors["blk.0.ssm_a"] = -0.01 * np.abs(tensors["blk.0.ssm_a"])
    return _write(path, architecture, own | dict(settings), tensors.items(), size=TINY_VOCABULARY, **options)
