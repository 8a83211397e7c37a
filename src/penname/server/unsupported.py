"""What penname does with the parts of OpenAI's API, and of other servers', that it lacks.

What cannot change the text is accepted. Anything else is refused by name, never dropped.
"""

import re
from typing import Any

from penname.server.errors import unsupported

_GROUPS = ("chat_template_kwargs", "reasoning", "thinking")  # each field in these is judged by itself
_IGNORED = {
    "cache_prompt",
    "include_reasoning",
    "keep_alive",
    "max_tool_calls",
    "metadata",
    "parallel_tool_calls",
    "prediction",
    "prompt_cache_key",
    "prompt_cache_options",
    "prompt_cache_retention",
    "reasoning.context",
    "reasoning.exclude",
    "reasoning.generate_summary",
    "reasoning.summary",
    "reasoning_format",
    "safety_identifier",
    "service_tier",
    "store",
    "user",
}
# Chat apps send these with values that ask for nothing.
_NEUTRAL: dict[str, tuple[Any, ...]] = {
    **dict.fromkeys(["think", "thinking", "enable_thinking", "reasoning", "reasoning.enabled"], (False,)),
    **dict.fromkeys(["chat_template_kwargs.enable_thinking", "chat_template_kwargs.thinking"], (False,)),
    **dict.fromkeys(["background", "echo", "ignore_eos", "use_beam_search"], (False,)),
    **dict.fromkeys(["min_tokens", "n_probs", "top_logprobs", "reasoning.max_tokens"], (0,)),
    **dict.fromkeys(["dry_multiplier", "mirostat", "mirostat_mode", "top_a", "xtc_probability"], (0,)),
    **dict.fromkeys(["best_of", "length_penalty", "tfs_z", "typical_p"], (1,)),
    **dict.fromkeys(["bad_words", "stop_token_ids"], ([],)),
    **dict.fromkeys(["reasoning.effort", "reasoning_effort"], ("none",)),
    **dict.fromkeys(["function_call", "tool_choice"], ("none", "auto")),
    "include": ([], ["reasoning.encrypted_content"]),
    "modalities": (["text"],),
    "response_format": ({"type": "text"},),
    "skip_special_tokens": (True,),
    "suffix": ("",),
    "thinking.type": ("disabled",),
    "truncation": ("disabled",),
    "verbosity": ("medium",),
}
_ANSWERS_IN_TEXT = 'It answers in text, and calls no tool. Send "auto" or "none".'
_KEEPS_NOTHING = "It keeps no conversations. Send the whole conversation as input."
_REMEDIES = {
    "conversation": _KEEPS_NOTHING,
    "function_call": _ANSWERS_IN_TEXT,
    "previous_response_id": _KEEPS_NOTHING,
    "tool_choice": _ANSWERS_IN_TEXT,
}
# pydantic-ai asks for structured output by offering this tool, and takes no other answer.
_OUTPUT_TOOL = re.compile(r"final_result(?:_\w{1,60})?")


def check_foreign_field(name: str, value: Any) -> None:
    """Refuse a field that the route does not have, unless an answer without it is still right."""
    if name in ("tools", "functions") and isinstance(value, list):
        for tool in value:
            _check_offered(tool, name)
    elif name in _GROUPS and isinstance(value, dict):
        for part, given in value.items():
            check_foreign_field(f"{name}.{part}", given)
    elif not (value is None or name in _IGNORED or _asks_for_nothing(name, value)):
        raise unsupported(f"the parameter {name[:80]!r}", name[:80], _REMEDIES.get(name, "Leave it out."))


def _asks_for_nothing(name: str, value: Any) -> bool:
    """0 equals False, but as `logprobs` it asks for the chosen tokens' own."""
    return value is False if name == "logprobs" else value in _NEUTRAL.get(name, ())


def _check_offered(tool: Any, param: str) -> None:
    """A model is always free to answer without a tool that is only offered."""
    function = tool.get("function", tool) if isinstance(tool, dict) else None
    name = str(function.get("name")) if isinstance(function, dict) else ""
    if _OUTPUT_TOOL.fullmatch(name):
        raise unsupported(f"{param} that ask for structured output, such as {name!r}", param, "Ask for text.")
