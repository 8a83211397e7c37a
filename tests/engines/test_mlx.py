import os

import numpy as np
import pytest
from engines import contract

import penname
from penname import PennameError
from penname.engines import mlx
from penname.engines.local import RowStart
from penname.engines.mlx import logits_processor

mx = contract.import_engine("mlx", "mlx.core")
mlx_lm = contract.import_engine("mlx", "mlx_lm")


@pytest.fixture(scope="module")
def writer():
    return penname.load(engine="mlx", device="cpu")


@pytest.fixture(scope="module")
def wrapped(writer):
    """The tokenizer as `mlx_lm.load` returns it."""
    return writer.engine.tokenizer


@pytest.fixture(scope="module")
def tiny():
    """A random model whose logits are so flat that the bias chooses every token."""
    from mlx_lm.models import llama

    mx.random.seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    model = llama.Model(llama.ModelArgs("llama", vocab_size=49_152, rms_norm_eps=1e-5, **sizes))
    model.model.norm.weight *= 0.01
    return model


@pytest.fixture
def steered(wrapped):
    def run(style, history, logits, *, strength, method):
        processor = logits_processor(style, wrapped, strength=strength, method=method)
        return np.array(processor(mx.array(history), mx.array(logits)[None]))[0]

    return run


@pytest.fixture
def prompt(wrapped, generate):
    """It uses up the style's favourite words, so that hiding it changes the text."""
    return wrapped.encode(f" {generate('It was').strip()}")


@pytest.fixture
def generate(tiny, wrapped, seafarer):
    def run(prompt, prefix=(), **options):
        processors = [logits_processor(seafarer, wrapped, prefix=prefix)]
        return mlx_lm.generate(tiny, wrapped, prompt, max_tokens=12, logits_processors=processors, **options)

    return run


class TestBias(contract.BiasContract):
    pass


class TestWriter(contract.LocalWriterContract):
    pass


def test_mlx_lm_is_steered_as_the_writer_is(writer, wrapped, seafarer):
    method, processors = penname.Contrast(spelling=False), [logits_processor(seafarer, wrapped)]
    ours = writer.write(contract.OPENING, seafarer, method=method, temperature=0, max_tokens=6, raw=True)
    model = writer.engine.model
    theirs = mlx_lm.generate(model, wrapped, contract.OPENING, max_tokens=6, logits_processors=processors)
    assert theirs.strip() == ours.text.strip()


def test_priming_is_read_once_and_gives_the_same_logits_warm_or_cold(tiny, wrapped, home, monkeypatch):
    reads, read = [], mlx._Reader.read
    monkeypatch.setattr(mlx._Reader, "read", lambda *args: reads.append(len(args[2])) or read(*args))
    first, second = (mlx.MlxEngine(tiny, wrapped, {}, name="", device=mx.cpu, identity="x") for _ in range(2))
    text = list(range(1000, 1153))
    rows = [engine._open_rows([RowStart(text, 150, 2)]) for engine in (first, first, second)]
    for each in rows:
        each.advance([7])
    assert reads == [150, 2, 2, 2]
    assert all(np.array_equal(each.logits, rows[0].logits) for each in rows)
    np.testing.assert_allclose(rows[0].logits, np.array(tiny(mx.array([[*text, 7]]))[:, -1]), atol=1e-6)


def test_half_precision_and_padded_logits_are_kept(wrapped, seafarer):
    result = logits_processor(seafarer, wrapped)(mx.array([504]), mx.zeros((1, 49_200), mx.bfloat16))
    assert (result.dtype, result.shape) == (mx.bfloat16, (1, 49_200))
    assert result[0, :49_152].any() and not result[0, 49_152:].any()


def test_one_processor_serves_the_rows_of_a_batch(tiny, wrapped, seafarer, prompt, generate):
    prompts, processors = [prompt, prompt[:5]], [logits_processor(seafarer, wrapped)]
    batch = mlx_lm.batch_generate(tiny, wrapped, prompts, max_tokens=12, logits_processors=processors)
    assert [text.strip() for text in batch.texts] == [generate(each).strip() for each in prompts]


def test_a_draft_model_needs_the_prefix_and_says_so(tiny, prompt, generate, caplog):
    expected = generate(prompt)
    assert generate(prompt, prefix=prompt[:-1], draft_model=tiny) == expected
    assert not caplog.records
    assert generate(prompt, draft_model=tiny) != expected
    assert caplog.text.count("prefix=") == 1


def test_the_prefix_restores_what_a_prompt_cache_hides(tiny, prompt, generate):
    from mlx_lm.models.cache import make_prompt_cache

    def cached():
        cache = make_prompt_cache(tiny)
        tiny(mx.array([prompt[:-2]]), cache=cache)
        return cache

    assert generate(prompt[-2:], prefix=prompt[:-2], prompt_cache=cached()) == generate(prompt)
    assert generate(prompt[-2:], prompt_cache=cached()) != generate(prompt)


def test_bad_settings_are_refused(wrapped, seafarer, tmp_path):
    with pytest.raises(PennameError, match="token ids"):
        logits_processor(seafarer, wrapped, prefix="Once upon")
    with pytest.raises(PennameError, match="device tpu"):
        penname.load(engine="mlx", device="tpu")
    with pytest.raises(PennameError, match="Cannot load the model"):
        penname.load(tmp_path, engine="mlx")


def test_torch_is_not_needed(examples):
    modules = contract.modules_loaded_by(f"""
sys.modules["torch"] = None  # transformers, which mlx-lm uses for tokenizers, imports torch if it finds it
import penname
writer = penname.load({os.environ["PENNAME_MODEL"]!r}, engine="mlx")
style = penname.Style.from_files({str(examples / "seafarer.txt")!r})
assert writer.write("Hello", style, max_tokens=2, raw=True).spans""")
    assert "mlx.core" in modules and not any(name.startswith("torch.") for name in modules)
