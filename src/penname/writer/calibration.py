"""Sample a model's plain voice: the text that `Contrast` compares an author with."""

import hashlib
import json
import random
import re
import shutil
from collections.abc import Callable, Iterator

from penname.engines.base import Engine, Job, Prompt
from penname.engines.options import Sampling
from penname.errors import ModelError
from penname.support.files import cache_folder, write_atomic

_BATCH = 64
_MAX_TOKENS = 160

# Many subjects, each asked for in many ways, so that only the voice is common to the replies.
_SUBJECTS = """a lighthouse keeper; learning to swim; the price of bread; an old bicycle; moving house;
    a thunderstorm; two brothers who quarrel; keeping bees; a lost letter; the first day of school; volcanoes;
    a night shift; buying a used car; a wedding; insomnia; the town library; a chess match; growing tomatoes;
    a broken promise; the postal service; whales; a job interview; a grandmother's kitchen; taxes;
    a mountain pass; jealousy; a stray dog; electricity; an election; a barber; running a marathon;
    the desert; a piano lesson; vaccines; a ferry crossing; being late; a museum guard; the internet;
    a harvest; an inheritance; coffee; a flood; a stubborn mule; photography; a hospital visit; the moon;
    a street market; borrowing money; a snowy morning; a football final; ancient Rome; a shy neighbor;
    recycling; a fishing trip; telling a lie; bridges; a birthday party; learning a language; a haunted house;
    the stock market; a long drought; friendship; a tailor's shop; computer passwords; a king who abdicates;
    bird migration; a court case; a messy desk; camping; a funeral; solar panels; a magician; losing a key;
    rivers; a new baby; a traffic jam; courage; a sister's secret; painting a room; the common cold;
    a soldier coming home; maps; a noisy party; retirement; an airport; a detective; making soap;
    a school exam; earthquakes; a dance; a farmer's daughter; video games; a bad haircut; glaciers;
    a small restaurant; patience; a thief; mobile phones; an island; a horse race; a doctor's mistake; clocks;
    a rainy holiday; working from home; a forest fire; a gift; gravity; an actor; a village fair;
    saving water; growing old; a spaceship; a cat; newspapers; an apology; a factory; luck; a teacher;
    sailing; a crowded bus; memory; a picnic; laboratory experiments; a rumor; winter; a fair trial"""
_FORMS = (
    "Tell a story about {}.",
    "Write a short scene with dialogue about {}.",
    "Describe {}.",
    "Write a paragraph about {}.",
    "What do you think about {}?",
    "Explain something interesting about {}.",
    "Give me some advice about {}.",
    "Write a letter to a friend about {}.",
    "Write a diary entry about {}.",
    "Tell me about {}.",
    "Write a short news report about {}.",
    "Recall a personal memory of {}.",
    "Why should anyone care about {}?",
    "Write the opening of a novel about {}.",
)


def sample_voice(engine: Engine, *, words: int, seed: int, advance: Callable[[float], None]) -> list[str]:
    """The unsteered model's replies to varied prompts, `words` long in all. `advance` is told each count.

    Finished batches wait in the cache until the end, so an interrupted run resumes.
    """
    run = hashlib.sha256(repr((engine.name, seed, words)).encode()).hexdigest()[:16]
    folder = cache_folder() / f"calibrate-{run}"
    replies: list[str] = []
    for number, batch in enumerate(_batches(seed, size=min(_BATCH, words // 80 + 1))):
        path = folder / f"{number}.json"
        try:
            texts = json.loads(path.read_bytes())
        except (OSError, ValueError):
            texts = _answer(engine, batch)
            write_atomic(path, json.dumps(texts), private=True)
        if not any(texts):
            raise ModelError(f"{engine.name} gave only empty replies. Calibrate with a chat model.")
        for text in filter(None, texts):
            replies.append(text)
            advance(len(text.split()))
            words -= len(text.split())
            if words <= 0:
                shutil.rmtree(folder, ignore_errors=True)
                return replies
    raise AssertionError("the batches never end")


def _batches(seed: int, size: int) -> Iterator[list[tuple[str, int]]]:
    """Prompts, each with a seed of its own, without end."""
    subjects = [" ".join(subject.split()) for subject in _SUBJECTS.split(";")]
    prompts = [form.format(subject) for form in _FORMS for subject in subjects]
    chance = random.Random(seed)
    while True:
        chance.shuffle(prompts)
        for start in range(0, len(prompts), size):
            yield [(text, chance.getrandbits(32)) for text in prompts[start : start + size]]


def _answer(engine: Engine, batch: list[tuple[str, int]]) -> list[str]:
    """The replies, in the order that they end."""
    written, texts = [b""] * len(batch), []
    for step in engine.generate([_job(engine, text, seed) for text, seed in batch]):
        written[step.job] += step.text
        if step.finish:
            text = written[step.job].decode(errors="ignore").strip()
            texts.append(text if step.finish == "stop" else _whole_sentences(text))
    return texts


def _job(engine: Engine, text: str, seed: int) -> Job:
    prompt: Prompt = [{"role": "user", "content": text}] if engine.chat else f"{text}\n\n"
    return Job(prompt, engine.encode(prompt), Sampling(max_tokens=_MAX_TOKENS, seed=seed))


def _whole_sentences(text: str) -> str:
    whole = re.match(r"(?s).*[^\d\s][.!?][\"']?(?=\s|$)", text)
    return whole.group() if whole else text
