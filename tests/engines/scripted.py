"""An engine whose replies are written out by the test, over a real tokenizer."""

from penname.engines.base import Step
from penname.engines.pretrained import encode_prompt
from penname.steering import Compiler

KNOWN = {
    "Orla": "message to Orla\nthe ferry leaves on Thursday | tell\nsold the caravan | secret",
    "Note down this post": "post\nsome notes | tell",
}


def is_reading(prompt):
    return not isinstance(prompt, str) and "into a brief" in prompt[0]["content"]


class Scripted:
    name, chat, remote, context_length = "scripted", True, False, 2048

    def __init__(self, tokenizer):
        self.vocabulary = Compiler.of(tokenizer).vocabulary
        self.tokenizer = tokenizer
        self.answer = lambda prompt: "Very well."
        self.jobs = []
        self.briefs = {}  # what it reads a request as, by some words of the request; the last that fits wins
        self.read = []

    def encode(self, prompt):
        return encode_prompt(self.tokenizer, prompt)

    def reading(self, prompt):
        self.read.append(asked := prompt[-1]["content"])
        fitting = [brief for words, brief in (KNOWN | self.briefs).items() if words in asked]
        return fitting[-1] if fitting else "I do not understand."

    def generate(self, jobs):
        self.jobs += [job for job in jobs if not is_reading(job.prompt)]
        for index, job in enumerate(jobs):
            answer = self.reading if is_reading(job.prompt) else self.answer
            tokens = self.tokenizer.encode(answer(job.prompt))
            for token in tokens[: job.sampling.max_tokens]:
                yield Step(index, self.vocabulary.piece(token), token)
            yield Step(index, b"", None, "stop" if len(tokens) <= job.sampling.max_tokens else "length")
