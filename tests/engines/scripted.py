"""An engine whose replies are written out by the test, over a real tokenizer."""

import tomllib
from importlib.resources import files

from penname.engines.base import Step
from penname.engines.pretrained import encode_prompt
from penname.steering import Compiler

LESSONS = tomllib.loads((files("penname") / "data" / "briefs.toml").read_text("utf-8"))
TRIAL = {
    "Orla": "message\nI sold the caravan | secret\nthe ferry leaves on Thursday | tell",
    "why owls hunt": "answer\nExplain why owls hunt at night | tell",
}


def is_reading(prompt):
    """The name of the lesson that a prompt opens with, if it has one."""
    first = not isinstance(prompt, str) and prompt[0]["content"]
    return next((name for name, lesson in LESSONS.items() if lesson.get("instruction") == first), None)


class Scripted:
    name, chat, remote, context_length = "scripted", True, False, 2048

    def __init__(self, tokenizer):
        self.vocabulary = Compiler.of(tokenizer).vocabulary
        self.tokenizer = tokenizer
        self.answer = lambda prompt: "Very well."
        self.jobs = []
        # How it sorts a request, and how it puts the points, by some words of each; the last that fits wins.
        self.briefs, self.points, self.words = {}, {}, {}  # the last is for answers of one word
        self.read = []

    def encode(self, prompt):
        return encode_prompt(self.tokenizer, prompt)

    def reading(self, prompt):
        self.read.append(asked := prompt[-1]["content"])
        known = {
            "points": self.points,
            "code": self.words,
            "glance": self.words,
            "hush": self.words,
            "passage": {"": "Some notes."},
        }.get(is_reading(prompt))
        fitting = [
            each
            for words, each in (TRIAL | self.briefs if known is None else known).items()
            if words in asked
        ]
        return fitting[-1] if fitting else "I do not understand."

    def generate(self, jobs):
        self.jobs += [job for job in jobs if not is_reading(job.prompt)]
        for index, job in enumerate(jobs):
            answer = self.reading if is_reading(job.prompt) else self.answer
            tokens = self.tokenizer.encode(answer(job.prompt))
            for token in tokens[: job.sampling.max_tokens]:
                yield Step(index, self.vocabulary.piece(token), token)
            yield Step(index, b"", None, "stop" if len(tokens) <= job.sampling.max_tokens else "length")
