"""The papers' rules on any model: `python -m benchmarks.papers CORPORA PROMPTS STORY_PROMPTS [MODEL]`.

`penname study` needs a model in transformers. This takes any engine, and gives the measures that do not.
"""

import sys
from pathlib import Path

import numpy as np

import penname
from penname import Injection, Scaling, Style
from penname.engines.options import Sampling
from penname.evaluation import judges
from penname.studies.injection.metrics import Prior
from penname.writer import Request

PROMPTS, TOKENS = 4, 48
STEM = "Write a few sentences based on the following story prompt:"


def main(corpora: str, prompts: str, stories: str, model: str | None = None) -> None:
    writer = penname.load(model)
    quixote, dooley = (
        Style.from_files(Path(corpora, each), spelling=False) for each in ("quixote.txt", "dooley")
    )
    openings, asked = (Path(each).read_text("utf-8").splitlines() for each in (prompts, stories))
    greedy = Sampling(seed=0, temperature=0, max_tokens=TOKENS)
    sampled = Sampling(seed=0, temperature=1, top_k=50, top_p=1, max_tokens=TOKENS)
    requests = [
        Request(prompt=text, raw=True, style=quixote, method=Injection(), strength=strength, sampling=greedy)
        for strength in (0, 0.1, 1)
        for text in openings[:: len(openings) // PROMPTS]
    ] + [
        Request(
            prompt=f"{STEM} {text}", style=dooley, method=Scaling((1, 1, 1, 0)), strength=on, sampling=sampled
        )
        for on in (0, 1)
        for text in asked[:PROMPTS]
    ]
    outputs, vocabulary = writer.write_all(requests), writer.engine.vocabulary
    prior = Prior(vocabulary.stream(quixote.passages), vocabulary.size, Injection())
    for at, name in enumerate(["plain", "λ = 0.1", "λ = 1", "unscaled", "1110"]):
        own = outputs[at * PROMPTS : (at + 1) * PROMPTS]
        if at < 3:
            style = np.mean([prior.perplexity(out.trace.job.prompt_tokens, out.trace.tokens) for out in own])
            seen = np.mean([prior.bigram_seen_rate(out.trace.tokens) for out in own])
            print(f"{name}: style perplexity {style:,.0f}, bigrams seen {seen:.0%}")
        else:
            nats, tokens = judges.surprisals([out.text for out in own])
            print(f"{name}: perplexity under GPT-2 {np.exp(nats.sum() / tokens.sum()):.0f}")
        print(f"  {own[0].text!r}")


if __name__ == "__main__":
    main(*sys.argv[1:])
