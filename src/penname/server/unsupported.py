"""What penname does with the parts of OpenAI's API that it lacks.

What cannot change the text is accepted. Anything else is refused by name, never dropped.
"""

import re
from typing import Any

from penname.server.errors import unsupported

_IGNORED = {
    "max_tool_calls",
    "metadata",
    "parallel_tool_calls",
    "prompt_cache_key",
    "prompt_cache_options",
    "prompt_cache_retention",
    "safety_identifier",
    "service_tier",
    "store",
    "user",
}
# Chat apps send these with values that ask for nothing.
_NEUTRAL: dict[str, tuple[Any, ...]] = {
    "background": (False,),
    "best_of": (1,),
    "echo": (False,),
    "function_call": ("none", "auto"),
    "include": ([], ["reasoning.encrypted_content"]),
    "logprobs": (False,),
    "modalities": (["text"],),
    "reasoning": ({}, {"effort": "none"}),
    "reasoning_effort": ("none",),
    "response_format": ({"type": "text"},),
    "suffix": ("",),
    "tool_choice": ("none", "auto"),
    "top_logprobs": (0,),
    "truncation": ("disabled",),
    "verbosity": ("medium",),
}
_ANSWERS_IN_TEXT = 'It answers in text, and calls no tool. Send "auto" or "none".'
_KEEPS_NOTHING = "It keeps no replies. Send the whole conversation as input."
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
    # Compared as they are written, since 0 equals False, yet as `logprobs` it asks for something.
    elif name not in _IGNORED and repr(value) not in map(repr, _NEUTRAL.get(name, ())):
        raise unsupported(f"the parameter {name[:80]!r}", name[:80], _REMEDIES.get(name, "Leave it out."))


def _check_offered(tool: Any, param: str) -> None:
    """A model is always free to answer without a tool that is only offered."""
    function = tool.get("function", tool) if isinstance(tool, dict) else None
    name = str(function.get("name")) if isinstance(function, dict) else ""
    if _OUTPUT_TOOL.fullmatch(name):
        raise unsupported(f"{param} that ask for structured output, such as {name!r}", param, "Ask for text.")
