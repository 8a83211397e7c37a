"""An engine whose replies are written out by the test, over a real tokenizer."""

from penname.engines.base import Step
from penname.engines.pretrained import encode_prompt
from penname.steering import Compiler


class Scripted:
    name, chat, remote, context_length = "scripted", True, False, 2048

    def __init__(self, tokenizer):
        self.vocabulary = Compiler.of(tokenizer).vocabulary
        self.tokenizer = tokenizer
        self.answer = lambda prompt: "Very well."
        self.jobs = []

    def encode(self, prompt):
        return encode_prompt(self.tokenizer, prompt)

    def generate(self, jobs):
        self.jobs += jobs
        for index, job in enumerate(jobs):
            tokens = self.tokenizer.encode(self.answer(job.prompt))
            for token in tokens[: job.sampling.max_tokens]:
                yield Step(index, self.vocabulary.piece(token), token)
            yield Step(index, b"", None, "stop" if len(tokens) <= job.sampling.max_tokens else "length")
