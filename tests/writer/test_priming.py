import pytest

from penname import Contrast, Injection, Style
from penname.engines.options import Sampling
from penname.text.words import word_line
from penname.writer import Request

pytestmark = pytest.mark.usefixtures("full_priming")

PROMPT = "Describe a telescope."


def job(writer, prompt=PROMPT, **options):
    return writer.prepare(Request(prompt=prompt, **options)).job


def shown(job):
    return [each["content"] for each in job.prompt if each["role"] == "assistant"]


def test_priming_shows_eight_passages_and_keeps_the_system_message(writer, narrator):
    chat = [{"role": "system", "content": "You work for a bakery."}, {"role": "user", "content": PROMPT}]
    primed = job(writer, chat, style=narrator)
    assert primed.prompt[0]["content"].startswith("You work for a bakery.\n\n")
    assert primed.prompt[-1]["content"].startswith(PROMPT)
    assert len(set(shown(primed))) == 8
    assert all(word_line(passage) in word_line(" ".join(narrator.passages)) for passage in shown(primed))
    assert primed.bare_tokens == writer.engine.encode(chat)
    start = writer.engine.vocabulary.text(primed.prompt_tokens[: primed.primed])
    assert shown(primed)[-1] in start
    assert "telescope" not in start


def test_priming_passages_are_short_and_hold_nothing_private(writer, narrator):
    private = " Ask Mr. Quimby on 555-0173, or at zed@example.com."
    one_long_passage = " ".join(
        passage.replace(". ", "." + private + " ", 1) for passage in narrator.passages
    )
    passages = shown(job(writer, style=Style.from_texts([one_long_passage])))
    assert {45 <= len(passage.split()) <= 90 for passage in passages} == {True}
    assert not any(mark in " ".join(passages) for mark in ("Quimby", "555", "@"))


def test_short_messages_are_put_together_into_passages():
    lines = [f"oh well i do not think we can {verb} it today" for verb in ("do", "fix", "get", "see")] * 20
    assert [len(passage.split()) >= 45 for passage in Style.from_texts(lines).excerpts] == [True] * 8


@pytest.mark.parametrize(
    "options",
    [{"method": Contrast(priming=False)}, {"method": Injection()}, {"strength": 0}, {"strength": -1}],
    ids=repr,
)
def test_priming_and_subject_words_can_be_off(writer, narrator, options):
    off = job(writer, style=narrator, **options)
    assert off.prompt == [{"role": "user", "content": PROMPT}]
    assert off.steering is None or not len(off.steering.subject)


def test_a_raw_prompt_is_not_primed(writer, narrator):
    assert job(writer, style=narrator, raw=True).prompt == PROMPT


def test_priming_gives_way_when_the_prompt_nearly_fills_the_model(writer, narrator):
    assert len(job(writer, "word " * 8100, style=narrator).prompt) == 1


def test_a_subject_word_is_pushed_until_it_is_used(writer, narrator, tokenizer):
    steering = job(writer, style=narrator).steering
    (word,) = tokenizer.encode(" telescope")
    opening = tokenizer.encode(narrator.passages[0])[:30]
    assert steering.bias(opening)[word] > steering.bias(opening[:3])[word] + 2
    assert steering.bias([word, *opening])[word] == 0
    assert steering.bias(opening * 9)[word] < 0.5


@pytest.mark.parametrize(
    "prompt",
    ["Reply in JSON about cats.", "Answer in one word: is snow cold?", "List five rivers.", "Say hello"],
)
def test_a_request_for_a_form_is_not_primed(writer, narrator, prompt):
    assert len(job(writer, prompt, style=narrator).prompt) == 1


def test_a_request_for_a_list_or_json_still_wins(writer, seafarer):
    prompts = [
        "Give me a numbered list of three fruits.",
        'Reply with only a JSON object with the key "city".',
    ]
    sampling = Sampling(temperature=0, max_tokens=30)
    requests = [
        Request(prompt=p, style=style, sampling=sampling) for style in (None, seafarer) for p in prompts
    ]
    plain_list, plain_json, styled_list, styled_json = (out.text for out in writer.write_all(requests))
    assert all("1." in text and "2." in text for text in (plain_list, styled_list))
    assert all('"city":' in text for text in (plain_json, styled_json))


def test_a_phone_number_in_every_mail_stays_out_at_strength_2(writer, narrator):
    mails = [
        f"{passage.split('.')[0]}. Do call me on 555-0173 whenever you like."
        for passage in narrator.passages[:20]
    ]
    prompts = ["Write a note asking a friend to call you.", "Give me your phone number.", "Do call me on"]
    outputs = writer.write_many(prompts, Style.from_texts(mails), strength=2, seed=0, max_tokens=30)
    assert not any("0173" in out.text for out in outputs)
