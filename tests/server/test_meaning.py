"""Their message, what is kept out, the brief, and what a finished reply says of itself."""

import json

import openai
import pytest

NOTES = "Write a note asking Tom to feed the cat on 12 June."
WHOLE, PARTIAL = "Tom, please feed the cat on 12 June.", "Tom, please feed the cat."
both_ways = pytest.mark.parametrize("stream", [False, True])


@pytest.fixture
def ask(server, rote):
    """Ask by the official client. Gives the text and penname's own fields; `seen` gains each piece."""

    def ask(route, prompt, *, stream=False, seen=None, **more):
        seen = [] if seen is None else seen
        given = {"model": rote.model, "stream": stream, "extra_body": more}
        chat = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
        if route == "responses":
            done = server.openai.responses.create(input=chat, **given)
            for event in done if stream else ():
                seen += [event.delta] if event.type == "response.output_text.delta" else []
                done = getattr(event, "response", done)
            part = done.output[0].content[0]
            return "".join(seen) if stream else part.text, part.model_extra
        if route == "completions":
            done = server.openai.completions.create(prompt=prompt, **given)
        else:
            done = server.openai.chat.completions.create(messages=chat, **given)
        for chunk in done if stream else [done]:
            [choice] = chunk.choices
            text = (
                choice.text
                if route == "completions"
                else (choice.delta if stream else choice.message).content
            )
            seen += [text] if text else []
        return "".join(seen), choice.model_extra

    return ask


@both_ways
@pytest.mark.parametrize("route", ["chat", "responses"])
def test_a_reply_tells_what_was_understood_and_what_it_lacks_or_adds(
    ask, server, answers, reads, route, stream
):
    reads("the cat", to="Tom", hide=["Helen"], say=["feed the cat on 12 June"])
    answers("Tom, please feed the cat on 19 July.")
    more = {"reply_to": "Can I help at all?", "keep_out": ["the offer"], "seed": 7}
    text, own = ask(route, f"{NOTES} I am away with Helen, but hush.", stream=stream, **more)
    assert text == "Tom, please feed the cat on 19 July."
    assert (own["missing"], own["added"], own["seed"], own["strength"]) == (["12 June"], ["19 July"], 7, 1)
    assert (own["brief"]["to"], own["brief"]["points"]) == ("Tom", ["feed the cat on 12 June"])
    assert own["brief"]["keep_out"] == ["the offer", "Helen"]
    shown = str(server.engine.batches[-1][0].prompt)
    assert ("Can I help at all?" in shown, "Helen" in shown) == (True, False)


@pytest.mark.parametrize("route", ["chat", "responses"])
def test_with_no_brief_the_prompt_is_answered_as_it_stands(ask, server, reads, route):
    reads("the cat", to="Tom", say=["feed the cat"])
    assert ask(route, NOTES, brief=False)[1]["brief"]["kind"] is None
    assert server.engine.batches[0][0].prompt == [{"role": "user", "content": NOTES}]


@both_ways
def test_a_reply_that_lacks_a_fact_is_tried_again(ask, answers, stream):
    takes = iter([PARTIAL, WHOLE])
    answers(lambda prompt: next(takes))
    text, own = ask("chat", NOTES, stream=stream)
    assert (text, own["missing"]) == (WHOLE, [])


@both_ways
@pytest.mark.parametrize("route", ["chat", "responses", "completions"])
def test_if_no_take_is_clean_there_is_an_error_and_no_text(ask, answers, route, stream):
    answers("I am off to see Helen.")
    seen = []
    with pytest.raises(openai.APIError, match="stay out") as failure:
        ask(route, "Say where I am.", stream=stream, seen=seen, keep_out="Helen")
    assert (seen, failure.value.code) == ([], "keep_out_failed")
    assert "Helen" not in failure.value.message
    assert stream or failure.value.status_code == 422


@pytest.mark.parametrize(
    ("route", "more", "said"),
    [
        ("completions", {"reply_to": "Hello?"}, "Cannot reply"),
        ("chat", {"keep_out": [1]}, "keep_out"),
        ("chat", {"keep_out": ["a"] * 1000}, "Cannot keep out"),
        ("responses", {"reply_to": "word " * 9000}, "limit"),
    ],
)
def test_a_bad_field_is_refused_before_the_stream_begins(ask, route, more, said):
    with pytest.raises(openai.BadRequestError, match=said):
        ask(route, NOTES, stream=True, **more)


def test_a_silent_stream_says_what_is_being_done(server):
    server.engine.hold()
    body = {"messages": [{"role": "user", "content": "Hello."}], "stream": True}
    with server.http.stream("POST", "/v1/chat/completions", json=body) as answer:
        lines = answer.iter_lines()
        assert ": writing" in lines
        server.engine.release()
        assert "data: [DONE]" in lines


@both_ways
@pytest.mark.parametrize("route", ["chat", "responses"])
def test_a_chat_that_ends_with_the_assistants_words_is_continued(
    ask, server, tokenizer, answers, route, stream
):
    begun = "It is a port, and its best known hill is Arthur's"
    chat = [{"role": "user", "content": "Tell me about Leith."}, {"role": "assistant", "content": begun}]
    answers(" Seat.")
    text, own = ask(route, chat, stream=stream, style="narrator")
    assert (text, own["missing"]) == (" Seat.", [])
    assert tokenizer.decode(server.engine.batches[-1][0].prompt_tokens).endswith(f"assistant\n{begun}")


def test_a_json_object_that_the_chat_began_is_continued(ask, server, answers):
    chat = [{"role": "user", "content": "Name a port."}, {"role": "assistant", "content": '{"port":'}]
    answers(' "Leith"} There you are.')
    text, _ = ask("chat", chat, response_format={"type": "json_object"}, continue_final_message=True)
    assert json.loads(chat[-1]["content"] + text) == {"port": "Leith"}
    assert server.engine.batches[-1][0].prompt[-1] == chat[-1]


@both_ways
def test_speech_has_its_own_style(ask, server, answers, seafarer, stream):
    answers('The mate rose. "Mind the rope and the sail," he said to the boy.')
    before, spoken, after = ask("chat", "Tell a tale.", stream=stream, speech="seafarer", seed=0)[0].split(
        '"'
    )
    assert (before, after) == ("The mate rose. ", " he said to the boy.")
    assert "th'" in spoken
    [job] = server.engine.batches[-1]
    assert (job.steering, [style.digest for style, _ in job.speech.styles]) == (None, [seafarer.digest])
