"""The Responses API, through the official client."""

import json

import openai
import pytest
from openai.types.responses import Response, ResponseStreamEvent
from pydantic import TypeAdapter

ASK = "Describe a train."


def test_a_response_is_what_the_library_writes(server, rote, seafarer):
    chat = [{"role": "system", "content": "Be kind."}, {"role": "user", "content": ASK}]
    expected = rote.write(chat, seafarer, temperature=0, max_tokens=4)
    raw = server.openai.responses.with_raw_response.create(
        model="seafarer", instructions="Be kind.", input=ASK, temperature=0, max_output_tokens=4
    )
    response = Response.model_validate_json(raw.text)
    assert server.engine.batches[-1][0].prompt == rote.engine.jobs[-2].prompt
    assert (response.output_text, response.model) == (expected.text, "seafarer")
    assert (response.status, response.incomplete_details.reason) == ("incomplete", "max_output_tokens")
    assert (response.usage.input_tokens, response.usage.output_tokens) == (expected.prompt_tokens, 4)


def test_a_stream_has_the_events_of_the_api_in_order(server, rote):
    ask = {"model": rote.model, "input": ASK, "temperature": 0}
    with server.openai.responses.stream(**ask, extra_body={"stop": "train"}) as stream:
        deltas = [event.delta for event in stream if event.type == "response.output_text.delta"]
        assert stream.get_final_response().output_text == "".join(deltas) != ""

    lines = server.http.post("/v1/responses", json=ask | {"stream": True, "max_output_tokens": 1}).text
    fields = [line.split(": ", 1)[1] for line in lines.splitlines() if line.startswith(("event", "data"))]
    events = [TypeAdapter(ResponseStreamEvent).validate_python(json.loads(data)) for data in fields[1::2]]
    assert [event.type for event in events] == fields[::2]
    assert [event.sequence_number for event in events] == list(range(9))
    assert [event.type.removeprefix("response.") for event in events] == [
        *("created", "in_progress", "output_item.added", "content_part.added", "output_text.delta"),
        *("output_text.done", "content_part.done", "output_item.done", "incomplete"),
    ]


def test_earlier_output_and_tool_items_can_be_sent_back(server, rote):
    first = server.openai.responses.create(model=rote.model, input=ASK, max_output_tokens=1)
    server.openai.responses.create(
        model=rote.model,
        input=[
            {"role": "user", "content": [{"type": "input_text", "text": ASK}]},
            {"type": "reasoning", "id": "r", "summary": []},
            *first.output,
            {"type": "function_call", "call_id": "a", "name": "clock", "arguments": "{}"},
            {"type": "function_call_output", "call_id": "a", "output": "noon"},
        ],
        tools=[{"type": "function", "name": "clock", "parameters": {}}],
        max_output_tokens=1,
    )
    assert [tuple(message.values()) for message in server.engine.batches[-1][0].prompt] == [
        ("user", ASK),
        ("assistant", first.output_text),
        ("user", "Result of clock({}):\nnoon"),
    ]


def test_an_earlier_reply_can_be_named_unless_it_was_not_to_be_stored(server, rote):
    def go_on_from(**more):
        first = server.openai.responses.create(
            model=rote.model, input=ASK, reasoning={"summary": "auto"}, **more
        )
        earlier = {"type": "item_reference", "id": first.output[0].id}
        said = [{"role": "user", "content": ASK}, earlier, {"role": "user", "content": "Go on."}]
        server.openai.responses.create(model=rote.model, input=said)
        return first.output_text

    text = go_on_from()
    assert server.engine.batches[-1][0].prompt[1] == {"role": "assistant", "content": text}
    with pytest.raises(openai.BadRequestError, match="no longer has"):
        go_on_from(store=False)


@pytest.mark.parametrize(
    ("extra", "named"),
    [
        ({"previous_response_id": "resp_1"}, "whole conversation"),
        ({"background": True}, "background"),
        ({"tool_choice": "required"}, "tool_choice"),
        ({"text": {"format": {"type": "json_schema", "name": "Port", "schema": {}}}}, "text.format"),
        ({"text": {"verbosity": "low"}}, "verbosity"),
        ({"input": [{"type": "item_reference", "id": "a"}]}, "no longer has"),
        ({"input": [{"type": "web_search_call", "id": "a"}]}, "web_search_call"),
        ({"input": [{"role": "user", "content": [{"type": "input_image"}]}]}, "input_image"),
        ({"input": []}, "input"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(server, rote, extra, named):
    with pytest.raises(openai.BadRequestError, match=named):
        server.openai.responses.create(model=rote.model, input=ASK, stream=True, extra_body=extra)


def test_a_failure_in_a_stream_is_raised_by_the_client(server, rote):
    server.engine.poison = [{"role": "user", "content": ASK}]
    with pytest.raises(openai.APIError, match="The server failed"):
        list(server.openai.responses.create(model=rote.model, input=ASK, stream=True))
