"""Find out what is behind a URL: which kind of server, which model, and what it does with a `logit_bias`."""

import contextlib
from enum import Enum
from typing import Any

from penname.engines.openai.answer import Answer
from penname.engines.openai.client import Endpoint, Refusal
from penname.engines.reasoning import SWITCHES
from penname.errors import ModelError
from penname.steering.ngrams import Vocabulary

_PROBE_WORD = " table"  # no model's way to answer a greeting


class Kind(Enum):
    VLLM = "vllm"
    LLAMACPP = "llamacpp"
    OLLAMA = "ollama"
    OPENAI = "openai"
    OTHER = "other"

    @property
    def takes_tokens(self) -> bool:
        """It can complete a list of token ids, and is known to apply a `logit_bias`."""
        return self in (Kind.VLLM, Kind.LLAMACPP)

    @property
    def no_reasoning(self) -> dict[str, Any]:
        """The fields of a chat that ask its model not to reason."""
        if self.takes_tokens:
            return {"chat_template_kwargs": dict.fromkeys(SWITCHES, False)}
        return {} if self is Kind.OTHER else {"reasoning_effort": "none"}


def kind_of(endpoint: Endpoint, card: dict[str, Any]) -> Kind:
    if endpoint.is_openai:
        return Kind.OPENAI
    if card.get("owned_by") in (Kind.VLLM.value, Kind.LLAMACPP.value):
        return Kind(card["owned_by"])
    with contextlib.suppress(ModelError):  # Ollama's cards name the model's publisher, but it has this route
        if isinstance(endpoint.fetch("../api/tags").get("models"), list):
            return Kind.OLLAMA
    return Kind.OTHER


def bias_decimals(
    endpoint: Endpoint, kind: Kind, model: str, vocabulary: Vocabulary, *, chat: bool
) -> int | None:
    """How many decimals a `logit_bias` may have. None if it would not steer the reply.

    The largest bias must make its token the reply's first. It does not if the endpoint ignores the field, if
    the tokenizer is another model's, or if the model reasons first.
    """
    if kind.takes_tokens:
        return 3
    if kind is Kind.OLLAMA and not chat:  # its own API has no such field
        return None
    token = vocabulary.encode([_PROBE_WORD])[0][-1]
    body: dict[str, Any] = {"model": model, "max_tokens": 1}
    body |= {"messages": [{"role": "user", "content": "Hello"}]} if chat else {"prompt": "Hello"}
    body |= kind.no_reasoning if kind is Kind.OLLAMA else {}
    # OpenAI documents whole numbers. Most others take fractions, and the rest refuse them.
    for decimals, amount in [(0, 100)] if kind is Kind.OPENAI else [(3, 99.5), (0, 100)]:
        if (event := endpoint.probe(body | {"logit_bias": {str(token): amount}})) is not None:
            text = Answer(endpoint, chat=False).take(event)
            return decimals if text.strip() == vocabulary.text([token]).strip() else None
    return None


def model_card(endpoint: Endpoint, model: str | None) -> dict[str, Any]:
    """The endpoint's entry for `model`, or for its only model."""
    try:
        listed = endpoint.fetch("models").get("data")
    except Refusal as refusal:
        # Not every endpoint lists its models, nor to every key.
        if model is None or refusal.status not in (403, 404, 405):
            raise
        listed = []
    if not isinstance(listed, list):
        listed = []
    cards = {
        each["id"]: each for each in listed if isinstance(each, dict) and isinstance(each.get("id"), str)
    }
    only = next(iter(cards.values())) if len(cards) == 1 else {}
    if model is not None:
        return cards.get(model, only) | {"id": model}  # llama-server answers to any name
    if not only:
        raise ModelError(
            f"Cannot tell which model to use at {endpoint.address}, which lists {list(cards)!r:.200}. "
            "Name one with model= (--remote-model)."
        )
    return only


def slot_settings(endpoint: Endpoint) -> dict[str, Any]:
    """They hold llama-server's real context, past which it cuts a prompt without a word."""
    with contextlib.suppress(Refusal, LookupError, TypeError, ValueError):
        return dict(endpoint.fetch("../props")["default_generation_settings"])
    return {}


def stated(card: dict[str, Any], *keys: str) -> int | None:
    """The first of these counts that a card gives. llama-server keeps its own under `meta`."""
    facts = card | card["meta"] if isinstance(card.get("meta"), dict) else card
    return next((facts[key] for key in keys if isinstance(facts.get(key), int) and facts[key] > 0), None)
