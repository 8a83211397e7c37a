"""The official client, against the real server."""

import json

import openai
import pytest
from server.conftest import USUAL

HELLO = [{"role": "user", "content": "Describe a train."}]
COUNTING = "one, two, three, four,"


def joined(chunks):
    return "".join(chunk.choices[0].text for chunk in chunks)


def test_every_style_is_a_model_beside_the_base_model(server, rote, narrator):
    narrator.save(name="mine")
    names = [model.id for model in server.openai.models.list()]
    styles = ["assistant", "mine", "narrator", "seafarer"]
    assert names == [rote.model, *styles, *(f"{name}:rewrite" for name in styles)]
    assert [server.openai.models.retrieve(name).id for name in names] == names


def test_a_chat_is_what_the_library_writes_streamed_or_not(serve, writer, seafarer):
    server = serve(writer)
    expected = writer.write(HELLO, seafarer, seed=1, max_tokens=5)
    ask = {"model": "seafarer", "messages": HELLO, "seed": 1, "max_tokens": 5}
    whole = server.openai.chat.completions.create(**ask)
    assert (whole.object, whole.model) == ("chat.completion", "seafarer")
    assert whole.choices[0].message.content == expected.text
    assert whole.choices[0].finish_reason == expected.finish_reason
    assert whole.usage.prompt_tokens == expected.prompt_tokens
    assert whole.usage.total_tokens == expected.prompt_tokens + expected.completion_tokens

    *chunks, last = server.openai.chat.completions.create(
        **ask, stream=True, stream_options={"include_usage": True}
    )
    assert chunks[0].choices[0].delta.role == "assistant"
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == expected.text
    assert [chunk.choices[0].finish_reason for chunk in chunks[-2:]] == [None, expected.finish_reason]
    assert (last.choices, last.usage) == ([], whole.usage)


def test_a_stream_ends_before_a_stop_string_that_spans_tokens(server, rote, answers):
    answers(" five, six, seven, eight")
    ask = {"model": rote.model, "prompt": COUNTING, "temperature": 0, "max_tokens": 12, "stop": "ix, sev"}
    whole = server.openai.completions.create(**ask).choices[0]
    assert (whole.text, whole.finish_reason) == (" five, s", "stop")
    assert joined(server.openai.completions.create(**ask, stream=True)) == whole.text


def test_a_stream_keeps_characters_whole(server, rote, tokenizer, answers):
    assert len(tokenizer.encode("🦀")) > 1
    answers("🦀🦀")
    ask = {"model": rote.model, "prompt": "🦀"}
    assert server.openai.completions.create(**ask).choices[0].text == "🦀🦀"
    assert joined(server.openai.completions.create(**ask, stream=True)) == "🦀🦀"


def test_a_stream_has_the_same_respelled_words_and_spans(server, answers):
    answers(" of the sea.")
    ask = {"model": "seafarer", "prompt": "It lay at the bottom", "temperature": 0, "max_tokens": 4}
    whole = server.openai.completions.create(**ask, extra_body={"spans": True}).choices[0]
    assert whole.text.startswith(" o' ")
    assert "".join(span["text"] for span in whole.spans) == whole.text
    assert any(span["plain"] == "of" for span in whole.spans)
    chunks = list(server.openai.completions.create(**ask, extra_body={"spans": True}, stream=True))
    assert (joined(chunks), chunks[-1].choices[0].spans) == (whole.text, whole.spans)


def test_live_spans_come_with_their_text(server, answers):
    answers(" of a deep well, and over it the month and the moon went by.")
    ask = {"model": "seafarer", "prompt": "It lay at the bottom", "temperature": 0, "max_tokens": 16}
    ask["stop"] = "he moon"  # so that part of a word is held back

    def by_character(spans):
        return [(character, span["push"], span["plain"]) for span in spans for character in span["text"]]

    whole = server.openai.completions.create(**ask, extra_body={"spans": True}).choices[0]
    stream = server.openai.completions.create(**ask, extra_body={"spans": "live"}, stream=True)
    *choices, last = (chunk.choices[0] for chunk in stream)
    assert len(choices) > 2
    assert all("".join(span["text"] for span in choice.spans) == choice.text for choice in choices)
    assert by_character(span for choice in choices for span in choice.spans) == by_character(whole.spans)
    assert "spans" not in last.model_extra


def test_choices_follow_their_prompts_and_count_each_prompt_once(server, rote, tokenizer, answers):
    answers(lambda prompt: f" {prompt.split()[-1]} again")
    prompts = ["My favourite", "Yesterday I saw"]
    done = server.openai.completions.create(model=rote.model, prompt=prompts, n=2, seed=5, max_tokens=2)
    assert [choice.index for choice in done.choices] == [0, 1, 2, 3]
    assert [choice.text for choice in done.choices] == [" favourite again"] * 2 + [" saw again"] * 2
    assert [job.sampling.seed for job in server.engine.batches[-1]] == [5, 6, 5, 6]
    assert done.usage.prompt_tokens == sum(len(tokenizer.encode(prompt)) for prompt in prompts)
    assert done.usage.completion_tokens == 8


@pytest.mark.parametrize(
    ("style", "weights"),
    [
        ("narrator=0.7, seafarer=-0.3", [0.7, -0.3]),
        ({"narrator": 0.7, "seafarer": 0.3}, [0.7, 0.3]),
        ("narrator,seafarer", [0.5, 0.5]),
    ],
)
def test_extra_fields_give_a_blend_a_strength_and_a_method(server, rote, narrator, seafarer, style, weights):
    extra = {"style": style, "strength": 0.5, "method": "scaling"}
    server.openai.completions.create(model=rote.model, prompt="It", max_tokens=1, extra_body=extra)
    steering = server.engine.batches[-1][0].steering
    assert [(each.passages, weight) for each, weight in steering.styles] == [
        (narrator.passages, weights[0]),
        (seafarer.passages, weights[1]),
    ]
    assert (steering.strength, type(steering.method).__name__) == (0.5, "Scaling")


def test_the_sampling_fields_reach_the_sampler(server):
    asked = {"frequency_penalty": 0.5, "presence_penalty": -0.5, "repetition_penalty": 1.1, "min_p": 0.1}
    server.http.post("/v1/completions", json={"prompt": "It", "logit_bias": {"5": -100}, **asked})
    sampling = server.engine.batches[-1][0].sampling
    assert {name: getattr(sampling, name) for name in asked} == asked
    assert sampling.logit_bias == {5: -100}
    server.http.post("/v1/completions", json={"prompt": "It", "max_tokens": 1, "repeat_penalty": 1.2})
    assert server.engine.batches[-1][0].sampling.repetition_penalty == 1.2


def test_what_chat_apps_send_is_accepted(server, rote):
    done = server.openai.chat.completions.create(
        model=rote.model,
        messages=[
            {"role": "developer", "content": "Be brief."},
            {"role": "assistant", "content": None, "tool_calls": [], "refusal": None},
            {
                "role": "user",
                "name": "a",
                "content": [{"type": "text", "text": "A"}, {"type": "text", "text": "B"}],
            },
        ],
        max_completion_tokens=1,
        user="someone",
        frequency_penalty=0,
        presence_penalty=0.0,
        logit_bias={},
        n=None,
        stop=[],
        tools=[],
        tool_choice="auto",
        logprobs=False,
        response_format={"type": "text"},
        temperature=None,
    )
    assert done.usage.completion_tokens == 1
    assert [tuple(message.values()) for message in server.engine.batches[-1][0].prompt] == [
        ("system", "Be brief."),
        ("user", "A\nB"),
    ]


@pytest.mark.parametrize(
    "extra",
    [
        {"chat_template_kwargs": {"enable_thinking": False}, "think": False, "top_k": -1},
        {"reasoning": {"effort": "none", "exclude": True, "summary": None}, "include_reasoning": True},
        {"thinking": {"type": "disabled"}, "max_tokens": -1, "keep_alive": "5m"},
        {"typical_p": 1.0, "mirostat": 0, "top_a": 0.0, "ignore_eos": False, "add_generation_prompt": True},
    ],
)
def test_other_servers_fields_are_accepted_if_they_ask_for_nothing(server, rote, extra):
    done = server.openai.chat.completions.create(model=rote.model, messages=HELLO, extra_body=extra)
    assert done.choices[0].message.content == USUAL
    assert (server.engine.batches[-1][0].sampling.top_k == 0) == ("top_k" in extra)


@pytest.mark.parametrize(
    ("extra", "named"),
    [
        ({"frequency_penalty": 3}, "frequency_penalty"),
        ({"logit_bias": {"100000": 1}}, "from 0 to 49151"),
        ({"logit_bias": {"-1": 1}}, "logit_bias"),
        ({"logit_bias": {"the": 1}}, "logit_bias"),
        ({"logit_bias": {"5": 101}}, "logit_bias"),
        ({"logprobs": True}, "logprobs"),
        ({"logprobs": 0}, "logprobs"),
        ({"tool_choice": "required"}, "tool_choice"),
        ({"tool_choice": {"type": "function", "function": {"name": "clock"}}}, "tool_choice"),
        ({"function_call": {"name": "clock"}}, "function_call"),
        ({"response_format": {"type": "json_schema", "json_schema": {"name": "Port"}}}, "response_format"),
        ({"response_format": {"type": "json_object", "schema": {"type": "object"}}}, "response_format"),
        ({"strenght": 2}, "strenght"),
        ({"breif": False}, "breif"),
        ({"think": True}, "think"),
        ({"chat_template_kwargs": {"enable_thinking": True}}, "chat_template_kwargs.enable_thinking"),
        ({"reasoning": {"effort": "high", "summary": "auto"}}, "reasoning.effort"),
        ({"top_k": -2}, "top_k"),
        ({"continue_final_message": True}, "continue_final_message"),
        ({"messages": [{"role": "user", "content": [{"type": "image_url"}]}]}, "image_url"),
        ({"messages": [{"role": "assistant", "audio": {"id": "sound"}}]}, "sound"),
        ({"messages": []}, "messages"),
        ({"messages": [{"role": "user", "content": "word " * 9000}]}, "limit"),
        ({"strength": 11}, "strength"),
        ({"method": "magic"}, "method"),
        ({"style": "narrator=much"}, "weight"),
        ({"style": "narrator," * 8 + "seafarer"}, "up to 8"),
        ({"style": {}}, "1 to 8"),
        ({"messages": [{"role": "user", "text": "Hello"}]}, "no content"),
        ({"style": "narrator=nan"}, "weight"),
        ({"max_tokens": 0}, "max_tokens"),
        ({"stop": ["."] * 17}, "at most 16"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(server, rote, extra, named):
    with pytest.raises(openai.BadRequestError) as refusal:
        server.openai.chat.completions.create(model=rote.model, messages=HELLO, stream=True, extra_body=extra)
    assert named in refusal.value.body["message"]
    assert refusal.value.type == "invalid_request_error"


def test_an_unknown_model_is_not_found(server):
    with pytest.raises(openai.NotFoundError) as refusal:
        server.openai.chat.completions.create(model="nobody", messages=HELLO)
    assert (refusal.value.code, refusal.value.param) == ("model_not_found", "model")


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"\xff",
        b"[" * 100_000,
        b'{"prompt": "a", "strength": NaN}',
        rb'{"prompt": "a", "\ud800": 1}',
    ],
    ids=lambda body: repr(body[:40]),
)
def test_a_malformed_body_gets_the_error_shape(server, body):
    answer = server.http.post("/v1/completions", content=body, headers={"Content-Type": "application/json"})
    assert answer.status_code == 400
    assert set(answer.json()["error"]) == {"message", "type", "param", "code"}


@pytest.mark.parametrize("field", ["prompt", "text", "model", "style", "stop"])
def test_half_a_surrogate_pair_is_no_server_error(server, field):
    path, body = (
        ("/v1/rewrite", {}) if field == "text" else ("/v1/completions", {"prompt": "a", "max_tokens": 1})
    )
    content = json.dumps(body | {field: "a\ud83e"})
    assert (
        server.http.post(path, content=content, headers={"Content-Type": "application/json"}).status_code
        < 500
    )
