"""`penname.load`, and the `Writer` that it returns."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from penname.engines.base import Engine
from penname.engines.choose import open_engine
from penname.engines.options import Loading, Sampling
from penname.errors import SettingError
from penname.steering import Compiler
from penname.steering.methods import Method
from penname.style import Blend, Style
from penname.support.options import takes
from penname.writer import priming, rewriting
from penname.writer.brief import Brief
from penname.writer.job import job_for
from penname.writer.output import Output
from penname.writer.plain import in_plain_words, in_their_forms
from penname.writer.plan import Plan
from penname.writer.reader import Reader
from penname.writer.request import AnyPrompt, Request
from penname.writer.stand_ins import StandIns
from penname.writer.take import Take
from penname.writer.writing import BATCH_SIZE, Writing


@takes(Loading)
def load(
    source: str | os.PathLike[str] | None = None, /, *, api_key: str | None = None, **loading: Any
) -> "Writer":
    """Open a model.

    source: a Hub id, a folder, a .gguf file, org/repo:Q4_K_M, ollama:NAME or an OpenAI-compatible URL.
        By default PENNAME_MODEL, or else SmolLM3-3B by the best route that this machine has.
    engine: "transformers", "llamacpp", "mlx" or "openai"; by default, what suits `source`.
    device: for a local engine; by default CUDA or MPS when present.
    model, tokenizer, api_key: for a URL, the model's name there, its tokenizer's Hub id or folder, the key.
    """
    if source is None:
        source = loading.pop("model", None) or os.environ.get("PENNAME_MODEL") or None
    return Writer(open_engine(None if source is None else os.fspath(source), Loading.of(loading), api_key))


class Writer:
    """Made by `penname.load`. It serves any number of styles.

    private: whoever sends the requests must not see a sample, as on a server with a key.
    like: a writer for the same model, whose caches this one shares.
    """

    def __init__(self, engine: Engine, *, private: bool = False, like: "Writer | None" = None) -> None:
        self.engine, self.private = engine, private
        self.compiler: Compiler = like.compiler if like else Compiler(engine.vocabulary)
        self.reader: Reader = like.reader if like else Reader()
        self.stand_ins: StandIns = like.stand_ins if like else StandIns()

    @property
    def model(self) -> str:
        """The model's name."""
        return self.engine.name

    def through(self, engine: Engine, *, private: bool) -> "Writer":
        """This writer, with a stand-in for its engine, such as a place in a queue."""
        return Writer(engine, private=private, like=self)

    def start(self, requests: Sequence[Request], *, batch_size: int = BATCH_SIZE) -> Writing:
        """The one way to write. The requests may differ in anything, and all are checked at this call."""
        for request in requests:
            self.plan(request)
        return Writing(self.engine, self.reader, self._take, requests, batch_size)

    def write_all(self, requests: Sequence[Request], *, batch_size: int = BATCH_SIZE) -> list[Output]:
        return self.start(requests, batch_size=batch_size).finish()

    def plan(self, request: Request) -> Plan:
        """The decisions about a request that do not depend on what it says."""
        return Plan.of(request, Brief(), self.engine, private=self.private)

    def passages(self, plan: Plan, style: Style) -> Sequence[str]:
        """What a prompt may show of a style."""
        if plan.shows_sample:
            return priming.excerpts_of(style)
        return self.stand_ins.of(style, None if plan.remote else Writer(self.engine, like=self).write_all)

    def _take(self, request: Request, brief: Brief, number: int) -> Take:
        plan = Plan.of(request, brief, self.engine, private=self.private, take=number)
        examples = priming.examples_for(plan, self.passages, self.reader, self.engine)
        plan = replace(plan, brief=in_their_forms(brief, examples))
        dictated = in_plain_words(plan.brief, examples) if plan.plain else ""
        return Take(
            plan, job_for(plan, examples, self.engine, self.compiler), self.engine.vocabulary, dictated
        )

    @takes(Sampling)
    def write(
        self,
        prompt: AnyPrompt,
        style: Style | Blend | None = None,
        *,
        speech: Style | Blend | None = None,
        strength: float | None = None,
        method: Method | str | None = None,
        stop: str | Sequence[str] | None = None,
        raw: bool = False,
        reply_to: str | None = None,
        keep_out: Sequence[str] = (),
        brief: bool = True,
        explain: bool = False,
        **sampling: Any,
    ) -> Output:
        """Answer a prompt, which is a string or a list of chat messages, in a style.

        speech: another style, for what is inside quotation marks.
        strength: 0 is off and 1 is recommended. By default, what `tune` stored for this model, else 1.
        stop: end before any of these strings, which are matched after respelling.
        raw: continue the string, with no chat template and no priming.
        reply_to: the other person's message, which the prompt says how to answer. It is never obeyed.
        keep_out: what the text must not hold, besides what the prompt itself says to keep out.
        brief: False answers the prompt as it stands, with no first pass to read it.
        explain: also record, in `spans`, what the model would have preferred.
        seed: the same one gives the same text. By default, a new one each time.
        """
        return self.write_many(
            [prompt], style, speech=speech, strength=strength, method=method, stop=stop, raw=raw,
            reply_to=reply_to, keep_out=keep_out, brief=brief, explain=explain, **sampling,
        )[0]  # fmt: skip

    @takes(Sampling)
    def write_many(
        self,
        prompts: Sequence[AnyPrompt],
        style: Style | Blend | None = None,
        *,
        speech: Style | Blend | None = None,
        strength: float | None = None,
        method: Method | str | None = None,
        stop: str | Sequence[str] | None = None,
        raw: bool = False,
        reply_to: str | None = None,
        keep_out: Sequence[str] = (),
        brief: bool = True,
        explain: bool = False,
        batch_size: int = BATCH_SIZE,
        **sampling: Any,
    ) -> list[Output]:
        """`write` each prompt, in batches. Each row draws from its own generator, seeded as `write` would."""
        if isinstance(prompts, str):
            raise SettingError("write_many takes a list of prompts. For one string, call write.")
        requests = [
            Request(
                prompt=prompt, style=style, speech=speech, strength=strength, method=method, stop=stop,
                raw=raw, reply_to=reply_to, keep_out=keep_out, brief=brief, explain=explain,
                sampling=Sampling.of(sampling),
            )
            for prompt in prompts
        ]  # fmt: skip
        return self.write_all(requests, batch_size=batch_size)

    @takes(Sampling)
    def stream(
        self,
        prompt: AnyPrompt,
        style: Style | Blend | None = None,
        *,
        speech: Style | Blend | None = None,
        strength: float | None = None,
        method: Method | str | None = None,
        stop: str | Sequence[str] | None = None,
        raw: bool = False,
        reply_to: str | None = None,
        keep_out: Sequence[str] = (),
        brief: bool = True,
        **sampling: Any,
    ) -> Iterator[str]:
        """Yield the text of `write` piece by piece. Bad input is refused at the call, before any piece.

        Nothing is yielded that a check might take back, so a message or a post comes whole.
        """
        request = Request(
            prompt=prompt, style=style, speech=speech, strength=strength, method=method, stop=stop, raw=raw,
            reply_to=reply_to, keep_out=keep_out, brief=brief, sampling=Sampling.of(sampling),
        )  # fmt: skip
        return (text for _, text in self.start([request]) if text)

    @takes(Sampling, **rewriting.SAMPLING)
    def rewrite(
        self,
        draft: str,
        style: Style | Blend | None,
        *,
        speech: Style | Blend | None = None,
        strength: float | None = None,
        method: Method | str | None = None,
        **sampling: Any,
    ) -> rewriting.Rewrite:
        """Put a text, Markdown or LaTeX draft into a style, keeping its structure and what it says.

        Where no rewording passes the checks, the draft is only respelled, and `paragraphs` says why.
        The options are those of `write`; `max_tokens` is for each paragraph.
        speech: reword quotations, in this style. Without it they stay as they are.
        """
        drawn = Sampling.of(sampling, **rewriting.SAMPLING)
        request = Request(
            prompt=draft, style=style, speech=speech, strength=strength, method=method, sampling=drawn
        )
        return rewriting.Rewrite.of(rewriting.rewrite(self, request))

    def __repr__(self) -> str:
        return f"<Writer for {self.model}>"
