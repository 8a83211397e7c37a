"""The default model's own tokenizer and chat template, with no weights."""

import pytest
from engines import contract, test_transformers_contract
from transformers import AutoTokenizer

from penname.engines.default_model import DEFAULT_MODEL
from penname.engines.pretrained import chat_template
from penname.engines.reasoning import reasoning_tokens
from penname.steering import Compiler

steered = test_transformers_contract.steered


@pytest.fixture(scope="module")
def tokenizer():
    return AutoTokenizer.from_pretrained(DEFAULT_MODEL)


class TestBias:
    test_scaling = contract.BiasContract.test_scaling_adds_its_papers_formula


def test_a_continued_reply_has_the_prompt_that_it_was_written_from(tokenizer):
    asked, begun = (
        {"role": "user", "content": "London?"},
        {"role": "assistant", "content": "Its clock is Big"},
    )
    render = chat_template(tokenizer).render
    assert render([asked, begun]) == render([asked]) + "Its clock is Big"


def test_the_reply_starts_past_the_reasoning_and_cannot_open_more(tokenizer):
    text = chat_template(tokenizer).render([{"role": "user", "content": "Hi"}])
    assert text.endswith("Hi<|im_end|>\n<|im_start|>assistant\n<think>\n\n</think>\n")
    assert reasoning_tokens(Compiler.of(tokenizer).vocabulary) == tokenizer.encode("<think></think>")
