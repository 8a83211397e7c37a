"""Put a job's sampling options in the words of each kind of server."""

from typing import Any

from penname.engines.openai.service import Kind
from penname.engines.options import Sampling

# The options beyond OpenAI's own. A server is sent only those that it is known to take, under its own name.
EXTRAS = ("top_k", "min_p", "repetition_penalty", "min_tokens")
_NAMES = {
    Kind.VLLM: dict(zip(EXTRAS, EXTRAS, strict=True)),
    Kind.LLAMACPP: {"top_k": "top_k", "min_p": "min_p", "repetition_penalty": "repeat_penalty"},
}


def sampling_fields(sampling: Sampling, kind: Kind) -> dict[str, Any]:
    """All but `max_tokens` and `logit_bias`."""
    fields: dict[str, Any] = {
        "temperature": float(sampling.temperature),
        "top_p": max(float(sampling.top_p), 1e-6),  # vLLM refuses 0
        "seed": int(sampling.seed) % 2**31,
    }
    penalties = {name: float(getattr(sampling, name)) for name in ("frequency_penalty", "presence_penalty")}
    extras = {
        "top_k": int(sampling.top_k),
        "min_p": float(sampling.min_p),
        "repetition_penalty": float(sampling.repetition_penalty),
        "min_tokens": int(min(sampling.min_tokens, sampling.max_tokens)),
    }
    fields |= {name: amount for name, amount in penalties.items() if amount}
    return fields | {theirs: extras[ours] for ours, theirs in _NAMES.get(kind, {}).items()}


def left_out(sampling: Sampling, kind: Kind) -> list[str]:
    """The options that were asked for, and that this kind of server has no field for."""
    usual = Sampling()
    asked = [name for name in EXTRAS if getattr(sampling, name) not in (0, getattr(usual, name))]
    return [name for name in asked if name not in _NAMES.get(kind, {})]
