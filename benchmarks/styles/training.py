"""Train the neural judges on the held-out parts, and the LoRA baselines on the learning parts."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.styles.corpora import frozen_split
from benchmarks.styles.results import say
from penname.engines.transformers import TransformersEngine
from penname.evaluation.lora import LoraSettings, train

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
JUDGE_MODEL = "openai-community/gpt2"
BASELINE = LoraSettings()
JUDGE = LoraSettings(
    rank=8, alpha=16, learning_rate=2e-3, batch=2, length=128, upper_share=1, tokens=12_000, early_stop=False
)
JUDGE_PASSES = 2  # at most; more would learn a small held-out part by heart
JUDGE_SHARE = 0.75  # of the held-out passages; the rest is the author's unseen text


def judge_parts(held_out: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    """What a judge is trained on, and what it never sees."""
    cut = round(len(held_out) * JUDGE_SHARE)
    return held_out[:cut], held_out[cut:]


def adapter_path(out: Path, kind: str, name: str) -> Path:
    return out / "adapters" / f"{kind}-{name}.safetensors"


def train_all(corpus: Path, out: Path, names: Sequence[str]) -> None:
    """Train whichever adapters are missing: the judges first, since every score waits for them."""
    splits = {name: frozen_split(name, corpus, out) for name in names}
    for kind, model in (("judge", JUDGE_MODEL), ("lora", MODEL)):
        engine = None
        for name, split in splits.items():
            if adapter_path(out, kind, name).exists():
                continue
            engine = engine or TransformersEngine.load(model)
            passages: Sequence[str] = split.learning
            settings = BASELINE
            if kind == "judge":
                passages, _ = judge_parts(split.held_out)
                size = len(engine.encode("\n\n".join(passages)))
                settings = replace(JUDGE, tokens=min(JUDGE.tokens, JUDGE_PASSES * size))
            adapter = train(engine.model, engine.tokenizer, passages, settings, progress=_progress)
            adapter.save(adapter_path(out, kind, name))
            losses = " ".join(f"{loss:.3f}" for _, loss in adapter.validation)
            say(f"{kind} {name}: {adapter.tokens_seen:,} tokens seen. {losses}")


def _progress(step: int, steps: int) -> None:
    if step % 20 == 0:
        say(f"step {step} of {steps}")
