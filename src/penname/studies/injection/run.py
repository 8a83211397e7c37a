"""Do what is left of the injection study: write the texts, train the baseline, and score them all."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from penname.engines.transformers import TransformersEngine
from penname.errors import SettingError, first_line
from penname.evaluation import lora
from penname.steering import Compiler
from penname.steering.methods import Injection
from penname.studies.corpora import Corpus
from penname.studies.generating import Run, Task, check_room
from penname.studies.injection import metrics, plan
from penname.studies.injection.plan import LORA, Settings, judged
from penname.studies.journals import Record, claim, is_finished, read_settings
from penname.studies.models import Models, check_models, log_probabilities
from penname.support.files import write_atomic
from penname.support.terminal import progress
from penname.text.plain_voice import plain_voice
from penname.writer import Output, Request, Writer


def run(path: Path, settings: Settings, corpora: Sequence[Corpus], models: Models, batch_size: int) -> None:
    """Finish the study in the folder `path`."""
    tasks = plan.tasks(settings, corpora)
    # Contrast's tables depend on the plain voice. A finished study needs them no more.
    voice = read_settings(path)[1].get("plain_voice") if is_finished(path) else plain_voice().digest
    identities = {corpus.name: corpus.identity() for corpus in corpora}
    with claim(path, "injection", asdict(settings) | {"corpora": identities, "plain_voice": voice}) as folder:
        study = Run(folder, models, batch_size)
        if not folder.texts:
            check_models(filter(None, [settings.model, settings.judge]))
        if left := [task for task in tasks if task.id not in folder.texts]:
            _write(study, left, settings, corpora)
        _score(study, settings.model, tasks, corpora)
        if judge := settings.judge:
            study.score(
                f"Step 3 of 3, judging with {judge}",
                {judged(task.id): task for task in tasks},
                lambda task: _judged(models[judge], str(task.request.prompt), folder.texts[task.id]["text"]),
            )


def _write(study: Run, tasks: Sequence[Task], settings: Settings, corpora: Sequence[Corpus]) -> None:
    engine = study.models[settings.model]
    writer = Writer(engine)
    check_room(writer, tasks)
    tuned = [task for task in tasks if task.labels["method"] == LORA]
    adapted = {task.labels["corpus"] for task in tuned}
    _check_lora(engine, [corpus for corpus in corpora if corpus.name in adapted], settings.lora_length)
    study.write("Step 1 of 3, writing", writer, [t for t in tasks if t.labels["method"] != LORA], _details)
    for number, corpus in enumerate(corpora, start=1):
        if own := [task for task in tuned if task.labels["corpus"] == corpus.name]:
            adapter = _adapter(engine, corpus, settings, study.folder.path / f"lora-{number}.safetensors")
            with lora.applied(engine, adapter) as with_adapter:
                study.write("Step 2 of 3, writing with LoRA", Writer(with_adapter), own, _details)


def _check_lora(engine: TransformersEngine, corpora: Sequence[Corpus], length: int) -> None:
    """Refuse now what training would refuse after the sweep, when the settings can no longer change."""
    for corpus in corpora:
        lora.check_trainable(engine.model)
        if not lora.pack(engine.tokenizer, corpus.style.passages[:length], length=length):
            raise SettingError(
                f"Cannot train LoRA on {corpus.name}: it does not fill a row of {length:,} tokens. "
                "Lower --lora-length, or pass --lora-steps 0."
            )
        if length > engine.context_length:
            raise SettingError(
                f"Cannot train LoRA on rows of {length:,} tokens: the limit of {engine.name} is "
                f"{engine.context_length:,}. Lower --lora-length."
            )


def _details(output: Output) -> Record:
    return {"prompt_tokens": output.trace.job.prompt_tokens, "tokens": output.trace.tokens}


def _adapter(engine: TransformersEngine, corpus: Corpus, settings: Settings, path: Path) -> lora.Adapter:
    from safetensors import SafetensorError
    from safetensors.torch import load_file, save

    if not path.exists():
        rows = lora.pack(engine.tokenizer, corpus.style.passages, length=settings.lora_length)
        steps = settings.lora_steps
        with progress(f"Step 2 of 3, training LoRA on {corpus.name}", steps) as advance:
            adapter = lora.train(engine.model, rows, steps=steps, seed=settings.seed, advance=advance)
        write_atomic(path, save(adapter))
    try:
        return load_file(path)
    except SafetensorError as error:
        raise SettingError(f"Cannot open {path}: {first_line(error)}. Delete it to train again.") from error


def _score(study: Run, model: str, tasks: Sequence[Task], corpora: Sequence[Corpus]) -> None:
    """The bias depends on the history alone, so one pass over a text gives both distributions."""

    @cache
    def priors() -> dict[str, metrics.Prior]:
        vocabulary = study.models[model].vocabulary
        streams = {corpus.name: vocabulary.stream(corpus.style.passages) for corpus in corpora}
        return {name: metrics.Prior(stream, vocabulary.size, Injection()) for name, stream in streams.items()}

    @lru_cache(maxsize=1)  # neighbouring values of λ often write the same text, and sorting joins them
    def predict(whole: tuple[int, ...], count: int) -> np.ndarray:
        return log_probabilities(study.models[model], [whole[:-1]], count)[0]

    def tokens_of(task: Task) -> tuple[list[int], list[int]]:
        return study.folder.texts[task.id]["prompt_tokens"], study.folder.texts[task.id]["tokens"]

    def measure(task: Task) -> Record:
        prompt, tokens = tokens_of(task)
        log_p = predict((*prompt, *tokens), len(tokens))
        names = [task.labels["corpus"]] if task.labels["corpus"] else priors()
        return {
            "base_ppl": metrics.perplexity(log_p, tokens),
            "js_bits": _mean_js(study.models[model], task.request, prompt, tokens, log_p),
            "repeated": metrics.repeated_share(tokens),
            "corpora": {name: _likeness(priors()[name], prompt, tokens) for name in names},
        }

    study.score("Step 3 of 3, scoring", {task.id: task for task in sorted(tasks, key=tokens_of)}, measure)


def _likeness(prior: metrics.Prior, prompt: list[int], tokens: list[int]) -> Record:
    return {
        "style_ppl": prior.perplexity(prompt, tokens),
        "unigram_overlap": prior.unigram_overlap(tokens),
        "bigram_seen": prior.bigram_seen_rate(tokens),
    }


def _mean_js(
    engine: TransformersEngine, request: Request, prompt: list[int], tokens: list[int], log_p: np.ndarray
) -> float:
    steering = Compiler.of(engine.tokenizer).steer(
        request.style, strength=request.strength or 0, method=request.method
    )
    if steering is None:
        return 0.0
    steps = [metrics.js_bits(row, steering.bias(prompt + tokens[:at])) for at, row in enumerate(log_p)]
    return float(np.mean(steps))


def _judged(judge: TransformersEngine, prompt: str, text: str) -> Record:
    """Another model's perplexity of a text, after its prompt."""
    if not (tokens := judge.vocabulary.encode([text])[0][: judge.context_length - 1]):
        return {"judge_ppl": None}
    whole = (judge.encode(prompt) + tokens)[-judge.context_length :]
    return {"judge_ppl": metrics.perplexity(log_probabilities(judge, [whole[:-1]], len(tokens))[0], tokens)}
