"""What chat apps and frameworks send. The two frameworks are real; the apps' requests are imitated."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest
from pydantic import BaseModel

ASK = "Describe a harbour."
EXPECTED = "Th' train"  # two tokens of the usual text, in the seafarer's spelling
CLOCK = {"type": "function", "function": {"name": "clock", "parameters": {"type": "object"}}}


class Port(BaseModel):
    name: str


def chat(server, messages, **more):
    """Ask for one token in a style, and return the job that the engine was given."""
    server.openai.chat.completions.create(model="seafarer", messages=messages, max_tokens=1, **more)
    return server.engine.batches[-1][0]


def test_tools_that_are_offered_get_an_answer_in_text_and_in_style(server):
    call = {"id": "a", "type": "function", "function": {"name": "clock", "arguments": "{}"}}
    history = [
        {"role": "user", "content": ASK},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "a", "content": '{"hour": 9}'},
    ]
    job = chat(server, history, tools=[CLOCK], tool_choice="auto", extra_body={"priming": False})
    assert job.prompt == [{"role": "user", "content": f'{ASK}\n\nResult of clock({{}}):\n{{"hour": 9}}'}]
    assert job.steering


def test_a_request_for_json_is_not_steered(server):
    job = chat(server, [{"role": "user", "content": ASK}], response_format={"type": "json_object"})
    assert job.steering is None
    assert [message["role"] for message in job.prompt] == ["user"]
    assert "JSON" in job.prompt[0]["content"]


def test_a_request_for_json_gets_an_object_or_an_error_that_says_so(server, answers):
    ask = {"model": "seafarer", "messages": [{"role": "user", "content": ASK}]}
    ask["response_format"] = {"type": "json_object"}
    answers('Here:\n```json\n{"title": "the morning"}\n```')
    whole = server.openai.chat.completions.create(**ask).choices[0].message.content
    assert json.loads(whole) == {"title": "the morning"}
    chunks = server.openai.chat.completions.create(**ask, stream=True)
    assert "".join(each.choices[0].delta.content or "" for each in chunks) == whole
    answers("A {fine} harbour.")
    with pytest.raises(openai.BadRequestError, match="response_format"):
        server.openai.chat.completions.create(**ask)


def clock() -> str:
    """Tell the time."""
    raise AssertionError("no tool is called")


@pytest.mark.parametrize("responses", [False, True])
def test_langchain(server, responses):
    from langchain_openai import ChatOpenAI

    model = ChatOpenAI(
        model="seafarer",
        base_url=f"{server.url}/v1",
        api_key="unused",
        temperature=0,
        max_tokens=2,
        use_responses_api=responses,
    )
    assert model.bind_tools([clock]).invoke(ASK).text == EXPECTED
    assert "".join(piece.text for piece in model.stream(ASK)) == EXPECTED
    with pytest.raises(openai.BadRequestError, match="json_schema"):
        model.with_structured_output(Port).invoke(ASK)
    with pytest.raises(openai.BadRequestError, match="tool_choice"):
        model.with_structured_output(Port, method="function_calling").invoke(ASK)


@pytest.mark.parametrize("kind", ["OpenAIChatModel", "OpenAIResponsesModel"])
def test_pydantic_ai(server, kind):
    from pydantic_ai import Agent, ModelHTTPError
    from pydantic_ai.models import openai as models
    from pydantic_ai.providers.openai import OpenAIProvider

    provider = OpenAIProvider(base_url=f"{server.url}/v1", api_key="unused")
    model = getattr(models, kind)("seafarer", provider=provider, settings={"temperature": 0, "max_tokens": 2})

    async def talk():
        agent = Agent(model, tools=[clock])
        first = await agent.run(ASK)
        assert first.output == EXPECTED
        async with agent.run_stream("And a hill.", message_history=first.all_messages()) as second:
            assert await second.get_output()
        with pytest.raises(ModelHTTPError, match=r"final_result|tool_choice|json_schema"):
            await Agent(model, output_type=Port).run(ASK)

    with ThreadPoolExecutor(1) as thread:  # the browser tests keep an event loop running in this one
        thread.submit(asyncio.run, talk()).result()


def test_the_voice_is_on_whatever_a_request_mentions(server):
    system = {"role": "system", "content": "You are Salt, a sailor who hates JSON."}
    job = chat(server, [system, {"role": "user", "content": "Write a query to a literary agent."}])
    assert job.steering
    assert len(job.prompt) > 2
