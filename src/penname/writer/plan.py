"""Every decision about a request, made once."""

from dataclasses import dataclass

from penname.engines.base import Engine
from penname.spelling import Respeller, Spelling
from penname.steering import check_strength, guards
from penname.steering.methods import Method, as_method
from penname.style import Style, leading
from penname.writer.request import Request

# A primed model is part of the way there, so the same bias would overshoot into phrases that say nothing.
PRIMED_SHARE = 0.65


@dataclass(frozen=True, kw_only=True)
class Plan:
    method: Method
    strength: float
    lead: Style | None  # the style that is pushed toward hardest; spelling and priming come from it
    spelling: Spelling  # changes nothing if that stage is off
    shows_sample: bool  # passages of the sample may go into a prompt
    priming: bool
    holds_subject: bool  # the words of the prompt's subject are kept within reach
    checks_recital: bool

    @classmethod
    def of(cls, request: Request, engine: Engine, *, private: bool) -> "Plan":
        """private: whoever sends the requests must not see the sample."""
        method = as_method(request.method)
        stages, strength = method.stages, request.strength
        if strength is None:
            tuned = request.style.tuned if isinstance(request.style, Style) and stages.guards else {}
            strength = tuned.get(engine.name, 1.0)
        lead = leading(request.style, check_strength(strength))
        shows_sample = bool(stages.priming) or not (private or engine.remote)
        primes = lead is not None and stages.priming is not False
        return cls(
            method=method,
            strength=float(strength),
            lead=lead,
            spelling=lead.spelling if lead and stages.spelling else Spelling(),
            shows_sample=shows_sample,
            priming=primes and shows_sample,
            holds_subject=primes,
            checks_recital=lead is not None and stages.guards and not engine.remote,
        )

    def share(self, *, primed: bool) -> float:
        """How much of the tables' push a reply gets."""
        return PRIMED_SHARE if primed else 1.0

    @property
    def rewording_strength(self) -> float:
        """A draft is reworded as gently as a primed reply is written."""
        return PRIMED_SHARE * guards.level(self.strength) if self.method.stages.guards else self.strength

    def respeller(self, seed: int, before: str = "") -> Respeller:
        return self.spelling.respeller(seed=int(seed), rate=guards.ramp(self.strength), before=before)

    def in_plain_spelling(self, text: str) -> str:
        """A model that sees a dialect's spellings loses its fluency. They are put back on what it writes."""
        return self.spelling.to_plain(text, unambiguous=True)
