"""Ask a vLLM that has penname's plug-in to steer by a style's name."""

from functools import cached_property
from typing import Any

from penname.engines.openai.client import Endpoint
from penname.steering import Steering
from penname.steering.methods import METHODS

_NO_SUCH_STYLE = "penname-asks-if-the-plug-in-is-here"


class Plugin:
    def __init__(self, endpoint: Endpoint, model: str, *, vllm: bool) -> None:
        self._endpoint, self._model, self._vllm = endpoint, model, vllm
        self._saved: set[tuple[str, ...]] = set()

    def obstacle(self, steering: Steering) -> str | None:
        """Why the server cannot do this steering in full, if it cannot."""
        names = tuple(style.name or "" for style, _ in steering.styles)
        if not self._is_there:
            return "it is not a vLLM with penname's plug-in"
        if _method_name(steering) is None:
            return "the plug-in takes a method with its default settings only"
        if not all(names) or not self._has_styles(names):
            return "the style was not loaded by a name that is saved there too"
        return None

    def fields(self, steering: Steering) -> dict[str, Any]:
        arguments = {
            "style": [f"{style.name}={weight!r}" for style, weight in steering.styles],
            "strength": steering.strength,
            "share": steering.share,
            "method": _method_name(steering),
        }
        return {"vllm_xargs": arguments}

    @cached_property
    def _is_there(self) -> bool:
        """A vLLM without the plug-in ignores its arguments, and one with it refuses an unknown style."""
        return self._vllm and not self._has_styles((_NO_SUCH_STYLE,))

    def _has_styles(self, names: tuple[str, ...]) -> bool:
        """Whether one token can be asked for in these styles. A no is not kept: they may be saved later."""
        if names not in self._saved:
            arguments = {"style": [f"{name}=1" for name in dict.fromkeys(names)]}
            body = {"model": self._model, "prompt": "Hello", "max_tokens": 1, "vllm_xargs": arguments}
            if self._endpoint.probe(body) is None:
                return False
            self._saved.add(names)
        return True


def _method_name(steering: Steering) -> str | None:
    return next((name for name, kind in METHODS.items() if repr(kind()) == repr(steering.method)), None)
