"""Ahmed's LoRA recipe, a baseline to measure penname against: train an adapter, and apply it for a while."""

import random
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count, islice
from typing import TYPE_CHECKING, Any

from penname.engines.transformers import TransformersEngine
from penname.errors import ModelError, first_line, require
from penname.text.sentences import sentence_starts

if TYPE_CHECKING:
    import torch

RANK, ALPHA, DROPOUT, LEARNING_RATE = 8, 16, 0.05, 2e-4
BATCH = 8  # rows in a step
WARMUP = 0.05  # share of the steps over which the learning rate rises; it then falls in a line to 0
_CHARACTERS_PER_TOKEN = 10  # generous, so that one slice of text fills a row

Adapter = dict[str, "torch.Tensor"]  # weights by name


def pack(tokenizer: Any, passages: Sequence[str], *, length: int) -> list[list[int]]:
    """Raw text in rows of exactly `length` tokens. Each starts at the sentence that the last cut short."""
    text = "\n\n".join(passages)
    starts = [0, *sentence_starts(text)]
    lead = [] if tokenizer.bos_token_id is None else [tokenizer.bos_token_id]
    room = length - len(lead)
    rows: list[list[int]] = []
    at = 0
    while True:
        piece = text[at : at + length * _CHARACTERS_PER_TOKEN]
        encoded = tokenizer(piece, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        if len(encoded["input_ids"]) >= room:
            rows.append(lead + encoded["input_ids"][:room])
            end = at + encoded["offset_mapping"][room - 1][1]
        elif (end := at + len(piece)) == len(text):
            return rows
        sentence = starts[bisect_right(starts, end) - 1]
        at = sentence if sentence > at else end


def check_trainable(model: Any) -> None:
    from penname.engines.transformers.int8 import Int8Linear

    require("peft", extra="study")
    if any(isinstance(module, Int8Linear) for module in model.modules()):
        raise ModelError("LoRA cannot train on 8-bit weights. Pass --precision float32, or bfloat16.")


def train(
    model: Any, rows: Sequence[list[int]], *, steps: int, seed: int, advance: Callable[[float], None]
) -> Adapter:
    """Train on `rows`, in a new order at each pass, and leave `model` as it was. Each step advances by 1."""
    import torch

    if not rows:
        raise ModelError("Cannot train LoRA on this sample: it does not fill one row. Add more text.")
    rows, chance = list(rows), random.Random(seed)
    random.Random(seed).shuffle(rows)
    endless = (row for _ in count() for row in chance.sample(rows, len(rows)))
    with torch.random.fork_rng(), _adapted(model, seed) as weights:
        torch.manual_seed(seed)
        optimizer = torch.optim.AdamW(weights.values(), lr=LEARNING_RATE, weight_decay=0)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / (WARMUP * steps), 1) * (1 - step / steps)
        )
        for name, module in model.named_modules():  # the model's own dropout stays off, as it is in use
            module.training = "lora_dropout" in name
        for _ in range(steps):
            tokens = torch.tensor(list(islice(endless, BATCH)), device=model.device)
            logits = model(input_ids=tokens[:, :-1], use_cache=False).logits.float()
            torch.nn.functional.cross_entropy(logits.flatten(0, 1), tokens[:, 1:].flatten()).backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            advance(1)
        return {name: weight.detach().cpu() for name, weight in weights.items()}


@contextmanager
def applied(engine: TransformersEngine, adapter: Adapter) -> Iterator[TransformersEngine]:
    """An engine that runs with the adapter inside the block. Afterwards the model is exactly as it was.

    `engine` itself must not write meanwhile: it keeps what the model made of earlier prompts.
    """
    with _adapted(engine.model, seed=0) as weights:
        for name, weight in weights.items():
            weight.data.copy_(adapter[name])
        yield TransformersEngine(engine.model.eval(), engine.tokenizer, name=engine.name)


@contextmanager
def _adapted(model: Any, seed: int) -> Iterator[Adapter]:
    """Put fresh LoRA layers into `model`, yield their weights by name, and take them out again."""
    import torch
    from transformers.pytorch_utils import Conv1D

    peft = require("peft", extra="study")
    usual = peft.utils.TRANSFORMERS_MODELS_TO_LORA_TARGET_MODULES_MAPPING
    config = peft.LoraConfig(
        r=RANK,
        lora_alpha=ALPHA,
        lora_dropout=DROPOUT,
        target_modules=usual.get(model.config.model_type, usual["llama"]),
        fan_in_fan_out=any(isinstance(module, Conv1D) for module in model.modules()),
    )
    trainable = [(weight, weight.requires_grad) for weight in model.parameters()]
    training = model.training
    try:
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            wrapper = peft.get_peft_model(model, config)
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
