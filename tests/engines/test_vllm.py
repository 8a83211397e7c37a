"""The plug-in, through vLLM's own loader, request state and sampler, on the CPU in Triton's interpreter."""

import copy
import importlib.util
import os
import shutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from engines import contract

from penname import Style
from penname.engines.pretrained import load_tokenizer
from penname.steering import Compiler, guards
from penname.steering.ngrams import Vocabulary
from penname.style import parts_of

if importlib.util.find_spec("vllm"):
    os.environ.update(VLLM_TARGET_DEVICE="cpu", TRITON_INTERPRET="1", CUDA_VISIBLE_DEVICES="")
contract.import_engine("vllm", "vllm.v1.worker.cpu.shm")  # it must come before the rest of vLLM

import torch  # noqa: E402
from vllm.exceptions import VLLMValidationError  # noqa: E402
from vllm.sampling_params import SamplingParams, StructuredOutputsParams  # noqa: E402
from vllm.v1.worker.gpu.sample import logits_processor as loader  # noqa: E402
from vllm.v1.worker.gpu.sample.sampler import Sampler  # noqa: E402
from vllm.v1.worker.gpu.states import RequestState  # noqa: E402

PLUGIN = ["penname.engines.vllm:StyleProcessor"]
SLOTS = 4
TEXT = [504, 3426, 436, 253, 1123, 282, 260]


class Server:
    """Stands in for vLLM's scheduler and model only."""

    def __init__(self, tokenizer, logprobs_mode="raw_logprobs"):
        self.size, cpu = len(tokenizer), torch.device("cpu")
        model = SimpleNamespace(
            tokenizer=tokenizer.name_or_path, tokenizer_revision=None, logprobs_mode=logprobs_mode
        )
        config = SimpleNamespace(model_config=model, reasoning_config=None)
        self.validate = loader.build_custom_logits_processors_params_validator(PLUGIN)
        self.states = RequestState(SLOTS, 512, 512, 2, self.size, cpu)
        processors = loader.build_custom_logits_processors(config, self.states, False, PLUGIN)
        self.sampler = Sampler(
            config, SLOTS, self.size, cpu, self.states, custom_logits_processors=processors
        )
        self.tokens = {}

    def add(self, request, tokens, arguments, prompt_length=None, checked=True, **sampling):
        params = SamplingParams(temperature=0, extra_args=arguments, **sampling)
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

    def reply(self, request, arguments, end, **options):
        """The tokens that are drawn for a request until `end`, where the model has no preference."""
        tokens = list(TEXT)
        while tokens[-1] != end and len(tokens) < 80:
            self.add(request, tokens, arguments, prompt_length=len(TEXT), **options)
            self.step(request)
            tokens = [*tokens, int(self.sampled[0])]
        return tokens[len(TEXT) :]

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
    narrator.save(folder / "private.penname")
    narrator.save(folder.parent / "outside.penname")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PENNAME_STYLES", str(folder))
        patch.setenv("PENNAME_OPEN_STYLES", "narrator, seafarer")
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


def part(style, start):
    """A style that no other test has compiled."""
    return replace(style, passages=style.passages[start : start + 10])


class TestBias(contract.BiasContract):
    pass


def test_one_batch_mixes_styles_and_plain_rows_in_any_order(server, expect, narrator, seafarer):
    server.add("a", TEXT, {"style": "narrator"})
    server.add("b", TEXT[:3], None)
    server.add("c", TEXT[:5], {"style": "narrator=0.5, seafarer", "strength": 2})
    server.add("d", TEXT[2:], {"style": "assistant=-1"})
    for order in ("abcd", "cdba"):
        rows = dict(zip(order, server.step(*order), strict=True))
        expect(rows["a"], narrator, TEXT)
        assert not rows["b"].any()
        expect(rows["c"], 0.5 * narrator + seafarer, TEXT[:5], strength=2)
        expect(rows["d"], -Style.load("assistant"), TEXT[2:])
        assert server.sampled.tolist() == [rows[request].argmax() for request in order]


def test_a_reused_slot_keeps_nothing_of_its_last_request(server, expect, narrator, seafarer):
    server.add("other", TEXT, {"style": "seafarer"})
    server.add("one", TEXT * 9, {"style": "narrator"})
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
    with pytest.raises(VLLMValidationError, match="no style 'brief'"):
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
        ({"style": "nobody"}, "no style 'nobody'"),
        ({"style": "narrator,nobody=0.1"}, "no style 'nobody'"),
        ({"style": "../outside"}, "never opened"),
        ({"style": "narrator.penname"}, "never opened"),
        ({"style": ""}, "never opened"),
        ({"style": "broken"}, "damaged"),
        ({"style": 3}, "as the style"),
        ({"style": ["narrator"] * 9}, "up to 8"),
        ({"style": "narrator=much"}, "its weight"),
        ({"style": "narrator=inf"}, "its weight"),
        ({"style": "narrator", "strength": 11}, "as the strength"),
        ({"style": "narrator", "method": "magic"}, "no method"),
    ],
)
def test_a_bad_request_is_refused_alone(server, folder, arguments, message):
    with pytest.raises(VLLMValidationError, match=message) as refusal:
        server.add("bad", TEXT, arguments)
    assert str(folder) not in str(refusal.value)


@pytest.mark.parametrize(
    ("arguments", "sampling"),
    [
        ({"style": "private", "method": "scaling"}, {}),
        ({"style": "private", "method": "INJECTION"}, {}),
        ({"style": "narrator=1,private=0.01", "method": "scaling"}, {}),
        ({"style": "private=10"}, {}),
        ({"style": "private=1,private=1"}, {}),
        ({"style": "private=-1", "strength": -1}, {}),
        ({"style": "private"}, {"logit_bias": {900: -100}}),
        ({"style": "private"}, {"allowed_token_ids": [900, 901]}),
        ({"style": "private"}, {"bad_words": ["the"]}),
        ({"style": "private"}, {"structured_outputs": StructuredOutputsParams(regex="[A-Z].*")}),
    ],
)
def test_only_an_open_style_takes_what_could_reveal_its_sample(server, arguments, sampling):
    with pytest.raises(VLLMValidationError, match=r"'private'.*PENNAME_OPEN_STYLES"):
        server.add("one", TEXT, arguments, **sampling)
    opened = arguments | {"style": arguments["style"].replace("private", "seafarer")}
    server.validate(SamplingParams(extra_args=opened, **sampling))


@pytest.mark.parametrize(
    "arguments", [{"share": 0}, {"strength": 1e-9}, {"strength": -10}, {"style": "private=1e-9,seafarer=10"}]
)
def test_no_argument_lifts_the_copy_guard(server, tokenizer, narrator, arguments):
    words = max(narrator.plain_passages, key=len).upper().split()
    following = tokenizer.encode(f" {words[10]}")[0]
    history = tokenizer.encode(" ".join(words[:10]))
    server.add("one", history, {"style": "private"} | arguments)
    assert server.step("one")[0, following] == -guards.BARRED


def test_logprobs_that_would_show_the_bias_are_refused(folder, tokenizer):
    server = Server(tokenizer, "processed_logprobs")
    for name, refused in [("private", True), ("narrator", False)]:
        server.add("one", TEXT, {"style": name}, logprobs=5)
        assert (np.isfinite(server.step("one")[0]).sum() == 1) == refused


def test_a_new_or_changed_style_is_compiled_at_its_first_request(server, folder, expect, seafarer):
    for new in (part(seafarer, 1), part(seafarer, 2)):
        new.save(folder / "new.penname")
        server.add("new", TEXT, {"style": "new"})
        expect(server.step("new")[0], new, TEXT)


def test_a_file_that_goes_bad_after_the_check_is_used_as_it_was(server, folder, expect, narrator):
    path = narrator.save(folder / "spoilt.penname")
    server.add("one", TEXT, {"style": "spoilt"})
    path.write_bytes(b"not a style")
    server.add("one", TEXT, {"style": "spoilt"}, checked=False)
    expect(server.step("one")[0], narrator, TEXT)


def test_one_that_never_compiled_is_refused_in_the_reply(server, expect, tokenizer, narrator):
    end = tokenizer.eos_token_id
    *text, last = server.reply("lost", {"style": "broken"}, end, checked=False)
    assert last == end and tokenizer.decode(text).startswith("[Refused by penname] Cannot use the style")
    assert tokenizer.decode(text).endswith("Save it again.")
    server.add("other", TEXT, {"style": "narrator"})
    expect(server.step("lost", "other")[1], narrator, TEXT)
    server.add("lost", TEXT, None)
    assert not server.step("lost", "other")[0].any()


def test_reasoning_is_not_steered(tokenizer, narrator, tmp_path, monkeypatch):
    thinker = copy.deepcopy(tokenizer)
    thinker.add_tokens(["<think>", "</think>", "<|channel|>"])
    thinker.save_pretrained(tmp_path)
    thinker.name_or_path = str(tmp_path)
    narrator.save(tmp_path / "narrator.penname")
    monkeypatch.setenv("PENNAME_STYLES", str(tmp_path))
    monkeypatch.setenv("PENNAME_OPEN_STYLES", "")
    server, long = Server(thinker), " and so on" * 100
    server.add("other", TEXT, {"style": "narrator"})
    for prompt, written, draft, steered in [
        ("Hi<think>\n", long, "", [False]),
        ("Hi", f"<think>{long}", "</think>", [False, True]),
        ("Hi<think></think>", long, "", [True]),
        (f"What is <think>{long}", "", "", [True]),
        ("Hi", "<|channel|>analysis of it", "", [False]),
        ("Hi", "<|channel|>analysis of it<|channel|>final analysis", "", [True]),
    ]:
        start = thinker.encode(prompt)
        server.add("one", start + thinker.encode(written), {"style": "narrator"}, prompt_length=len(start))
        rows = server.step("other", "one", drafts={"one": thinker.encode(draft)})
        assert rows.any(axis=1).tolist() == [True, *steered], prompt


def test_mistrals_tokenizer_loads_beside_mistral_common(tokenizer, tmp_path):
    """vLLM installs that package, and transformers would then prefer its format."""
    from transformers import AutoTokenizer

    data = Path(contract.import_engine("vllm", "mistral_common").__file__).parent / "data"
    tokenizer.backend_tokenizer.save(str(tmp_path / "tokenizer.json"))
    shutil.copy(next(data.glob("tekken*.json")), tmp_path / "tekken.json")
    (tmp_path / "config.json").write_text('{"model_type": "mistral"}')
    assert not hasattr(AutoTokenizer.from_pretrained(tmp_path), "backend_tokenizer")
    assert Vocabulary.of(load_tokenizer(str(tmp_path))).encode(["the sea"]) == [tokenizer.encode("the sea")]
