"""An engine whose replies are written out by the test, over a real tokenizer."""

import pytest

from penname import Writer
from penname.cli import options
from penname.engines.base import Step
from penname.engines.pretrained import encode_prompt
from penname.steering.ngrams import Vocabulary


class Scripted:
    name, chat, remote, context_length = "scripted", True, False, 2048

    def __init__(self, tokenizer):
        self.vocabulary = Vocabulary.of(tokenizer)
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


@pytest.fixture
def scripted(tokenizer):
    return Scripted(tokenizer)


@pytest.fixture
def scripted_cli(cli, scripted, monkeypatch):
    monkeypatch.setattr(options.Model, "open", lambda model: Writer(scripted))
    return cli
