import pytest
import torch
from engines import contract

from penname.engines.transformers import logits_processor


@pytest.fixture
def steered(tokenizer):
    """In a batch of two, since a single row on a CPU is handed to the definition itself."""

    def run(style, history, logits, *, strength, method):
        processor = logits_processor(style, tokenizer, strength=strength, method=method)
        rows = torch.tensor([history[::-1], history])
        return processor(rows, torch.from_numpy(logits).repeat(2, 1))[1].numpy()

    return run


class TestBias(contract.BiasContract):
    pass


class TestWriter(contract.LocalWriterContract):
    pass
