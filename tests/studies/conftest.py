"""A real but tiny model, so that whole studies run in seconds."""

import pytest


@pytest.fixture(scope="session")
def tiny_models(tmp_path_factory, examples):
    """Two folders, each with a random GPT-2 and a tokenizer of its own."""
    import torch
    from tokenizers import ByteLevelBPETokenizer, Tokenizer
    from transformers import GPT2Config, GPT2LMHeadModel, PreTrainedTokenizerFast

    folders = []
    for size in 600, 500:
        trained = ByteLevelBPETokenizer()
        trained.train([str(examples / "seafarer.txt")], size, special_tokens=["<end>"], show_progress=False)
        folder = tmp_path_factory.mktemp("tiny")
        PreTrainedTokenizerFast(
            tokenizer_object=Tokenizer.from_str(trained.to_str()), eos_token="<end>"
        ).save_pretrained(folder)
        torch.manual_seed(size)
        shape = {"n_layer": 1, "n_head": 2, "n_embd": 16, "n_positions": 128, "initializer_range": 0.3}
        GPT2LMHeadModel(GPT2Config(vocab_size=size, bos_token_id=0, eos_token_id=0, **shape)).save_pretrained(
            folder
        )
        folders.append(str(folder))
    return folders
