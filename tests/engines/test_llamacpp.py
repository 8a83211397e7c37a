import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from engines import contract

import penname
from penname import PennameError
from penname.engines.llamacpp import logits_processor
from penname.engines.llamacpp.tokenizer import GgufTokenizer
from penname.engines.pretrained import encode_prompt
from penname.steering.ngrams import Vocabulary

llama_cpp = contract.import_engine("llamacpp", "llama_cpp")
GGUF = os.environ.get("PENNAME_TEST_GGUF") or contract.missing("llamacpp", "PENNAME_TEST_GGUF is not set")
CHAT = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Où est 東京?"}]


@pytest.fixture(scope="module")
def writer():
    return penname.load(GGUF)


@pytest.fixture(scope="module")
def llama():
    return llama_cpp.Llama(GGUF, verbose=False)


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


class TestWriter(contract.LocalWriterContract):
    pass


def test_the_files_tokenizer_equals_the_original(writer, tokenizer):
    ours, original = writer.engine.vocabulary, Vocabulary.of(tokenizer)
    assert ours.pieces == original.pieces
    assert np.array_equal(ours.special, original.special)
    for prompt in (CHAT, CHAT[1:], "It’s 1984,\n\n  isn't it?<|im_end|>"):
        assert writer.engine.encode(prompt) == encode_prompt(tokenizer, prompt)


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


def test_only_an_open_llama_is_taken(seafarer, tokenizer):
    closed = llama_cpp.Llama(GGUF, vocab_only=True, verbose=False)
    closed.close()
    for wrong in (tokenizer, closed):
        with pytest.raises(PennameError, match=r"Pass a llama_cpp\.Llama"):
            logits_processor(seafarer, wrong)


def templated(llama, template):
    tokenizer = GgufTokenizer(llama)
    tokenizer.chat_template = template
    return llama.detokenize(encode_prompt(tokenizer, CHAT), special=True).decode()


def test_a_template_has_what_transformers_gives_it(llama):
    template = (
        "{% for m in messages %}{% if m.role == 'system' %}{{ raise_exception('No system role') }}{% endif %}"
        "{% generation %}{{ m.content | tojson }}{% endgeneration %}{% break %}{% endfor %}"
        "{{ strftime_now('%Y') | length }}{{ eos_token }}"
    )
    assert templated(llama, template) == '"Be brief.\\n\\nOù est 東京?"4<|im_end|>'


@pytest.mark.parametrize("template", ["{{ messages.__class__.__mro__ }}", "{% if %}", "{{ 1 / 0 }}"])
def test_an_unsafe_or_broken_template_is_refused(llama, template):
    with pytest.raises(PennameError, match="Cannot use the chat template"):
        templated(llama, template)


def test_a_cut_file_is_refused_in_one_line(tmp_path):
    (tmp_path / "cut.gguf").write_bytes(Path(GGUF).read_bytes()[:3_000_000])
    command = [sys.executable, "-m", "penname", "write", "Hello", "--model", tmp_path / "cut.gguf"]
    done = subprocess.run(command, capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert done.returncode and "Cannot load the model" in line


def test_neither_torch_nor_transformers_is_imported(examples):
    modules = contract.modules_loaded_by(f"""
import penname
from penname.engines.llamacpp import logits_processor
writer, style = penname.load({GGUF!r}), penname.Style.from_files({str(examples / "seafarer.txt")!r})
assert writer.write("Hello", style, max_tokens=2).spans
logits_processor(style, writer.engine._llama)""")
    assert "llama_cpp" in modules and not {"torch", "transformers"} & modules
