"""The processor for a user's own `llama_cpp.Llama`."""

import numpy as np
import pytest
from engines import contract

import penname
from penname import PennameError
from penname.engines.llamacpp import library, logits_processor

llama_cpp = contract.import_engine("llamacpp", "llama_cpp")


@pytest.fixture(scope="module")
def writer(gguf_model):
    return penname.load(gguf_model)


@pytest.fixture(scope="module")
def llama(gguf_model):
    return llama_cpp.Llama(str(gguf_model), verbose=False)


@pytest.fixture
def processor(llama, seafarer):
    return logits_processor(seafarer, llama)


@pytest.fixture
def steered(llama):
    def run(style, history, logits, *, strength, method):
        strided = np.repeat(logits, 3)[::3]  # as llama.cpp lays them out
        return logits_processor(style, llama, strength=strength, method=method)(np.int32(history), strided)

    return run


def complete(llama, **options):
    llama.reset()
    return llama(contract.OPENING, temperature=0, max_tokens=8, **options)["choices"][0]["text"]


class TestBias(contract.BiasContract):
    pass


@pytest.mark.parametrize("wrap", [lambda p: p, lambda p: [p], lambda p: llama_cpp.LogitsProcessorList([p])])
def test_a_completion_is_steered_as_the_writer_is(llama, writer, seafarer, processor, wrap):
    method = penname.Contrast(spelling=False)
    ours = writer.write(contract.OPENING, seafarer, method=method, temperature=0, max_tokens=8, raw=True)
    assert complete(llama, logits_processor=wrap(processor)) == ours.text != complete(llama)


def test_a_chat_is_steered(llama, seafarer):
    def answer(**options):
        return llama.create_chat_completion(contract.CHAT, temperature=0, max_tokens=4, **options)["choices"]

    heavy = logits_processor(seafarer, llama, strength=10, method=penname.Scaling((50,)))
    assert answer(logits_processor=[heavy]) != answer()


def test_logit_bias_drops_neither_itself_nor_the_style(llama, processor):
    processors = llama_cpp.LogitsProcessorList([processor])
    styled = complete(llama, logits_processor=processors)
    assert complete(llama, logits_processor=processors, logit_bias={9000: -1}) == styled
    forced = complete(llama, logits_processor=processors, logit_bias={9000: 100})
    assert forced == 8 * llama.detokenize([9000]).decode()
    assert processors == [processor]


@pytest.mark.parametrize(
    ("other", "error"), [(lambda *_: 1 / 0, ZeroDivisionError), (lambda *_: None, ValueError)]
)
def test_a_failing_processor_fails_the_call(llama, processor, other, error):
    with pytest.raises(error):
        complete(llama, logits_processor=[other, processor])


def test_the_callers_stopping_criteria_still_apply(llama, processor):
    assert complete(llama, logits_processor=[processor], stopping_criteria=lambda *_: True) == ""


def test_a_draft_model_is_refused_whenever_it_was_set(llama, seafarer, processor, monkeypatch):
    from llama_cpp.llama_speculative import LlamaPromptLookupDecoding

    monkeypatch.setattr(llama, "draft_model", LlamaPromptLookupDecoding())
    with pytest.raises(PennameError, match="draft_model"):
        logits_processor(seafarer, llama)
    with pytest.raises(PennameError, match="draft_model"):
        complete(llama, logits_processor=[processor])


@pytest.mark.parametrize("width", [100, 50_000])
def test_the_logits_set_the_width(processor, width):
    result = processor(np.int32([]), np.zeros(width, np.float32))
    assert result.shape == (width,) and result[:100].any() and not result[49_152:].any()


def test_only_an_open_llama_is_taken(seafarer, tokenizer, gguf_model):
    closed = llama_cpp.Llama(str(gguf_model), vocab_only=True, verbose=False)
    closed.close()
    for wrong in (tokenizer, closed):
        with pytest.raises(PennameError, match=r"Pass a llama_cpp\.Llama"):
            logits_processor(seafarer, wrong)


def test_the_writer_runs_on_llama_cpp_python_where_it_is_installed():
    assert library.functions() is llama_cpp
