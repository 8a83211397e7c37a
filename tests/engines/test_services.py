"""What differs between the servers behind a URL: options, biases and reasoning."""

import pytest
from engines.mock_api import chunk, obey_bias, reply, says, stream, vllm

from penname import PennameError, Style
from penname.engines.base import Job
from penname.engines.options import Sampling
from penname.writer import Request

OPTIONS = {
    "top_k": 7,
    "min_p": 0.1,
    "frequency_penalty": 0.5,
    "presence_penalty": -1,
    "repetition_penalty": 1.2,
}


def owned_by(owner):
    return reply(200, {"data": [{"id": "small", "owned_by": owner}]})


def biased(writer, style=None, **sampling):
    """Only a `Request` takes a logit_bias, as the server makes them."""
    writer.write_all([Request(prompt="Hi", style=style, sampling=Sampling(**sampling))])


def refuse(message):
    return reply(400, {"error": {"message": message}})


@pytest.fixture
def ollama(api):
    api.models, api.probe = owned_by("library"), says("Hello")
    api.pages["/api/tags"] = reply(200, {"models": [{"name": "small"}]})
    return api


@pytest.fixture
def openai(api, monkeypatch):
    monkeypatch.setattr("penname.engines.openai.client.OPENAI", api.url)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    return api


@pytest.mark.parametrize(
    ("owner", "repeat"), [("vllm", "repetition_penalty"), ("llamacpp", "repeat_penalty")]
)
def test_every_option_reaches_a_server_that_takes_it(api, connect, owner, repeat):
    api.models = owned_by(owner)
    biased(connect(), logit_bias={900: -2.5}, **OPTIONS)
    expected = {repeat if name == "repetition_penalty" else name: value for name, value in OPTIONS.items()}
    assert api.bodies[0].items() >= (expected | {"logit_bias": {"900": -2.5}}).items()
    assert not api.probes


def test_any_other_gets_openais_options_and_the_rest_is_not_dropped_silently(api, connect, caplog):
    writer = connect()
    writer.write("Hi", frequency_penalty=0.5, presence_penalty=-1, top_k=7)
    assert api.bodies[0].items() >= {"frequency_penalty": 0.5, "presence_penalty": -1}.items()
    assert "top_k" not in api.bodies[0] and "has no top_k" in caplog.text
    for name in ("min_p", "repetition_penalty"):
        with pytest.raises(PennameError, match=f"Cannot use {name}"):
            writer.write("Hi", **{name: OPTIONS[name]})


def test_the_callers_bias_is_added_to_the_styles_and_comes_first(api, connect, narrator):
    writer = connect()
    writer.write("Hi", narrator)
    alone = api.bodies[0]["logit_bias"]
    pushed, sunk = max(alone, key=alone.get), min(alone, key=alone.get)
    biased(writer, narrator, logit_bias={int(pushed): 2, int(sunk): -100, 49_000: 0.25})
    both = api.bodies[1]["logit_bias"]
    assert (both[pushed], both[sunk]) == (pytest.approx(alone[pushed] + 2), -100)
    assert len(both) == 300 and both["49000"] == pytest.approx(0.25) and len(api.probes) == 1


@pytest.mark.parametrize("probe", [says("Hello"), says(""), refuse("Unknown field logit_bias")])
def test_a_bias_without_effect_is_neither_sent_nor_announced(api, connect, narrator, caplog, probe):
    api.probe, writer = probe, connect()
    writer.write_many(["Hi", "Ho"], narrator)
    assert "logit_bias" not in api.bodies[0]
    assert caplog.text.count("but not its wording") == 1 and "reduced mode" not in caplog.text
    with pytest.raises(PennameError, match="Cannot use logit_bias"):
        biased(writer, logit_bias={900: 1})


def whole_numbers_only(handler):
    whole = all(isinstance(amount, int) for amount in handler.body["logit_bias"].values())
    (obey_bias if whole else refuse("Expected an integer"))(handler)


@pytest.mark.parametrize("server", ["openai", "api"])
def test_biases_are_whole_numbers_where_they_must_be(request, connect, narrator, server):
    api = request.getfixturevalue(server)
    api.probe = obey_bias if server == "openai" else whole_numbers_only
    connect().write("Hi", narrator)
    amounts = api.bodies[0]["logit_bias"].values()
    assert len(amounts) > 20 and all(isinstance(amount, int) and amount for amount in amounts)


def test_a_reasoning_model_is_asked_again_without_what_it_refuses(openai, connect, narrator, caplog):
    def reasoner(handler):
        unsupported = {"max_tokens", "temperature", "top_p", "logit_bias", "reasoning_effort"} & {
            *handler.body
        }
        answer = stream(chunk("Hello", "stop"))
        (refuse(f"Unsupported parameter: '{min(unsupported)}'") if unsupported else answer)(handler)

    openai.usual = openai.probe = reasoner
    writer = connect()
    assert [writer.write("Hi", narrator).text for _ in range(2)] == ["Hello"] * 2
    assert len(openai.bodies) == 5 and openai.bodies[-1]["max_completion_tokens"] == 300
    assert "takes no temperature" in caplog.text and "reduced mode" not in caplog.text


def test_a_value_out_of_range_is_not_dropped(api, connect):
    api.usual = refuse("temperature must be at most 2")
    with pytest.raises(PennameError, match="at most 2"):
        connect().write("Hi", temperature=3)


def test_ollama_is_asked_not_to_reason_and_gets_no_bias(ollama, connect, narrator):
    connect().write("Hi", narrator)
    assert ollama.bodies[0]["reasoning_effort"] == ollama.probes[0]["reasoning_effort"] == "none"
    assert "logit_bias" not in ollama.bodies[0]


def test_ollama_continues_a_text_without_its_template(ollama, connect, narrator):
    answer = {
        "response": " upon",
        "done": True,
        "done_reason": "length",
        "prompt_eval_count": 2,
        "eval_count": 1,
    }
    ollama.usual = reply(200, answer)
    out = connect().write("Once", narrator, raw=True, max_tokens=1, min_p=0.1)
    assert (out.text, out.finish_reason, out.prompt_tokens) == (" upon", "length", 2)
    assert ollama.paths == ["/api/generate"] and ollama.bodies[0]["raw"]
    assert ollama.bodies[0]["options"].items() >= {"num_predict": 1, "min_p": 0.1}.items()


def thought(field):
    return {"choices": [{"delta": {field: "Let me see."}}]}


@pytest.mark.parametrize(
    ("events", "text"),
    [
        ([thought("reasoning"), chunk("Yes")], "Yes"),
        (list(map(chunk, "\n<think>Let me see.</think>\n\nYes")), "Yes"),
        ([chunk("[THINK]Let me see.[/THINK]Yes")], "Yes"),
        (list(map(chunk, "<thing> and <think>")), "<thing> and <think>"),
        ([chunk("<")], "<"),
    ],
)
def test_reasoning_is_left_out_of_the_reply(api, connect, events, text):
    api.usual = stream(*events, chunk("", "stop"))
    assert "".join(connect().stream("Hi")) == text


@pytest.mark.parametrize(
    "event",
    [
        thought("reasoning"),
        thought("reasoning_content"),
        chunk("<think>Let me"),
        {"usage": {"completion_tokens_details": {"reasoning_tokens": 300}}},
    ],
)
def test_a_reply_that_is_all_reasoning_is_an_error(api, connect, event):
    api.usual = stream(event, chunk("", "length"))
    with pytest.raises(PennameError, match=r"only reasoning.*Raise max_tokens"):
        connect().write("Hi")


def test_a_template_that_would_reason_is_filled_in_here(api, connect, tokenizer, monkeypatch):
    api.models = owned_by("vllm")
    monkeypatch.setattr(tokenizer, "chat_template", "{{ messages[0].content }}<think>")
    connect().write("Hi")
    assert api.paths == ["/v1/completions"]
    assert tokenizer.decode(api.bodies[0]["prompt"]) == "Hi<think>\n\n</think>\n\n"


@pytest.mark.parametrize("owner", ["vllm", "llamacpp", "ollama", "other"])
def test_the_assistants_words_are_continued_where_they_can_be(
    request, api, connect, tokenizer, caplog, owner
):
    api.models = request.getfixturevalue(owner).models if owner == "ollama" else owned_by(owner)
    chat = [{"role": "user", "content": "London?"}, {"role": "assistant", "content": "Its clock is Big"}]
    api.usual, engine = stream(chunk(" Ben", "stop")), connect().engine
    assert next(engine.generate([Job(chat, engine.encode(chat), Sampling())])).text == b" Ben"
    if owner in ("vllm", "llamacpp"):
        assert tokenizer.decode(api.bodies[0]["prompt"]).endswith("<|im_start|>assistant\nIts clock is Big")
    else:
        assert api.bodies[0]["messages"] == chat
    assert ("may start a new reply" in caplog.text) == (owner == "other")


def test_the_plug_ins_refusal_is_an_error_and_no_weaker_style(api, connect, home, narrator):
    narrator.save(name="narrator")
    refusal = stream(chunk("[Refused by penname] Save it again.", "stop"))
    api.models, api.script = owned_by("vllm"), [vllm([]), vllm(["narrator"]), refusal]
    with pytest.raises(PennameError, match="Save it again"):
        connect().write("Hi", Style.load("narrator"))
