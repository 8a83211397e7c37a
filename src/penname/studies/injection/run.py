"""Do what is left of the injection study: write the texts, train the baseline, and score them all."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path

import numpy as np

from penname.engines.transformers import TransformersEngine
from penname.errors import SettingError, first_line
from penname.evaluation import lora
from penname.steering import Compiler
from penname.steering.methods import Injection
from penname.studies.corpora import Corpus
from penname.studies.generating import Task, check_room, write_texts
from penname.studies.injection import metrics, plan
from penname.studies.injection.plan import LORA, Settings, judged
from penname.studies.journals import SETTINGS, Folder, Record, claim, is_finished, read_settings
from penname.studies.models import Models, check_models, log_probabilities
from penname.support.files import write_atomic
from penname.support.terminal import progress
from penname.text.plain_voice import plain_voice
from penname.writer import Output, Writer


def run(
    path: Path, settings: Settings, corpora: Sequence[Corpus], *, device: str | None, batch_size: int
) -> list[Record]:
    """Finish the study in the folder `path`, write its report there, and return the comparison of methods."""
    tasks = plan.tasks(settings, corpora)
    # Contrast's tables depend on the plain voice. A finished study needs them no more.
    voice = (
        read_settings(path / SETTINGS)[1].get("plain_voice") if is_finished(path) else plain_voice().digest
    )
    stored = {
        **asdict(settings),
        "corpora": {corpus.name: corpus.identity() for corpus in corpora},
        "plain_voice": voice,
    }
    with claim(path, "injection", stored) as folder:
        models = Models(device)
        if not folder.texts:
            check_models(filter(None, [settings.model, settings.judge]))
        if left := [task for task in tasks if task.id not in folder.texts]:
            _write(models[settings.model], left, settings, corpora, folder, batch_size)
        if left := [task for task in tasks if task.id not in folder.scores]:
            _score(models[settings.model], left, corpora, folder)
        if settings.judge and (left := [task for task in tasks if judged(task.id) not in folder.scores]):
            _judge(models[settings.judge], left, folder)
        from penname.studies.injection.report import write_report

        return write_report(folder)


def _write(
    engine: TransformersEngine,
    tasks: Sequence[Task],
    settings: Settings,
    corpora: Sequence[Corpus],
    folder: Folder,
    batch_size: int,
) -> None:
    def write(writer: Writer, group: Sequence[Task], label: str) -> None:
        write_texts(writer, group, folder.texts, label=label, batch_size=batch_size, details=_details)

    writer = Writer(engine)
    check_room(writer, tasks)
    tuned = [task for task in tasks if task.labels["method"] == LORA]
    adapted = {task.labels["corpus"] for task in tuned}
    _check_lora(engine, [corpus for corpus in corpora if corpus.name in adapted], settings.lora_length)
    write(writer, [task for task in tasks if task.labels["method"] != LORA], "Step 1 of 3, writing")
    for number, corpus in enumerate(corpora, start=1):
        if own := [task for task in tuned if task.labels["corpus"] == corpus.name]:
            adapter = _adapter(engine, corpus, settings, folder.path / f"lora-{number}.safetensors")
            with lora.applied(engine, adapter) as with_adapter:
                write(Writer(with_adapter), own, "Step 2 of 3, writing with LoRA")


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


def _score(
    engine: TransformersEngine, tasks: Sequence[Task], corpora: Sequence[Corpus], folder: Folder
) -> None:
    """The bias depends on the history alone, so one pass over a text gives both distributions."""
    vocabulary = engine.vocabulary
    priors = {
        corpus.name: metrics.Prior(vocabulary.stream(corpus.style.passages), vocabulary.size, Injection())
        for corpus in corpora
    }

    @lru_cache(maxsize=1)  # neighbouring values of λ often write the same text, and sorting joins them
    def predict(whole: tuple[int, ...], count: int) -> np.ndarray:
        return log_probabilities(engine, [whole[:-1]], count)[0].cpu().numpy()

    def whole_text(task: Task) -> tuple[int, ...]:
        return (*folder.texts[task.id]["prompt_tokens"], *folder.texts[task.id]["tokens"])

    with progress("Step 3 of 3, scoring", len(tasks)) as advance:
        for task in sorted(tasks, key=whole_text):
            prompt, tokens = (folder.texts[task.id][key] for key in ("prompt_tokens", "tokens"))
            log_p = predict(whole_text(task), len(tokens))
            names = [task.labels["corpus"]] if task.labels["corpus"] else list(priors)
            record = {
                "id": task.id,
                "base_ppl": metrics.perplexity(log_p, tokens),
                "js_bits": _mean_js(engine, task, prompt, tokens, log_p),
                "repeated": metrics.repeated_share(tokens),
                "corpora": {name: _likeness(priors[name], prompt, tokens) for name in names},
            }
            folder.scores.add(record)
            advance(1)


def _likeness(prior: metrics.Prior, prompt: list[int], tokens: list[int]) -> Record:
    return {
        "style_ppl": prior.perplexity(prompt, tokens),
        "unigram_overlap": prior.unigram_overlap(tokens),
        "bigram_seen": prior.bigram_seen_rate(tokens),
    }


def _mean_js(
    engine: TransformersEngine, task: Task, prompt: list[int], tokens: list[int], log_p: np.ndarray
) -> float:
    request = task.request
    steering = Compiler.of(engine.tokenizer).steer(
        request.style, strength=request.strength or 0, method=request.method
    )
    if steering is None:
        return 0.0
    steps = [metrics.js_bits(row, steering.bias(prompt + tokens[:at])) for at, row in enumerate(log_p)]
    return float(np.mean(steps))


def _judge(judge: TransformersEngine, tasks: Sequence[Task], folder: Folder) -> None:
    """Another model's perplexity of each text, after its prompt."""
    with progress(f"Step 3 of 3, judging with {judge.name}", len(tasks)) as advance:
        for task in tasks:
            tokens = judge.vocabulary.encode([folder.texts[task.id]["text"]])[0][: judge.context_length - 1]
            whole = (judge.encode(str(task.request.prompt)) + tokens)[-judge.context_length :]
            value = None
            if tokens:
                log_p = log_probabilities(judge, [whole[:-1]], len(tokens))[0].cpu().numpy()
                value = metrics.perplexity(log_p, tokens)
            folder.scores.add({"id": judged(task.id), "judge_ppl": value})
            advance(1)
