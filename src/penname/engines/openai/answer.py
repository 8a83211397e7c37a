"""Read an endpoint's events for one job, and leave the model's reasoning out."""

from dataclasses import dataclass
from typing import Any

from penname.engines.openai.client import Endpoint
from penname.engines.reasoning import TAGS
from penname.engines.vllm.arguments import REFUSED
from penname.errors import ModelError
from penname.support.terminal import safe


@dataclass
class Answer:
    """What has come for one job."""

    endpoint: Endpoint
    chat: bool  # a raw completion is taken as it comes
    text: str = ""
    finish: str | None = None
    usage: tuple[int, int] | None = None
    reasoned: bool = False
    _held: str = ""  # the reply's start, until it shows whether it is reasoning
    _closing: str = ""  # the tag that will end the reasoning

    def take(self, event: dict[str, Any]) -> str:
        """Add an event of a chat or a completion, and return what it adds to the reply."""
        try:
            return self._take(_from_ollama(event) if "done" in event else event)
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            raise self.endpoint.malformed() from error

    def finish_reason(self) -> str:
        """Once all has come: "stop" or "length", or an error if the answer is no reply."""
        address = self.endpoint.address
        if self.finish in (None, "content_filter", "abort", "error"):
            raise ModelError(
                f"{address} ended its answer early: {self.finish or 'it gave no reason'}. "
                "Try again, or change the prompt."
            )
        if self.text.lstrip().startswith(REFUSED):
            raise ModelError(f"{address} answered: {safe(' '.join(self.text.split())[:300])}")
        if self.reasoned and not self.text.strip():
            raise ModelError(
                f"The model at {address} wrote only reasoning, and no reply. "
                "Raise max_tokens (--max-tokens), or choose a model that does not reason."
            )
        return "length" if self.finish == "length" else "stop"

    def _take(self, event: dict[str, Any]) -> str:
        usage = event.get("usage") or {}
        if usage.get("prompt_tokens") and usage.get("completion_tokens") is not None:
            self.usage = int(usage["prompt_tokens"]), int(usage["completion_tokens"])
        choice = (event.get("choices") or [{}])[0]
        self.finish = choice.get("finish_reason") or self.finish
        message = choice.get("delta") or choice.get("message") or {}
        unseen = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
        self.reasoned |= bool(unseen or message.get("reasoning") or message.get("reasoning_content"))
        text = (choice.get("text") or message.get("content") or "").encode(errors="replace").decode()
        if self.chat and not self.text:
            text = self._past_reasoning(text)
        self.text += text
        return text

    def _past_reasoning(self, text: str) -> str:
        """Some servers leave the reasoning in line, between tags that can come in pieces."""
        self._held += text
        start = self._held.lstrip()
        self._closing = self._closing or next((TAGS[tag] for tag in TAGS if start.startswith(tag)), "")
        if self._closing:
            self.reasoned = True
            _, closed, rest = self._held.partition(self._closing)
            if not closed:
                self._held = self._held[-len(self._closing) :]
                return ""
            self._held = self._closing = ""
            return self._past_reasoning(rest)
        if not self.finish and any(tag.startswith(start) for tag in TAGS):
            return ""
        text, self._held = start if self.reasoned else self._held, ""
        return text


def _from_ollama(event: dict[str, Any]) -> dict[str, Any]:
    """An answer of Ollama's own API, as OpenAI's would put it."""
    return {
        "choices": [{"text": event["response"], "finish_reason": event.get("done_reason")}],
        "usage": {
            "prompt_tokens": event.get("prompt_eval_count"),
            "completion_tokens": event.get("eval_count"),
        },
    }
