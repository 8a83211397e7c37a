"""What the remote engine sends, and what it makes of the answers."""

import asyncio
import json

import numpy as np
import pytest
from engines.mock_api import chunk, reply, stream, vllm

import penname
from penname import Contrast, Injection, PennameError, Style
from penname.steering import Compiler

VLLM = reply(200, {"data": [{"id": "small", "owned_by": "vllm", "max_model_len": 600}]})


@pytest.fixture
def saved(home, narrator, seafarer):
    narrator.save(name="narrator")
    seafarer.save(name="seafarer")
    return Style.load("narrator"), Style.load("seafarer")


def test_a_chat_sends_standard_fields_and_takes_the_endpoints_usage(api, connect):
    usage = {"choices": [], "usage": {"prompt_tokens": 11, "completion_tokens": 7}}
    api.script = [stream(chunk(None), b": ping\r\n\r\n", chunk("a\u2028b", "length"), usage, "[DONE]")]
    out = connect().write("Hi", seed=5, max_tokens=7)
    assert (out.text, out.finish_reason) == ("a\u2028b", "length")
    assert (out.prompt_tokens, out.completion_tokens) == (11, 7)
    assert api.paths == ["/v1/chat/completions"]
    assert api.bodies[0] == {
        "model": "small",
        "messages": [{"role": "user", "content": "Hi"}],
        "max_tokens": 7,
        "temperature": 0.6,
        "top_p": 0.95,
        "seed": 5,
        "stream": True,
        "stream_options": {"include_usage": True},
    }


def test_a_raw_prompt_is_a_completion_and_is_counted_here_if_not_there(api, connect):
    api.script = [reply(200, {"choices": [{"text": " upon a time", "finish_reason": "stop"}]})]
    out = connect().write("Once", raw=True)
    assert (out.text, out.prompt_tokens, out.completion_tokens) == (" upon a time", 1, 3)
    assert (api.paths, api.bodies[0]["prompt"]) == (["/v1/completions"], "Once")


@pytest.mark.parametrize("ending", ["", "/v1/", "/v1/chat/completions"])
def test_the_url_may_be_written_in_any_usual_way(api, connect, ending):
    connect(api.url.removesuffix("/v1") + ending + "?version=2").write("Hi")
    assert api.paths == ["/v1/chat/completions?version=2"]


def test_it_works_inside_a_running_event_loop(connect):
    async def notebook():
        return connect().write("Hi").text

    assert asyncio.run(notebook()) == "Hello there"


def test_the_model_must_be_named_unless_there_is_one(api, connect):
    api.models = reply(200, {"data": [{"id": "a"}, {"id": "b"}]})
    with pytest.raises(PennameError, match=r"lists \['a', 'b'\]. Name one"):
        connect()
    assert connect(model="b").model == "b"
    api.models = reply(404, "Not here")
    assert connect(model="c").model == "c"


def test_a_model_that_names_no_tokenizer_needs_one(api):
    with pytest.raises(PennameError, match="Pass tokenizer="):
        penname.load(api.url, model="llama3:8b")


def test_the_stated_context_is_the_limit(api, connect):
    api.models = VLLM
    with pytest.raises(PennameError, match="600 tokens"):
        connect().write("word " * 700)


def test_the_reduced_mode_sends_a_tempered_bias_and_says_so_once(api, connect, narrator, tokenizer, caplog):
    connect().write_many(["Hi", "Ho"], narrator)
    assert caplog.text.count("reduced mode") == 1
    sent = api.bodies[0]["logit_bias"]
    full = Compiler.of(tokenizer).steer(narrator).bias([])
    expected = full / 2
    assert len(sent) == 300 and min(sent.values()) < 0 < max(sent.values())
    assert sent == pytest.approx({token: expected[int(token)] for token in sent}, abs=1e-3)
    # Common tokens are chosen over rarer ones that are pushed harder.
    left_out = np.delete(full, [int(token) for token in sent])
    assert np.abs(left_out).max() > min(abs(full[int(token)]) for token in sent)


@pytest.mark.parametrize("method", ["injection", "scaling"])
def test_the_bias_stays_in_the_apis_range(api, connect, narrator, method):
    connect().write("Hi", 10 * narrator, strength=10, method=method)
    assert 1 < max(map(abs, api.bodies[0]["logit_bias"].values())) <= 100


def test_spelling_applies_in_the_reduced_mode(api, connect, seafarer):
    text = " ".join(list(seafarer.spellings)[:20] * 3)
    api.usual = stream(chunk(text[:33]), chunk(text[33:], "stop"))
    assert connect().write("Hi", seafarer, seed=0).text == seafarer.respell(text, seed=0) != text


def test_the_sample_is_sent_only_when_priming_is_asked_for(api, connect, narrator):
    writer = connect()
    writer.write("Describe a harbor.", narrator)
    writer.write("Describe a harbor.", narrator, method=Contrast(priming=True))
    assert api.bodies[0]["messages"] == [{"role": "user", "content": "Describe a harbor."}]
    primed = " ".join(message["content"] for message in api.bodies[1]["messages"])
    sample = " ".join(narrator.passages)
    assert any(primed[start : start + 60] in sample for start in range(len(primed) - 60))


def test_a_vllm_with_the_plug_in_is_asked_for_the_whole_tables(api, connect, saved, tokenizer, caplog):
    api.models, api.usual = VLLM, vllm(["narrator", "seafarer"])
    writer = connect()
    for _ in range(2):
        writer.write("Describe a harbor.", 0.7 * saved[0] - 0.25 * saved[1], strength=1.5)
    assert api.bodies[-1]["vllm_xargs"] == {
        "style": ["narrator=0.7", "seafarer=-0.25"],
        "strength": 1.5,
        "share": 1.0,
        "method": "contrast",
    }
    assert [body["max_tokens"] for body in api.bodies] == [1, 1, 300, 300]
    assert "logit_bias" not in json.dumps(api.bodies) and "reduced" not in caplog.text

    writer.write("Describe a harbor.", saved[0], strength=2, method=Contrast(priming=True), max_tokens=9)
    sent = api.bodies[-1]["vllm_xargs"]
    assert (sent["strength"], sent["share"]) == (2, 0.65)


@pytest.mark.parametrize(
    ("there", "named", "method", "reason"),
    [
        (None, True, None, "not a vLLM with penname's plug-in"),
        (["seafarer"], True, None, "saved there"),
        (["narrator"], False, None, "saved there"),
        (["narrator"], True, Injection(k=0.5), "default settings"),
    ],
)
def test_a_vllm_that_cannot_do_it_all_gets_the_reduced_mode(
    api, connect, saved, narrator, caplog, there, named, method, reason
):
    api.models, api.usual = VLLM, vllm(there)
    connect().write("Hi", saved[0] if named else narrator, method=method)
    assert api.bodies[-1]["logit_bias"] and "vllm_xargs" not in api.bodies[-1]
    assert reason in caplog.text


def test_a_style_that_is_saved_there_later_is_found(api, connect, saved):
    api.models, api.usual = VLLM, vllm([])
    writer = connect()
    writer.write("Hi", saved[0])
    api.usual = vllm(["narrator"])
    writer.write("Hi", saved[0])
    assert ["logit_bias" in body for body in api.bodies if body.get("stream")] == [True, False]


def test_strength_0_sends_no_style(api, connect, narrator, caplog):
    writer = connect()
    writer.write("Hi", narrator, strength=0, seed=1)
    writer.write("Hi", seed=1)
    assert api.bodies[0] == api.bodies[1] and "reduced" not in caplog.text
