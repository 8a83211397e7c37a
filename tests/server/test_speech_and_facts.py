"""The field `speech` of a request and the field `missing` of a reply, over words that the test chooses."""

import pytest
from server.conftest import serving

from penname import Writer

NOTE = [{"role": "user", "content": "Write a note asking Tom to feed the cat on 12 June."}]
WHOLE, PARTIAL = "Tom, please feed the cat on 12 June.", "Tom, please feed the cat."


@pytest.fixture
def chat(scripted):
    """The text and the `missing` of a reply."""

    def ask(messages, *, stream=False, **more):
        done = server.openai.chat.completions.create(
            model=scripted.name, messages=messages, seed=0, stream=stream, extra_body=more
        )
        if not stream:
            return done.choices[0].message.content, done.choices[0].missing
        choices = [chunk.choices[0] for chunk in done]
        return "".join(choice.delta.content or "" for choice in choices), choices[-1].missing

    with serving(Writer(scripted)) as server:
        yield ask


@pytest.mark.parametrize("stream", [False, True])
def test_speech_has_its_own_style(chat, scripted, seafarer, stream):
    scripted.answer = lambda prompt: 'The mate rose. "Mind the rope and the sail," he said to the boy.'
    text, _ = chat([{"role": "user", "content": "Tell a tale."}], stream=stream, speech="seafarer")
    before, spoken, after = text.split('"')
    assert (before, after) == ("The mate rose. ", " he said to the boy.")
    assert "th'" in spoken
    [job] = scripted.jobs
    assert (job.steering, [style.digest for style, _ in job.speech.styles]) == (None, [seafarer.digest])


def test_a_reply_that_lacks_a_fact_is_tried_again(chat, scripted):
    scripted.answer = lambda prompt: PARTIAL if prompt == NOTE else WHOLE
    assert chat(NOTE) == (WHOLE, [])


@pytest.mark.parametrize(("stream", "tries"), [(False, 3), (True, 1)])
def test_what_is_still_lacking_is_named(chat, scripted, stream, tries):
    scripted.answer = lambda prompt: PARTIAL
    assert chat(NOTE, stream=stream) == (PARTIAL, ["12 June"])
    assert len(scripted.jobs) == tries
