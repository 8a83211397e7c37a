"""Train a LoRA adapter on a sample, and apply one for a while: a baseline to measure penname against."""

import json
import math
import os
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields
from itertools import count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from penname.engines.transformers import TransformersEngine
from penname.errors import ModelError, SampleError, SettingError, first_line, require
from penname.evaluation.lora_rows import UNSCORED, Row
from penname.support.files import write_atomic

if TYPE_CHECKING:
    import torch

FORMAT = 1
ALL_LINEAR = "all-linear"
WARMUP = 0.05  # share of the steps over which the learning rate rises; it then falls in a line to 0
VALIDATION_SHARE = 0.1
VALIDATION_ROWS = 8  # at most: every check reads them all
LEAST_CHECKS = 4
CHECKS_PER_PASS = 3  # a small sample is overfitted within a few passes
PATIENCE = 2  # checks in a row that bring no new best


@dataclass(frozen=True, kw_only=True)
class LoraSettings:
    """The defaults are those of `penname eval --compare`.

    batch: rows in a step. More than one must be equally long.
    modules: the names of the modules to adapt, "all-linear", or None for peft's choice for the model.
    upper_share: the share of the layers to adapt, from the top. The backward pass stops below them.
    tokens, steps: the budget, in tokens of the sample or, if `steps` is given, in optimizer steps.
    early_stop: keep some rows out, stop when their loss no longer falls, and return the best weights.
    """

    rank: int = 16
    alpha: float = 32
    dropout: float = 0.0
    learning_rate: float = 1e-3
    batch: int = 1
    modules: tuple[str, ...] | str | None = ALL_LINEAR
    upper_share: float = 1 / 3
    tokens: int = 100_000
    steps: int | None = None
    early_stop: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("rank", "learning_rate", "batch", "upper_share", "tokens", "steps"):
            value = getattr(self, name)
            if value is not None and not 0 < value < math.inf:
                raise SettingError(f"Cannot use {value!r} as LoRA's {name}. Pass a number above 0.")
        if not isinstance(self.modules, str | None):
            object.__setattr__(self, "modules", tuple(self.modules))


@dataclass(frozen=True, eq=False)
class Adapter:
    """Trained weights. `validation` holds (tokens seen, loss) for each check, from before training on."""

    settings: LoraSettings
    weights: dict[str, "torch.Tensor"]
    tokens_seen: int
    validation: tuple[tuple[int, float], ...] = ()

    def save(self, path: str | os.PathLike[str]) -> None:
        from safetensors.torch import save

        about = {
            "format": FORMAT,
            "settings": asdict(self.settings),
            "tokens_seen": self.tokens_seen,
            "validation": self.validation,
        }
        write_atomic(path, save(self.weights, metadata={"penname": json.dumps(about)}))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Adapter":
        from safetensors import SafetensorError, safe_open

        try:
            with safe_open(Path(path), framework="pt") as file:
                about = json.loads(file.metadata()["penname"])
                if about["format"] > FORMAT:
                    raise ModelError(f"Cannot open the adapter {path}: its format is newer. Upgrade penname.")
                weights = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            validation = tuple(map(tuple, about["validation"]))
            settings = LoraSettings(
                **{each.name: about["settings"][each.name] for each in fields(LoraSettings)}
            )
            return cls(settings, weights, about["tokens_seen"], validation)
        except (OSError, SafetensorError, ValueError, LookupError, TypeError) as error:
            raise ModelError(
                f"Cannot open the adapter {path}: {first_line(error)}. Delete it and train again."
            ) from error


@contextmanager
def applied(engine: TransformersEngine, adapter: Adapter) -> Iterator[TransformersEngine]:
    """An engine that runs with the adapter inside the block. Afterwards the model is exactly as it was.

    `engine` itself must not write meanwhile: it keeps what the model made of earlier prompts.
    """
    model = engine.model
    with _adapted(model, adapter.settings) as weights:
        if _shapes(weights) != _shapes(adapter.weights):
            raise ModelError("The adapter was trained on another model. Train one on this model.")
        for name, weight in weights.items():
            weight.data.copy_(adapter.weights[name])
        yield TransformersEngine(model.eval(), engine.tokenizer, name=engine.name)


def check_trainable(model: Any) -> None:
    from penname.engines.transformers.int8 import Int8Linear

    require("peft", extra="study")
    if any(isinstance(module, Int8Linear) for module in model.modules()):
        raise ModelError("LoRA cannot train on 8-bit weights. Pass --precision float32, or bfloat16.")


def train(
    model: Any,
    rows: Sequence[Row],
    settings: LoraSettings,
    *,
    progress: Callable[[int, int], None] | None = None,
) -> Adapter:
    """Train on `rows`, and leave `model` as it was. `progress` is told (steps done, steps planned)."""
    import torch

    rows, kept_out = _set_aside(rows, settings)
    batches = _plan(rows, settings)
    every = math.ceil(min(len(batches) / LEAST_CHECKS, len(rows) / settings.batch / CHECKS_PER_PASS))
    with _adapted(model, settings) as weights, torch.random.fork_rng():
        torch.manual_seed(settings.seed)
        optimizer = torch.optim.AdamW(weights.values(), lr=settings.learning_rate, weight_decay=0)
        schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: _rate(step, len(batches)))
        seen, best = 0, _copy(weights)
        curve = [(0, _validate(model, kept_out))] if kept_out else []
        for step, batch in enumerate(batches, start=1):
            _loss(_with_lora_dropout(model), batch).backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            seen += sum(row.scored for row in batch)
            if progress:
                progress(step, len(batches))
            if kept_out and (step % every == 0 or step == len(batches)):
                curve.append((seen, _validate(model, kept_out)))
                checks_since_best = len(curve) - 1 - min(range(len(curve)), key=lambda at: curve[at][1])
                if checks_since_best == 0:
                    best = _copy(weights)
                elif checks_since_best >= PATIENCE:
                    break
        return Adapter(settings, best if kept_out else _copy(weights), seen, tuple(curve))


def _set_aside(rows: Sequence[Row], settings: LoraSettings) -> tuple[list[Row], list[Row]]:
    """The rows to train on, and those to validate on."""
    rows = list(rows)
    random.Random(settings.seed).shuffle(rows)
    most = min(len(rows) * VALIDATION_SHARE, VALIDATION_ROWS)
    kept_out = max(round(most), 1) if settings.early_stop else 0
    if len(rows) <= kept_out:
        raise SampleError(
            f"Cannot train LoRA on this sample: it must fill {kept_out + 1} rows, and it fills {len(rows)}. "
            "Add more text."
        )
    return rows[kept_out:], rows[:kept_out]


def _plan(rows: Sequence[Row], settings: LoraSettings) -> list[list[Row]]:
    """Every batch that the budget allows, the rows in a new order at each pass."""
    chance = random.Random(settings.seed)
    endless = (row for _ in count() for row in chance.sample(rows, len(rows)))
    batches: list[list[Row]] = []
    tokens = 0
    while (len(batches) < settings.steps) if settings.steps else (tokens < settings.tokens):
        batches.append(list(islice(endless, settings.batch)))
        tokens += sum(row.scored for row in batches[-1])
    return batches


def _rate(step: int, steps: int) -> float:
    return min((step + 1) / (WARMUP * steps), 1) * (1 - step / steps)


def _with_lora_dropout(model: Any) -> Any:
    """The frozen model's own dropout stays off, as it is when the adapter is used."""
    for name, module in model.named_modules():
        module.training = "lora_dropout" in name
    return model


def _loss(model: Any, rows: Sequence[Row]) -> "torch.Tensor":
    import torch

    tokens = torch.tensor([row.tokens for row in rows], device=model.device)
    labels = torch.tensor([row.labels for row in rows], device=model.device)
    logits = model(input_ids=tokens[:, :-1], use_cache=False).logits.float()
    return torch.nn.functional.cross_entropy(
        logits.flatten(0, 1), labels[:, 1:].flatten(), ignore_index=UNSCORED
    )


def _validate(model: Any, rows: Sequence[Row]) -> float:
    import torch

    with torch.no_grad():
        return sum(_loss(model.eval(), [row]).item() for row in rows) / len(rows)


def _copy(weights: dict[str, Any]) -> dict[str, "torch.Tensor"]:
    return {name: weight.detach().to("cpu", copy=True) for name, weight in weights.items()}


def _shapes(weights: dict[str, Any]) -> dict[str, Any]:
    return {name: weight.shape for name, weight in weights.items()}


@contextmanager
def _adapted(model: Any, settings: LoraSettings) -> Iterator[dict[str, Any]]:
    """Put fresh LoRA layers into `model`, yield their weights by name, and take them out again."""
    import torch

    peft = require("peft", extra="study")
    trainable = [(weight, weight.requires_grad) for weight in model.parameters()]
    training = model.training
    try:
        with torch.random.fork_rng():
            torch.manual_seed(settings.seed)
            wrapper = peft.get_peft_model(model, peft.LoraConfig(**_peft_options(model, settings)))
    except ValueError as error:
        raise ModelError(f"Cannot add LoRA to this model: {first_line(error)}. Choose another.") from error
    try:
        yield {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    finally:
        wrapper.unload()
        vars(model).pop("peft_config", None)
        model.train(training)
        for weight, flag in trainable:
            weight.requires_grad_(flag)


def _peft_options(model: Any, settings: LoraSettings) -> dict[str, Any]:
    from torch.nn import Linear
    from transformers.pytorch_utils import Conv1D

    linear = {
        name.rpartition(".")[2]: module
        for name, module in model.named_modules()
        if isinstance(module, Linear | Conv1D) and module is not model.get_output_embeddings()
    }
    modules = sorted(linear) if settings.modules == ALL_LINEAR else settings.modules
    layers = model.config.get_text_config().num_hidden_layers
    lowest = layers - max(round(layers * settings.upper_share), 1)
    return {
        "r": settings.rank,
        "lora_alpha": settings.alpha,
        "lora_dropout": settings.dropout,
        "target_modules": [modules] if isinstance(modules, str) else modules and list(modules),
        "layers_to_transform": list(range(lowest, layers)) if lowest > 0 else None,
        "fan_in_fan_out": any(isinstance(module, Conv1D) for module in linear.values()),
    }
