"""The contract, on the default model's tokenizer and chat template, with tiny weights."""

import pytest
import torch
from engines import contract, test_transformers_contract
from transformers import AutoTokenizer, SmolLM3Config, SmolLM3ForCausalLM

from penname.engines.default_model import DEFAULT_MODEL
from penname.engines.pretrained import encode_prompt
from penname.engines.transformers import TransformersEngine
from penname.writer import Writer

COUNTS = ["1, 2, 3, 4, 5, 6,", "a, b, c, d, e, f,", "k, l, m, n, o, p,"]
ENDINGS = [" we", " rain", " so", " all"]  # of the opening, so that a seed has something to choose


def tiny(width, **ids):
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = SmolLM3Config(vocab_size=width, num_key_value_heads=2, pad_token_id=None, **sizes, **ids)
    return SmolLM3ForCausalLM(config)


@pytest.fixture(scope="module")
def tokenizer():
    return AutoTokenizer.from_pretrained(DEFAULT_MODEL)


@pytest.fixture(scope="module")
def writer(tokenizer):
    """It learns the few answers that the contract expects, over only their tokens, and is then widened."""
    end, yes = tokenizer.eos_token_id, tokenizer.encode("Yes")
    lessons = [(encode_prompt(tokenizer, contract.CHAT), [*yes, end])]
    lessons += [(tokens[:4], tokens[4:]) for tokens in map(tokenizer.encode, COUNTS)]
    lessons += [(tokenizer.encode(contract.OPENING), tokenizer.encode(word)) for word in ENDINGS]
    used = torch.tensor(sorted({token for prompt, reply in lessons for token in prompt + reply}))
    torch.manual_seed(0)
    pupil = tiny(len(used), bos_token_id=None, eos_token_id=None)
    optimizer = torch.optim.Adam(pupil.parameters(), lr=0.005)

    def loss(prompt, reply):
        ids = torch.searchsorted(used, torch.tensor([prompt + reply]))
        return pupil(ids, labels=ids.masked_fill(torch.arange(ids.shape[1]) < len(prompt), -100)).loss

    for _ in range(1000):
        losses = torch.stack([loss(*lesson) for lesson in lessons])
        if losses[: -len(ENDINGS)].max() < 0.03:  # so that every token of every answer is the likeliest
            break
        optimizer.zero_grad()
        losses.sum().backward()
        optimizer.step()

    model, weights = tiny(len(tokenizer), eos_token_id=end), pupil.state_dict()
    table = model.get_input_embeddings().weight.detach().index_copy(0, used, weights["lm_head.weight"])
    model.load_state_dict(weights | {"model.embed_tokens.weight": table, "lm_head.weight": table})
    return Writer(TransformersEngine(model.eval(), tokenizer, name="tiny"))


class TestBias(test_transformers_contract.TestBias):
    pass


class TestWriter(contract.LocalWriterContract):
    pass
