"""Every decision about a request, made once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from penname.engines.base import Engine, Message
from penname.errors import SettingError
from penname.spelling import Respeller, Spelling
from penname.steering import Steering, check_strength, guards
from penname.steering.guidance import Guidance
from penname.steering.methods import Method, as_method
from penname.style import Style, leading
from penname.text.exact import asks_for_data, given_strings
from penname.text.facts import given_facts
from penname.text.requests import orders_data
from penname.writer.reading import asks_for_prose
from penname.writer.request import Request

# A primed model is part of the way there, so the same bias would overshoot into phrases that say nothing.
PRIMED_SHARE = 0.65
# At strength 1. Only the ratio of WEIGHT to PRIMED_SHARE matters much: both are scaled to reach DIVERGENCE.
WEIGHT = 0.6
DIVERGENCE = 0.3
FLOOR = 0.04
LEAST_MANNER = 0.25  # the share of upward guidance that any token gets


@dataclass(frozen=True, kw_only=True)
class Plan:
    method: Method
    strength: float
    lead: Style | None  # the style that is pushed toward hardest; spelling and priming come from it
    speaker: Style | None  # the same inside quotation marks, if that has a style of its own
    spelling: Spelling  # changes nothing if that stage is off
    spelling_rate: float
    shows_sample: bool  # passages of the sample may go into a prompt; else only stand-ins
    priming: bool
    guided: bool
    holds_subject: bool  # the words of the prompt's subject are kept within reach
    local: bool  # the engine shows its logits, so a reply can be followed and checked token by token
    given: Sequence[str] = ()  # strings to repeat exactly
    facts: Sequence[str] = ()  # names, numbers and dates that the reply should keep

    @classmethod
    def of(cls, request: Request, engine: Engine, *, private: bool, chat: Sequence[Message] = ()) -> "Plan":
        """private: whoever sends the requests must not see the sample. chat: the prompt, if it is one."""
        method = as_method(request.method)
        stages, strength = method.stages, request.strength
        if stages.guidance and engine.remote:
            raise SettingError("Cannot use guidance with a URL, which shows no logits. Leave guidance out.")
        if strength is None:
            tuned = request.style.tuned if isinstance(request.style, Style) and stages.guards else {}
            strength = tuned.get(engine.name, 1.0)
        check_strength(strength)
        # The papers' methods steer whatever is asked, and leave the reply as it comes.
        asked = chat[-1]["content"] if chat and stages.guards else ""
        standing = [each["content"] for each in chat if each["role"] == "system" and stages.guards]
        data = asks_for_data(asked) or any(map(orders_data, standing))
        strength = 0 if data else strength
        lead, speaker = leading(request.style, strength), leading(request.speech, strength)
        primes = bool(lead or speaker) and stages.priming is not False
        return cls(
            method=method,
            strength=strength * request.ease,
            lead=lead,
            speaker=speaker,
            spelling=lead.spelling if lead and stages.spelling else Spelling(),
            spelling_rate=guards.ramp(strength),
            shows_sample=bool(stages.priming) or not (private or engine.remote),
            priming=primes and bool(chat) and asks_for_prose(list(chat)),
            guided=stages.guidance is not False and not engine.remote,
            holds_subject=primes,
            local=stages.guards and not engine.remote,
            given=given_strings(asked),
            facts=() if data else given_facts(asked),
        )

    def share(self, *, primed: bool) -> float:
        """How much of the tables' push a reply gets."""
        return PRIMED_SHARE if primed else 1.0

    def guidance(self, steering: Steering | None, shown: Sequence[Sequence[int]]) -> Guidance:
        """For a primed reply. Below strength 1 it takes back part of what the priming did."""
        level = abs(guards.level(self.strength))
        toward = [tables.guards.manner for tables, _ in (steering.parts if steering else ()) if tables.guards]
        return Guidance(
            weight=WEIGHT * level,
            floor=FLOOR * min(level, 1 / level) ** 2,
            divergence=DIVERGENCE * level**2,
            retreat=1 - guards.ramp(self.strength),
            manner=np.max([*toward, np.full_like(toward[0], LEAST_MANNER)], axis=0) if toward else None,
            shown=shown,
        )

    def respeller(self, seed: int, before: str = "") -> Respeller:
        speech = self.speaker.spelling if self.speaker and self.method.stages.spelling else None
        return self.spelling.respeller(
            seed=int(seed), rate=self.spelling_rate, before=before, given=self.given, speech=speech
        )

    def in_plain_spelling(self, text: str) -> str:
        """A model that sees a dialect's spellings loses its fluency. They are put back on what it writes."""
        if self.speaker:
            text = self.speaker.spelling.to_plain(text, unambiguous=True)
        return self.spelling.to_plain(text, unambiguous=True)
