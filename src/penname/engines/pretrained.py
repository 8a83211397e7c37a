"""Load from the Hugging Face Hub or a folder, and apply chat templates, with errors that users can act on."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from penname.engines.base import Prompt
from penname.errors import ModelError, PennameError, SettingError, first_line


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


def load_tokenizer(name: str) -> Any:
    from transformers import AutoTokenizer

    with loading(name):
        return AutoTokenizer.from_pretrained(name, trust_remote_code=False)


def encode_prompt(tokenizer: Any, prompt: Prompt) -> list[int]:
    """Tokenize raw text, or a chat up to where the reply starts."""
    if isinstance(prompt, str):
        return list(tokenizer(prompt, verbose=False)["input_ids"])
    from jinja2 import TemplateError

    def render(messages: Prompt) -> str:
        # A model that can think aloud would otherwise do that in the style, and spend the tokens on it.
        return tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, tokenize=False, enable_thinking=False
        )

    try:
        try:
            text = render(prompt)
        except TemplateError:
            if len(prompt) < 2 or prompt[0]["role"] != "system":
                raise
            # Some templates have no system role: say it at the start of the first turn.
            merged = f"{prompt[0]['content']}\n\n{prompt[1]['content']}"
            text = render([{**prompt[1], "content": merged}, *prompt[2:]])
    except TemplateError as error:
        raise SettingError(
            f"The model's chat template refuses these messages: {first_line(error)}. "
            "Alternate user and assistant turns, after one system message at most."
        ) from error
    return list(tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"])
