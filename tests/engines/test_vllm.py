"""The plug-in, through vLLM's own loader, request state and sampler, on the CPU in Triton's interpreter."""

import importlib.util
import os
import threading
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from engines import contract

from penname import Style
from penname.engines.vllm import precompiler as style_folder
from penname.steering import Compiler
from penname.style import parts_of

if importlib.util.find_spec("vllm"):
    os.environ.update(VLLM_TARGET_DEVICE="cpu", TRITON_INTERPRET="1", CUDA_VISIBLE_DEVICES="")
contract.import_engine("vllm", "vllm.v1.worker.cpu.shm")  # it must come before the rest of vLLM

import torch  # noqa: E402
from vllm.exceptions import VLLMValidationError  # noqa: E402
from vllm.sampling_params import SamplingParams  # noqa: E402
from vllm.v1.worker.gpu.sample import logits_processor as loader  # noqa: E402
from vllm.v1.worker.gpu.sample.sampler import Sampler  # noqa: E402
from vllm.v1.worker.gpu.states import RequestState  # noqa: E402

PLUGIN = ["penname.engines.vllm:StyleProcessor"]
SLOTS = 4
TEXT = [504, 3426, 436, 253, 1123, 282, 260]


class Server:
    """Stands in for vLLM's scheduler and model only."""

    def __init__(self, tokenizer, ranks=1):
        self.size, cpu = len(tokenizer), torch.device("cpu")
        model = SimpleNamespace(tokenizer=tokenizer.name_or_path, tokenizer_revision=None)
        parallel = SimpleNamespace(tensor_parallel_size=ranks)
        config = SimpleNamespace(model_config=model, parallel_config=parallel, reasoning_config=None)
        self.validate = loader.build_custom_logits_processors_params_validator(PLUGIN)
        self.states = RequestState(SLOTS, 512, 512, 2, self.size, cpu)
        processors = loader.build_custom_logits_processors(config, self.states, False, PLUGIN)
        self.sampler = Sampler(
            config, SLOTS, self.size, cpu, self.states, custom_logits_processors=processors
        )
        self.styles = processors[0]._styles
        self.tokens = {}

    def add(self, request, tokens, arguments, prompt_length=None, checked=True):
        params = SamplingParams(temperature=0, extra_args=arguments)
        if checked:
            self.validate(params)
        self.states.remove_request(request)
        self.states.add_request(request, prompt_length or len(tokens), tokens, 0, 16)
        self.sampler.add_request(self.states.req_id_to_index[request], params)
        self.states.apply_staged_writes()
        self.sampler.apply_staged_writes()
        self.tokens[request] = tokens

    def clear(self):
        for request in list(self.states.req_id_to_index):
            self.states.remove_request(request)

    def step(self, *requests, logits=None, drafts=None):
        """Return the processed logits, of one row for each request and for each of its draft tokens."""
        slots = np.array([self.states.req_id_to_index[request] for request in requests], dtype=np.int32)
        rows = [
            (slot, len(self.tokens[request]) - 1 + place, token, place)
            for request, slot in zip(requests, slots, strict=True)
            for place, token in enumerate(self.tokens[request][-1:] + (drafts or {}).get(request, []))
        ]
        mapping, positions, inputs, places = torch.tensor(rows, dtype=torch.int32).T.contiguous()
        logits = torch.zeros(len(rows), self.size) if logits is None else torch.from_numpy(logits)[None]
        lengths = np.array([len(self.tokens[request]) for request in requests], dtype=np.int32)
        self.sampled, processed = self.sampler.sample(
            logits, mapping, torch.from_numpy(slots), slots, positions.long(), inputs, places, lengths
        )
        return processed.numpy()


@pytest.fixture(scope="module")
def folder(tmp_path_factory, narrator, seafarer):
    folder = tmp_path_factory.mktemp("styles")
    narrator.save(folder / "narrator.penname")
    seafarer.save(folder / "seafarer.penname")
    (folder / "broken.penname").write_bytes(b"not a style")
    narrator.save(folder.parent / "outside.penname")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PENNAME_STYLES", str(folder))
        patch.setattr(style_folder, "_POLL_SECONDS", 3600)  # tests call `refresh` themselves
        yield folder


@pytest.fixture(scope="module")
def running(folder, tokenizer):
    return Server(tokenizer)


@pytest.fixture
def server(running):
    running.clear()
    return running


@pytest.fixture
def expect(tokenizer):
    def check(row, style, history, **settings):
        bias = Compiler.of(tokenizer).steer(style, **settings).bias(history)
        np.testing.assert_allclose(row, bias, rtol=1e-6, atol=1e-4)

    return check


@pytest.fixture
def steered(server, narrator, seafarer):
    names = {narrator: "narrator", seafarer: "seafarer"}

    def run(style, history, logits, *, strength, method):
        blend = [f"{names[each]}={weight}" for each, weight in parts_of(style)]
        server.add("one", history, {"style": blend, "strength": strength, "method": method})
        return server.step("one", logits=logits)[0]

    return run


@pytest.fixture
def gate(monkeypatch):
    """Compiling takes until this event is set."""
    gate, compile_tables = threading.Event(), Compiler.tables
    monkeypatch.setattr(Compiler, "tables", lambda *args: gate.wait(60) and compile_tables(*args))
    yield gate
    gate.set()


def part(style, start):
    """A style that no other test has compiled."""
    return replace(style, passages=style.passages[start : start + 10])


class TestBias(contract.BiasContract):
    pass


def test_one_batch_mixes_styles_and_plain_rows_in_any_order(server, expect, narrator, seafarer):
    server.add("a", TEXT, {"style": "narrator", "subject": [900, 10**9]})
    server.add("b", TEXT[:3], None)
    server.add("c", TEXT[:5], {"style": "narrator=0.5, seafarer", "strength": 2})
    server.add("d", TEXT[2:], {"style": "assistant=-1"})
    for order in ("abcd", "cdba"):
        rows = dict(zip(order, server.step(*order), strict=True))
        expect(rows["a"], narrator, TEXT, subject=[900])
        assert not rows["b"].any()
        expect(rows["c"], 0.5 * narrator + seafarer, TEXT[:5], strength=2)
        expect(rows["d"], -Style.load("assistant"), TEXT[2:])
        assert server.sampled.tolist() == [rows[request].argmax() for request in order]


def test_a_reused_slot_keeps_nothing_of_its_last_request(server, expect, narrator, seafarer):
    server.add("other", TEXT, {"style": "seafarer"})
    server.add("one", TEXT * 9, {"style": "narrator", "subject": [900]})
    server.step("one", "other")
    server.add("one", TEXT[:2], {"style": "seafarer"})
    expect(server.step("one", "other")[0], seafarer, TEXT[:2])
    server.add("one", TEXT[:2], {"method": "another plug-in's"})
    assert not server.step("one", "other")[0].any()


def test_a_preempted_request_resumes_even_if_its_style_was_deleted(server, expect, folder, narrator):
    path = narrator.save(folder / "brief.penname")
    server.add("one", TEXT[:3], {"style": "brief"})
    server.step("one")
    path.unlink()
    server.add("one", TEXT, {"style": "brief"}, prompt_length=3, checked=False)
    expect(server.step("one")[0], narrator, TEXT)
    with pytest.raises(VLLMValidationError, match="no style brief"):
        server.add("two", TEXT, {"style": "brief"})


def test_draft_rows_see_the_drafts_before_them(server, expect, narrator, seafarer):
    server.add("a", TEXT[:5], {"style": "narrator"})
    server.add("b", TEXT[:2], {"style": "seafarer"})
    rows = server.step("a", "b", drafts={"a": TEXT[5:], "b": [TEXT[2], -1]})
    for drafted in range(3):
        expect(rows[drafted], narrator, TEXT[: 5 + drafted])
    expect(rows[3], seafarer, TEXT[:2])
    expect(rows[4], seafarer, TEXT[:3])
    assert np.isfinite(rows[5]).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"style": "nobody"}, "no style nobody"),
        ({"style": "narrator,nobody=0.1"}, "no style nobody"),
        ({"style": "../outside"}, "as a style's name"),
        ({"style": "narrator.penname"}, "as a style's name"),
        ({"style": ""}, "as a style's name"),
        ({"style": "broken"}, "damaged"),
        ({"style": 3}, "as the style"),
        ({"style": ["narrator"] * 9}, "up to 8"),
        ({"style": "narrator=much"}, "its weight"),
        ({"style": "narrator=inf"}, "its weight"),
        ({"style": "narrator", "strength": 11}, "as the strength"),
        ({"style": "narrator", "method": "magic"}, "no method"),
        ({"style": "narrator", "subject": ["sea"]}, "token ids"),
    ],
)
def test_a_bad_request_is_refused_alone(server, folder, arguments, message):
    with pytest.raises(VLLMValidationError, match=message) as refusal:
        server.add("bad", TEXT, arguments)
    assert str(folder) not in str(refusal.value)


@pytest.mark.parametrize("name", ["nobody", "broken"])
def test_a_style_lost_after_the_check_does_not_stop_the_engine(server, expect, narrator, name, caplog):
    server.add("lost", TEXT, {"style": name}, checked=False)
    server.add("other", TEXT, {"style": "narrator"})
    assert not server.step("lost")[0].any()
    expect(server.step("lost", "other")[1], narrator, TEXT)
    assert name in caplog.text


def test_others_go_on_while_a_new_style_compiles(server, folder, gate, expect, narrator, seafarer):
    new = part(seafarer, 1)
    new.save(folder / "new.penname")
    server.add("old", TEXT, {"style": "narrator"})
    server.add("new", TEXT, {"style": "new"})
    rows = server.step("old", "new")
    expect(rows[0], narrator, TEXT)
    assert not rows[1].any()
    gate.set()
    server.styles.refresh()
    expect(server.step("old", "new")[1], new, TEXT)


@pytest.mark.parametrize(("ranks", "requests"), [(1, ["new"]), (2, ["new", "old"])])
def test_a_lone_request_waits_and_so_do_parallel_ranks(
    folder, tokenizer, expect, seafarer, request, ranks, requests
):
    server, new = Server(tokenizer, ranks), part(seafarer, 1 + ranks)
    gate = request.getfixturevalue("gate")
    new.save(folder / "late.penname")
    server.add("old", TEXT, {"style": "narrator"})
    server.add("new", TEXT, {"style": "late"})
    threading.Timer(0.5, gate.set).start()
    expect(server.step(*requests)[0], new, TEXT)


def test_a_changed_file_is_compiled_ahead_in_another_process(server, folder, expect, narrator, monkeypatch):
    narrator.save(folder / "draft.penname")
    server.styles.refresh()
    changed = part(narrator, 5)
    changed.save(folder / "draft.penname")
    with monkeypatch.context() as patch:
        patch.setattr(style_folder, "_SMALL_BYTES", 0)
        patch.setattr("penname.Contrast.compile", None)  # this process cannot do it
        server.styles.refresh()
        server.add("plain", TEXT, None)
        server.add("one", TEXT, {"style": "draft"})
        row = server.step("one", "plain")[0]
    expect(row, changed, TEXT)
