"""Every decision about one take at a request, made once."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from penname.engines.base import Engine
from penname.engines.options import Sampling
from penname.errors import SettingError
from penname.spelling import Respeller, Spelling
from penname.steering import check_strength, strength
from penname.steering.methods import Method, as_method
from penname.style import Style, leading, parts_of
from penname.text.barring import Barred
from penname.text.facts import missing_facts, stated_facts
from penname.text.letters import PLACEHOLDER
from penname.writer.brief import Brief
from penname.writer.request import Request

_ANOTHER_SEED = 1_000_003
_FRAME = 16  # tokens for a greeting and a closing


@dataclass(frozen=True, kw_only=True)
class Plan:
    request: Request
    brief: Brief
    method: Method
    sampling: Sampling  # with this take's seed
    strength: float  # as asked for, or as tuned
    freedom: float  # the share of it that this take gets
    voices: dict[Style, float]  # the styles that are pushed toward, each with its weight times the strength
    lead: Style | None  # the heaviest of them, whose spelling is used
    speaker: Style | None  # the same inside quotation marks, if that has a style of its own
    shows_sample: bool  # passages of the sample may go into a prompt; else only stand-ins
    primed: bool
    guided: bool
    private: bool
    most_tokens: int  # past these a take has run away from points that could stand in its place; else 0
    remote: bool  # prompts leave this machine, and a take cannot be followed token by token

    @classmethod
    def of(cls, request: Request, brief: Brief, engine: Engine, *, private: bool, take: int = 0) -> "Plan":
        """private: whoever sends the requests must not see the sample. take: how many came before."""
        method = as_method(request.method)
        stages, asked = method.stages, request.strength
        if stages.guidance and engine.remote:
            raise SettingError("Cannot use guidance with a URL, which shows no logits. Leave guidance out.")
        if asked is None:
            tuned = request.style.tuned if isinstance(request.style, Style) and not method.published else {}
            asked = tuned.get(engine.name, 1.0)
        asked = check_strength(asked)
        voices = {style: weight * asked for style, weight in parts_of(request.style) if weight * asked > 0}
        speaker = leading(request.speech, asked)
        freedom, sampling = strength.TAKE_SHARES[take], request.sampling
        # With less voice alone, another take at a message would only be a chattier one.
        temperature = sampling.temperature * (freedom if brief.closed else 1)
        # Guidance at full strength bends a message. A weaker one draws it back toward the bare points.
        guided = not (engine.remote or (brief.closed and not take))
        return cls(
            request=request,
            brief=brief,
            method=method,
            sampling=replace(sampling, seed=sampling.seed + take * _ANOTHER_SEED, temperature=temperature),
            strength=asked,
            freedom=freedom,
            voices=voices,
            lead=leading(request.style, asked),
            speaker=speaker,
            shows_sample=bool(stages.priming) or not (private or engine.remote),
            primed=bool(voices or speaker) and stages.priming is not False and bool(request.chat),
            guided=guided if stages.guidance is None else stages.guidance,
            private=private,
            most_tokens=_most_tokens(brief, sampling.max_tokens, engine),
            remote=engine.remote,
        )

    @property
    def wording(self) -> float:
        """The strength of this take's tables."""
        return self.strength * self.freedom

    @property
    def plain(self) -> bool:
        """Whether this take is the points themselves. So the last one is, since meaning wins over voice."""
        return bool(self.most_tokens) and self.freedom == strength.TAKE_SHARES[-1]

    @property
    def followed(self) -> bool:
        """Whether the take is watched as it is written. The papers' methods leave a text as it comes."""
        return not (self.remote or self.method.published)

    @property
    def held(self) -> bool:
        """Whether none of the text is shown until all of it has been checked."""
        unbarred = self.never and not self.followed
        return bool(self.request.draft or self.brief.closed or self.secret or unbarred)

    @cached_property
    def secret(self) -> Barred:
        """A take that holds one of these is never shown."""
        return Barred(self.brief.barred)

    @cached_property
    def never(self) -> Barred:
        """The phrases that the styles are never to write."""
        styles = [*self.voices, self.speaker] if not self.method.published else []
        return _phrases(tuple(phrase for style in styles if style for phrase in style.never))

    @property
    def sign_off(self) -> str:
        own = self.lead.sign_off if self.lead else ""
        return "" if self.secret.occur_in(own) else own

    def is_signer(self, signature: str) -> bool:
        """Whether the user gave this name, and not as someone else's."""
        own = " ".join(each["content"] for each in self.request.chat if each["role"] != "assistant")
        names = stated_facts(f"by {signature}") or [signature]
        given = not missing_facts(names, own) and missing_facts(names, self.brief.to) == names
        return given and not PLACEHOLDER.search(signature)

    @property
    def before(self) -> str:
        """The text that the reply carries on, if it does not open a turn of its own."""
        chat = self.request.chat
        return (
            str(self.request.prompt) if not chat else chat[-1]["content"] * (chat[-1]["role"] == "assistant")
        )

    @property
    def guidance(self) -> dict[str, float]:
        """Guidance's amounts, for all the styles that the priming shows."""
        toward = sum(self.voices.values()) or self._speech_weight
        return strength.guidance_amounts(toward * self.freedom)

    def share(self, *, primed: bool) -> float:
        """How much of the tables' push a reply gets."""
        return strength.PRIMED_SHARE if primed else 1.0

    def respeller(self, seed: int, before: str = "") -> Respeller:
        spells = self.method.stages.spelling
        own = self.lead.spelling if self.lead and spells else Spelling()
        speech = self.speaker.spelling if self.speaker and spells else None
        rate = strength.ramp(self.voices[self.lead] if self.lead else self._speech_weight)
        return own.respeller(seed=int(seed), rate=rate, before=before, given=self.brief.exact, speech=speech)

    def in_plain_spelling(self, text: str) -> str:
        """A model that sees a dialect's spellings loses its fluency. They are put back on what it writes."""
        for style in filter(None, (self.speaker, self.lead)) if self.method.stages.spelling else ():
            text = style.spelling.to_plain(text, unambiguous=True)
        return text

    @property
    def _speech_weight(self) -> float:
        return max((weight * self.strength for _, weight in parts_of(self.request.speech)), default=0)


def _most_tokens(brief: Brief, limit: int, engine: Engine) -> int:
    if not (brief.closed and brief.spoken):
        return 0
    needed = len(engine.vocabulary.encode([brief.said])[0]) + _FRAME
    return min(2 * needed, limit) if needed <= limit else 0


@lru_cache(maxsize=32)
def _phrases(phrases: tuple[str, ...]) -> Barred:
    return Barred(phrases, inflected=False)
