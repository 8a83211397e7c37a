"""Load from the Hugging Face Hub or a folder, with errors that users can act on."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from penname.engines.base import Prompt
from penname.engines.chat_template import ChatTemplate
from penname.errors import ModelError, PennameError, first_line


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Turn whatever loading the model `name` raises into a ModelError."""
    try:
        yield
    except PennameError:
        raise
    except Exception as error:  # the Hub client and the weight readers share no base class
        raise ModelError(f"Cannot load the model {name}: {_explain(name, error)}") from error


def _explain(name: str, error: BaseException) -> str:
    chain: list[BaseException] = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    kinds = " ".join(type(each).__name__ for each in chain)
    status = next((s for e in chain if (s := getattr(getattr(e, "response", None), "status_code", None))), 0)
    if Path(name).exists():
        return f"{first_line(error)}. Pass a folder that holds config.json, safetensors and a tokenizer."
    if status in (401, 403, 404) or "HFValidationError" in kinds:
        return (
            "it is not a folder, and the Hub has no such model open to you. "
            "Check the name, or run `hf auth login` if it is gated or private."
        )
    if any(kind in kinds for kind in ("Connect", "Offline", "LocalEntryNotFound", "Timeout", "Proxy")):
        return (
            "it is not downloaded yet, and the Hub cannot be reached. "
            "Check the network and HF_HUB_OFFLINE, or pass a folder that holds the model."
        )
    return f"{first_line(error)}. Choose a text-generation model with safetensors weights and no custom code."


def load_tokenizer(name: str, revision: str | None = None) -> Any:
    from transformers import AutoTokenizer

    with loading(name):
        # Where mistral-common is installed, Mistral's format would load a class with no vocabulary to read.
        return AutoTokenizer.from_pretrained(
            name, revision=revision, trust_remote_code=False, mistral_format=False
        )


def chat_template(tokenizer: Any) -> ChatTemplate:
    return ChatTemplate(tokenizer.get_chat_template(), tokenizer.special_tokens_map)


def encode_prompt(tokenizer: Any, prompt: Prompt) -> list[int]:
    """Tokenize raw text, or a chat up to where the reply starts."""
    raw = isinstance(prompt, str)
    text = prompt if isinstance(prompt, str) else chat_template(tokenizer).render(prompt)
    return tokenizer.encode(text, add_special_tokens=raw, verbose=False)
