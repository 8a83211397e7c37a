import pytest
import torch
from engines import contract

import penname
from penname.engines.base import Job
from penname.engines.options import Sampling
from penname.engines.transformers import int8, logits_processor


@pytest.fixture
def steered(tokenizer):
    """In a batch of two, since a single row on a CPU is handed to the definition itself."""

    def run(style, history, logits, *, strength, method):
        processor = logits_processor(style, tokenizer, strength=strength, method=method)
        rows = torch.tensor([history[::-1], history])
        return processor(rows, torch.from_numpy(logits).repeat(2, 1))[1].numpy()

    return run


@pytest.mark.skipif(not int8.available(), reason="needs an x86 CPU")
def test_the_test_model_counts_in_eight_bits():
    engine = penname.load(device="cpu", precision="int8").engine
    jobs = [
        Job("", engine.encode(text), Sampling(temperature=0, max_tokens=1))
        for text in ("a, b, c,", "A B C D")
    ]
    assert [step.text for step in engine.generate(jobs)] == [b" d", b" E"]


class TestBias(contract.BiasContract):
    pass


class TestWriter(contract.LocalWriterContract):
    pass
