"""The engine on the real llama.cpp: xllamacpp's in `make test`, llama-cpp-python's in `make test-engines`."""

import ctypes
import gc
import itertools
import sys
from contextlib import closing
from importlib.machinery import ModuleSpec
from types import SimpleNamespace

import numpy as np
import pytest
from engines import contract, gguf_files

import penname
from penname import PennameError
from penname.engines import machine
from penname.engines.base import Job
from penname.engines.llamacpp import context, library, rows
from penname.engines.local import RowStart
from penname.engines.options import Sampling
from penname.engines.pretrained import encode_prompt
from penname.steering.ngrams import Vocabulary

CHAT = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Où est 東京?"}]
PRIMING = list(range(1000, 1150))


@pytest.fixture(scope="module")
def writer(gguf_model):
    return penname.load(gguf_model)


@pytest.fixture(scope="module", params=["llama", "mamba"])
def tiny_file(request, tmp_path_factory):
    return gguf_files.tiny(tmp_path_factory.mktemp("tiny") / "tiny.gguf", request.param)


@pytest.fixture(scope="module")
def tiny(tiny_file):
    return penname.load(tiny_file).engine


@pytest.fixture
def reads(monkeypatch):
    """How many tokens each call gave llama.cpp."""
    counts, read = [], context.Context.read
    monkeypatch.setattr(context.Context, "read", lambda self, new: counts.append(len(new)) or read(self, new))
    return counts


def job(tokens, most=3, primed=0):
    return Job("", tokens, Sampling(seed=1, max_tokens=most, min_tokens=most), primed=primed)


def logits(engine, tokens, primed=0):
    with closing(engine._open_rows([RowStart(tokens, primed, 1)])) as alone:
        return alone.logits[0]


def assert_near(ours, expected):
    """The rounding of 16-bit keys differs. Another prompt is off by more than 1."""
    np.testing.assert_allclose(ours, expected, atol=0.1)


class TestWriter(contract.LocalWriterContract):
    pass


def test_the_files_tokenizer_equals_the_original(writer, tokenizer):
    ours, original = writer.engine.vocabulary, Vocabulary.of(tokenizer)
    assert ours.pieces == original.pieces
    assert np.array_equal(ours.special, original.special)
    for prompt in (CHAT, CHAT[1:], "It’s 1984,\n\n  isn't it?<|im_end|>", "", "a\0b", "a" * 5000):
        assert writer.engine.encode(prompt) == encode_prompt(tokenizer, prompt)


def test_each_row_of_a_batch_has_the_logits_of_its_own_text(tiny):
    texts = [[*PRIMING, 7, 8], [5, 6, 7], [*PRIMING, 9], [*PRIMING, 7, 8], [*PRIMING[::-1], 9]]
    starts = [RowStart(list(text), len(PRIMING) * (len(text) > 3), 4) for text in texts]
    with closing(tiny._open_rows(starts)) as batch:
        for kept in ([0, 1, 2, 3, 4], [1, 2, 3], [0, 2]):
            assert_near(batch.logits, [logits(tiny, text) for text in texts])
            batch.keep(kept)
            texts = [[*texts[row], 20 + row] for row in kept]
            batch.advance([text[-1] for text in texts])
        assert_near(batch.logits, [logits(tiny, text) for text in texts])
    assert np.abs(logits(tiny, [*PRIMING, 9]) - logits(tiny, [*PRIMING[::-1], 9])).max() > 1


def test_a_batch_reads_a_shared_prompt_once_and_then_a_token_of_each_row_together(tiny, reads):
    list(tiny.generate([job([5, 6, 7, 8, 9]) for _ in range(4)]))
    assert reads == [5, 4, 4]


def test_more_rows_than_a_context_holds(tiny):
    jobs = [job([100 + row], most=1 + row % 3) for row in range(context.MOST_SEQUENCES + 2)]
    together = [(step.job, step.token) for step in tiny.generate(jobs)]
    for row in (0, 62, 64, 65):
        assert [token for at, token in together if at == row] == [s.token for s in tiny.generate([jobs[row]])]


def test_priming_is_read_once_and_gives_the_same_logits_warm_or_cold(tiny_file, home, reads):
    first, second, text = penname.load(tiny_file).engine, penname.load(tiny_file).engine, [*PRIMING, 7, 8]
    cold, from_memory, from_disk = (logits(each, text, len(PRIMING)) for each in (first, first, second))
    assert reads == [len(PRIMING), 2, 2, 2]
    assert np.array_equal(cold, from_memory) and np.array_equal(cold, from_disk)
    (stored,) = home.rglob("*.priming")
    assert not stored.stat().st_mode & 0o077
    stored.write_bytes(stored.read_bytes()[:-9] + b"\x7f" * 9)
    assert np.array_equal(cold, logits(penname.load(tiny_file).engine, text, len(PRIMING)))


def test_a_changed_file_does_not_get_the_old_ones_priming(tmp_path, home, reads):
    for base in (10.0, 20.0):
        path = gguf_files.tiny(tmp_path / "tiny.gguf", settings={"rope.freq_base": base})
        logits(penname.load(path).engine, [*PRIMING, 7], len(PRIMING))
    assert reads == [len(PRIMING), 1] * 2


def test_a_chat_does_not_read_its_past_again(tiny, reads):
    turn = [*range(3000, 3400), 2]
    logits(tiny, [*turn, 7])
    logits(tiny, [*turn, *turn, 8])
    assert reads == [400, 2, 401, 2]


def test_a_context_grows_with_its_texts(tiny, monkeypatch):
    monkeypatch.setattr(rows, "_FIRST_ROOM", 1)
    starts = [RowStart([*PRIMING, row], len(PRIMING), 10**6) for row in (7, 8, 9)]
    with closing(tiny._open_rows(starts)) as batch:
        batch.keep([0, 2])
        for token in range(200, 400):
            batch.advance([token, token + 1])
        assert_near(batch.logits[1], logits(tiny, [*PRIMING, 9, *range(201, 401)]))


def test_a_context_that_memory_cannot_hold_is_an_error_and_the_engine_goes_on(tiny_gguf, monkeypatch):
    writer = penname.load(tiny_gguf)
    with monkeypatch.context() as patch, pytest.raises(PennameError, match="no memory for a context of"):
        patch.setattr(machine, "free_memory", lambda: 1000)
        writer.write("Hello", raw=True)
    assert writer.write("Hello", max_tokens=2, raw=True).completion_tokens == 2


def test_a_context_is_used_again_and_keeps_nothing_of_its_last_batch(tiny_file, monkeypatch):
    engine, text = penname.load(tiny_file).engine, [*PRIMING, 7, 8]
    fresh = logits(engine, text, len(PRIMING))
    list(engine.generate([job(list(range(row, 300 + row))) for row in range(3)]))
    monkeypatch.setattr(library.functions(), "llama_init_from_model", None)
    assert np.array_equal(logits(engine, text, len(PRIMING)), fresh)


def test_a_model_is_freed_with_its_engine_and_after_its_context(tiny_gguf, monkeypatch):
    api, freed = library.functions(), []
    for name in ("llama_free", "llama_model_free"):
        free = getattr(api, name)
        monkeypatch.setattr(
            api, name, lambda pointer, name=name, free=free: (freed.append(name), free(pointer))
        )
    logits(penname.load(tiny_gguf).engine, [7])
    gc.collect()
    assert freed == ["llama_free", "llama_model_free"]


def test_generators_that_take_turns_write_what_they_do_alone(tiny):
    batches = [[job([*PRIMING, 7], 5, len(PRIMING)), job([9])], [job([*PRIMING, 8], 8, len(PRIMING))]]
    in_turn = zip(*itertools.zip_longest(*map(tiny.generate, batches)), strict=True)
    assert [list(each) for each in in_turn] == [list(tiny.generate(batch)) for batch in batches]


def test_a_cut_file_is_refused_in_one_line(tmp_path, tiny_gguf, cli):
    (tmp_path / "cut.gguf").write_bytes(tiny_gguf.read_bytes()[:400_000])
    code, _, said = cli("write", "Hello", "--model", tmp_path / "cut.gguf")
    (line,) = said.splitlines()
    assert (
        code
        and "Cannot load the model cut.gguf" in line
        and "corrupted or incomplete. Download it again" in line
    )


@pytest.mark.parametrize("ours", [b"blk.0.attn_q.weight", b"llama"])
def test_a_sound_file_from_a_newer_converter_is_not_blamed_on_the_download(tmp_path, tiny_gguf, ours):
    (tmp_path / "new.gguf").write_bytes(tiny_gguf.read_bytes().replace(ours, ours[:-2] + b"zz", 1))
    with pytest.raises(PennameError, match=r"may be newer than this llama\.cpp\. Run `pip install"):
        penname.load(tmp_path / "new.gguf")


def test_a_model_that_does_not_write_is_refused(tmp_path):
    with pytest.raises(PennameError, match="does not continue a text"):
        penname.load(gguf_files.tiny(tmp_path / "embeds.gguf", settings={"attention.causal": False}))


def test_any_part_of_a_split_file_opens_the_whole_and_a_missing_one_is_named(tmp_path):
    gguf_files.tiny(tmp_path / "tiny.gguf", parts=4)
    first, second, last = sorted(tmp_path.glob("*.gguf"))
    assert penname.load(second).write("Hello", max_tokens=2).completion_tokens == 2
    last.unlink()
    with pytest.raises(PennameError, match=f"{last.name}: No such file"):
        penname.load(first)


def test_another_build_of_xllamacpp_is_never_called(monkeypatch):
    monkeypatch.setitem(sys.modules, "llama_cpp", None)
    monkeypatch.setattr("xllamacpp.__version__", "2027.1.12000")
    with pytest.raises(PennameError, match=f"pip install xllamacpp=={library.XLLAMACPP}"):
        library.functions.__wrapped__()


@pytest.mark.parametrize("version", ["0.3.15", "0.3.39", "0.4.0rc1"])
def test_a_llama_cpp_python_that_we_do_not_know_gives_way_to_the_pinned_build(monkeypatch, version):
    unknown = SimpleNamespace(__version__=version, __spec__=ModuleSpec("llama_cpp", None))
    monkeypatch.setitem(sys.modules, "llama_cpp", unknown)
    assert library.functions.__wrapped__().__version__ == library.XLLAMACPP


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has libgomp")
def test_torchs_libgomp_serves_a_system_that_has_none(monkeypatch):
    pytest.importorskip("torch")
    loaded, load = [], ctypes.CDLL

    def without_the_systems(name):
        loaded.append(name)
        return load(name.replace("libgomp", "absent") if name == "libgomp.so.1" else name)

    monkeypatch.setitem(sys.modules, "llama_cpp", None)
    monkeypatch.setattr(ctypes, "CDLL", without_the_systems)
    library.functions.__wrapped__()
    assert loaded[1].endswith("torch/lib/libgomp.so.1")


def test_neither_torch_nor_transformers_is_imported_and_python_can_exit_in_mid_text(
    tiny_gguf, seafarer, tmp_path
):
    style = seafarer.save(tmp_path / "seafarer.penname")
    modules = contract.modules_loaded_by(f"""
import penname
from penname.engines import mlx
from penname.engines.openai import engine
stream = penname.load({str(tiny_gguf)!r}).stream("Hello", penname.Style.load({str(style)!r}))
assert next(stream)""")
    assert {"llama_cpp", "xllamacpp"} & modules and not {"torch", "transformers"} & modules
