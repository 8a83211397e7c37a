import pytest
from engines import contract

from penname.engines.transformers import logits_processor


class TestBias(contract.BiasContract):
    @pytest.fixture
    def steered(self, tokenizer):
        import torch

        def run(style, history, logits, *, strength, method):
            processor = logits_processor(style, tokenizer, strength=strength, method=method)
            return processor(torch.tensor([history]), torch.from_numpy(logits)[None])[0].numpy()

        return run


class TestWriter(contract.LocalWriterContract):
    pass
