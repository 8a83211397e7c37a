"""A prompt in, styled text out, over any engine."""

import os
import secrets
from collections.abc import Iterator, Mapping, Sequence

from penname import rewriting, writing
from penname.engines.base import Engine, Sampling
from penname.engines.opening import open_engine
from penname.errors import SettingError
from penname.methods import Method
from penname.style import Blend, Style
from penname.writing import Output, Request

AnyPrompt = str | Sequence[Mapping[str, str]]

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"


def load(
    source: str | os.PathLike[str] | None = None,
    /,
    *,
    engine: str | None = None,
    device: str | None = None,
    model: str | None = None,
    tokenizer: str | None = None,
    api_key: str | None = None,
) -> "Writer":
    """Open a model.

    source: a Hub id, a folder, a .gguf file or an OpenAI-compatible URL; by default PENNAME_MODEL or SmolLM2.
    engine: "transformers", "llamacpp", "mlx" or "openai"; by default, what suits `source`.
    device: for a local engine; by default CUDA or MPS when present.
    model, tokenizer, api_key: for a URL, the model's name there, its tokenizer's Hub id or folder, the key.
    """
    if source is None:
        source, model = model or os.environ.get("PENNAME_MODEL") or DEFAULT_MODEL, None
    return Writer(
        open_engine(
            os.fspath(source), engine=engine, device=device, model=model, tokenizer=tokenizer, api_key=api_key
        )
    )


class Writer:
    """Made by `penname.load`. It serves any number of styles."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @property
    def model(self) -> str:
        """The model's name."""
        return self._engine.name

    def write(
        self,
        prompt: AnyPrompt,
        style: Style | Blend | None = None,
        *,
        strength: float | None = None,
        method: Method | str | None = None,
        seed: int | None = None,
        max_tokens: int = Sampling.max_tokens,
        temperature: float = Sampling.temperature,
        top_p: float = Sampling.top_p,
        top_k: int = Sampling.top_k,
        stop: str | Sequence[str] | None = None,
        raw: bool = False,
        explain: bool = False,
    ) -> Output:
        """Answer a prompt, which is a string or a list of chat messages, in a style.

        strength: 0 is off and 1 is recommended. By default, what `tune` stored for this model, else 1.
        seed: the same one gives the same text. By default, a new one each time.
        temperature: 0 is greedy.
        stop: end before any of these strings, which are matched after respelling.
        raw: continue the string, with no chat template and no priming.
        explain: also record, in `spans`, what the model would have preferred.
        """
        return self.write_many(
            [prompt], style, strength=strength, method=method, seed=seed, max_tokens=max_tokens,
            temperature=temperature, top_p=top_p, top_k=top_k, stop=stop, raw=raw, explain=explain,
        )[0]  # fmt: skip

    def write_many(
        self,
        prompts: Sequence[AnyPrompt],
        style: Style | Blend | None = None,
        *,
        strength: float | None = None,
        method: Method | str | None = None,
        seed: int | None = None,
        max_tokens: int = Sampling.max_tokens,
        temperature: float = Sampling.temperature,
        top_p: float = Sampling.top_p,
        top_k: int = Sampling.top_k,
        stop: str | Sequence[str] | None = None,
        raw: bool = False,
        explain: bool = False,
        batch_size: int = writing.BATCH_SIZE,
    ) -> list[Output]:
        """`write` each prompt, in batches. Each row draws from its own generator, seeded as `write` would."""
        if isinstance(prompts, str):
            raise SettingError("write_many takes a list of prompts. For one string, call write.")
        requests = [
            Request(
                prompt=prompt, style=style, strength=strength, method=method, stop=stop, raw=raw,
                explain=explain, sampling=_sampling(seed, max_tokens, temperature, top_p, top_k),
            )
            for prompt in prompts
        ]  # fmt: skip
        return writing.write_all(self._engine, requests, batch_size=batch_size)

    def stream(
        self,
        prompt: AnyPrompt,
        style: Style | Blend | None = None,
        *,
        strength: float | None = None,
        method: Method | str | None = None,
        seed: int | None = None,
        max_tokens: int = Sampling.max_tokens,
        temperature: float = Sampling.temperature,
        top_p: float = Sampling.top_p,
        top_k: int = Sampling.top_k,
        stop: str | Sequence[str] | None = None,
        raw: bool = False,
    ) -> Iterator[str]:
        """Yield the text of `write` piece by piece. Bad input is refused at the call, before any piece."""
        sampling = _sampling(seed, max_tokens, temperature, top_p, top_k)
        request = Request(
            prompt=prompt,
            style=style,
            strength=strength,
            method=method,
            sampling=sampling,
            stop=stop,
            raw=raw,
        )
        reply = writing.prepare(self._engine, request)
        return (text for _, text in writing.run(self._engine, [reply]) if text)

    def rewrite(
        self,
        draft: str,
        style: Style | Blend | None,
        *,
        strength: float | None = None,
        method: Method | str | None = None,
        seed: int | None = None,
        max_tokens: int = rewriting.MAX_TOKENS,
        temperature: float = rewriting.TEMPERATURE,
        top_p: float = Sampling.top_p,
        top_k: int = Sampling.top_k,
    ) -> rewriting.Rewrite:
        """Put a text or Markdown draft of any length into a style, keeping its structure, names and numbers.

        Where no rewording passes the checks, the draft is only respelled, and `paragraphs` says why.
        The options are those of `write`; `max_tokens` is for each sentence.
        """
        sampling = _sampling(seed, max_tokens, temperature, top_p, top_k)
        request = Request(prompt=draft, style=style, strength=strength, method=method, sampling=sampling)
        return rewriting.Rewrite.of(rewriting.rewrite(self._engine, request))

    def __repr__(self) -> str:
        return f"<Writer for {self.model}>"


def _sampling(seed: int | None, max_tokens: int, temperature: float, top_p: float, top_k: int) -> Sampling:
    seed = secrets.randbits(31) if seed is None else seed
    return Sampling(max_tokens=max_tokens, temperature=temperature, top_p=top_p, top_k=top_k, seed=seed)
