"""Train the neural judges on the held-out parts, and the LoRA baselines on the samples."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.styles.results import say
from penname.engines.transformers import TransformersEngine
from penname.evaluation.lora import LoraSettings, train

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
JUDGE_MODEL = "openai-community/gpt2"
BASELINE = LoraSettings()
JUDGE = LoraSettings(
    rank=8, alpha=16, learning_rate=3e-3, length=128, upper_share=1 / 2, tokens=8000, early_stop=False
)
JUDGE_PASSES = 2  # at most; more would learn a small held-out part by heart
JUDGE_SHARE = 0.75  # of the held-out passages; the rest is the author's unseen text


def judge_parts(held_out: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    """What a judge is trained on, and what it never sees."""
    cut = round(len(held_out) * JUDGE_SHARE)
    return held_out[:cut], held_out[cut:]


def adapter_path(folder: Path, kind: str, name: str) -> Path:
    return folder / "adapters" / f"{kind}-{name}.safetensors"


def train_missing(folder: Path, kind: str, texts: Mapping[str, Sequence[str]]) -> None:
    """Train a "judge" on each held-out part in `texts`, or a "lora" on each sample, unless it is there."""
    engine = None
    for name, passages in texts.items():
        if adapter_path(folder, kind, name).exists():
            continue
        engine = engine or TransformersEngine.load(JUDGE_MODEL if kind == "judge" else MODEL)
        settings = BASELINE
        if kind == "judge":
            passages, _ = judge_parts(passages)
            size = len(engine.encode("\n\n".join(passages)))
            settings = replace(JUDGE, tokens=min(JUDGE.tokens, JUDGE_PASSES * size))
        adapter = train(engine.model, engine.tokenizer, passages, settings, progress=_progress)
        adapter.save(adapter_path(folder, kind, name))
        losses = " ".join(f"{loss:.3f}" for _, loss in adapter.validation)
        say(f"{kind} {name}: {adapter.tokens_seen:,} tokens seen. {losses}")


def _progress(step: int, steps: int) -> None:
    if step % 25 == 0:
        say(f"step {step} of at most {steps}")
