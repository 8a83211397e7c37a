"""What the routes that write have in common: a place in the queue, and the request that a client may make."""

from dataclasses import dataclass
from typing import Annotated, Any

import fastapi

from penname.engines.options import Sampling
from penname.server.errors import ApiError, about
from penname.server.hang_up import HangUp
from penname.server.schemas import SAMPLING_FIELDS, StyledBody
from penname.server.settings import Settings
from penname.steering.methods import as_method
from penname.style import Blend, Style
from penname.style.library import Library, Recipe, blend_weights
from penname.writer import Request, Writer

REWRITE = ":rewrite"  # after a style's name, it makes a model that rewrites

library = Library()  # it looks at the user's folder anew for each name


@dataclass(frozen=True)
class Admission:
    """One request's place in the queue, as a writer."""

    writer: Writer
    settings: Settings
    admin: bool  # this client may see the samples

    def rewrites(self, model: str | None) -> bool:
        return model != self.writer.model and (model or "").endswith(REWRITE)

    def request(self, body: StyledBody, **defaults: Any) -> Request:
        """All of the library's request but its prompt. `defaults` are the route's, for sampling."""
        named = None if body.model in (None, self.writer.model) else str(body.model).removesuffix(REWRITE)
        with about("model"):
            style: Style | Blend | None = None if named is None else library.find(named)
        with about("style"):
            style = style if body.style is None else library.blend(body.style)
        with about("speech"):
            speech = None if body.speech is None else library.blend(body.speech)
        # A client can turn a stage off. Only the operator can have the sample shown where it is private.
        priming, guidance = body.priming and self.settings.priming, None if body.guidance else False
        method = as_method(body.method, spelling=body.spelling, priming=priming, guidance=guidance)
        recipes: list[Recipe] = [recipe for recipe in (body.style or named, body.speech) if recipe]
        if method.published:
            self._check_open(recipes, f"The method {body.method}", "method")
        if body.logit_bias:  # it can cancel the model's own preferences, and leave only the sample's
            self._check_open(recipes, "logit_bias", "logit_bias")
        sampling = {name: getattr(body, name) for name in SAMPLING_FIELDS}
        return Request(
            prompt="",
            style=style,
            speech=speech,
            strength=body.strength,
            method=method,
            sampling=Sampling.of(sampling, logit_bias=self._logit_bias(body), **defaults),
            explain=bool(body.spans),
        )

    def _logit_bias(self, body: StyledBody) -> dict[int, float]:
        size = self.writer.engine.vocabulary.size
        for token in body.logit_bias:
            if not 0 <= token < size:
                raise ApiError(
                    400,
                    f"Cannot use the token id {token!r:.80} in logit_bias: those of {self.writer.model} run "
                    f"from 0 to {size - 1}. Take the ids from that model's own tokenizer.",
                    param="logit_bias",
                )
        return body.logit_bias

    def _check_open(self, recipes: list[Recipe], what: str, param: str) -> None:
        """Refuse something that can give a sample away, unless every style in the request is open to it."""
        names = (name for recipe in recipes for name in blend_weights(recipe))
        closed = [name for name in names if not self.settings.is_open(name)]
        if closed and not self.admin:
            raise ApiError(
                403,
                f"{what} can give away the sample of {closed[0]}, so it needs the admin key. Leave {param} "
                f"out, or ask the server's operator to pass --open-style {closed[0]}.",
                param=param,
                code="admin_key_required",
            )


async def _admit(request: fastapi.Request, left: HangUp) -> Admission:
    """Hold a place in the queue until the response is sent or the client hangs up."""
    state = request.app.state
    ticket = state.queue.enter()
    left.add_done_callback(lambda _: ticket.leave())
    # A client can ask the model what it was shown, so a sample that needs a key stays out of the prompts.
    writer = state.writer.through(ticket, private=state.settings.keyed or not request.state.admin)
    return Admission(writer, state.settings, request.state.admin)


Admitted = Annotated[Admission, fastapi.Depends(_admit)]
