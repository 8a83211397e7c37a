"""The field `speech` of a request and the field `missing` of a reply, over words that the test chooses."""

import pytest

NOTE = [{"role": "user", "content": "Write a note asking Tom to feed the cat on 12 June."}]
WHOLE, PARTIAL = "Tom, please feed the cat on 12 June.", "Tom, please feed the cat."


@pytest.fixture
def chat(server, rote):
    """The text and the `missing` of a reply."""

    def ask(messages, *, stream=False, **more):
        done = server.openai.chat.completions.create(
            model=rote.model, messages=messages, seed=0, stream=stream, extra_body=more
        )
        if not stream:
            return done.choices[0].message.content, done.choices[0].missing
        choices = [chunk.choices[0] for chunk in done]
        return "".join(choice.delta.content or "" for choice in choices), choices[-1].missing

    return ask


@pytest.mark.parametrize("stream", [False, True])
def test_speech_has_its_own_style(chat, server, answers, seafarer, stream):
    answers('The mate rose. "Mind the rope and the sail," he said to the boy.')
    text, _ = chat([{"role": "user", "content": "Tell a tale."}], stream=stream, speech="seafarer")
    before, spoken, after = text.split('"')
    assert (before, after) == ("The mate rose. ", " he said to the boy.")
    assert "th'" in spoken
    [job] = server.engine.batches[-1]
    assert (job.steering, [style.digest for style, _ in job.speech.styles]) == (None, [seafarer.digest])


def test_a_reply_that_lacks_a_fact_is_tried_again(chat, answers):
    takes = iter([PARTIAL, WHOLE])
    answers(lambda prompt: next(takes))
    assert chat(NOTE) == (WHOLE, [])


@pytest.mark.parametrize("stream", [False, True])
def test_what_is_still_lacking_is_named(chat, server, answers, stream):
    answers(PARTIAL)
    assert chat(NOTE, stream=stream) == (PARTIAL, ["12 June"])
    assert sum(map(len, server.engine.batches)) == 3
