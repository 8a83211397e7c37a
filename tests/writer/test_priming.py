"""What the writing pass is shown."""

from dataclasses import replace

import pytest

from penname import Contrast, Injection, Style, Writer

pytestmark = pytest.mark.usefixtures("full_priming")

PROMPT = "Describe a telescope."


def shown(job):
    return [each["content"] for each in job.prompt if each["role"] == "assistant"]


def constant(job, scripted):
    return scripted.vocabulary.text(job.prompt_tokens[: job.primed])


def test_each_of_eight_passages_is_one_piece_of_the_sample(job, narrator):
    passages = shown(job(style=narrator))
    assert len(set(passages)) == 8
    paragraphs = [text.replace('"', "") for text in narrator.plain_passages]
    assert all(any(passage in paragraph for paragraph in paragraphs) for passage in passages)


def test_the_priming_is_the_same_under_any_system_message_and_holds_nothing_of_the_user(
    job, scripted, narrator
):
    chats = [
        [{"role": "system", "content": f"Today is {day}."}, {"role": "user", "content": PROMPT}]
        for day in ("Monday", "Tuesday")
    ]
    monday, tuesday, none = (job(chat, narrator) for chat in [*chats, PROMPT])
    assert constant(monday, scripted) == constant(tuesday, scripted) == constant(none, scripted)
    assert shown(monday)[-1] in constant(monday, scripted)
    assert monday.prompt[-1]["content"].startswith(f"Today is Monday.\n\n{PROMPT}")
    assert monday.bare_primed == tuesday.bare_primed == none.bare_primed > 0
    assert "Monday" not in scripted.vocabulary.text(monday.bare_tokens[: monday.bare_primed])


def test_our_own_words_end_every_turn_alike_and_never_reach_a_reply(job, scripted, seafarer):
    primed = job("Rewrite this politely: send me the file.", seafarer)
    asked, _, reminder = primed.prompt[-1]["content"].partition("\n\n")
    assert asked == "Rewrite this politely: send me the file."
    assert all(turn["content"].endswith(reminder) for turn in primed.prompt[1::2])
    for ours in (reminder, reminder.strip("()"), primed.prompt[0]["content"]):
        scripted.answer = lambda prompt, ours=ours: f"Kindly send it. {ours}"
        assert "".join(Writer(scripted).stream(asked, seafarer)) == "Kindly send it. "


def test_priming_passages_are_short_and_hold_nothing_private(job, narrator):
    private = " Ask Mr. Quimby on 555-0173, or at zed@example.com."
    one_long_passage = " ".join(text.replace(". ", f".{private} ", 1) for text in narrator.passages)
    passages = shown(job(style=Style.from_texts([one_long_passage])))
    assert {25 <= len(passage.split()) <= 90 for passage in passages} == {True}
    assert not any(mark in " ".join(passages) for mark in ("Quimby", "555", "@"))


def test_a_novels_narration_may_be_shown_and_a_diarys_may_not():
    told = "She had pawned the ring that morning, and the shame of it would not leave her for a moment."
    speeches = [f'"It is {how}, is it not, and you know it," said he.' for how in ("late", "cold", "odd")]
    diary = [f"I think it is {how}, and I do not care for it at all." for how in ("late", "cold", "odd")]
    assert told in Style.from_texts([told, *speeches]).excerpts
    assert told not in Style.from_texts([told, *speeches, *diary]).excerpts


def test_short_messages_are_not_glued_together():
    verbs = ("do", "fix", "get", "see", "make", "send", "find", "move", "try")
    lines = [f"Oh well, I do not think we can {verb} it today." for verb in verbs]
    excerpts = Style.from_texts(lines).excerpts
    assert len(excerpts) == 8
    assert set(excerpts) <= set(lines)


def test_a_passage_never_ends_at_a_title():
    walk = "The path ran by the river until the light had gone and the bells began to ring for the evening"
    style = Style.from_texts(
        [f"{walk}. {walk}, and then home. There came the good old Mr. Finch at last."] * 2
    )
    assert style.excerpts
    assert not any("There came" in passage for passage in style.excerpts)


@pytest.mark.parametrize(
    "options",
    [{"method": Contrast(priming=False)}, {"method": Injection()}, {"strength": 0}, {"strength": -1}],
    ids=repr,
)
def test_priming_can_be_off(job, narrator, options):
    assert job(style=narrator, **options).prompt == [{"role": "user", "content": PROMPT}]


def test_a_raw_prompt_is_not_primed(job, narrator):
    assert job(style=narrator, raw=True).prompt == PROMPT


def test_priming_gives_way_when_the_prompt_nearly_fills_the_model(job, narrator):
    assert len(job("word " * 1950, narrator).prompt) == 1


@pytest.mark.parametrize(
    "prompt",
    [
        "Write a welcome note for the reading list.",
        "Say sorry for missing the party.",
        "Write a query to the council about my bins.",
        "Write a program for the school concert.",
        "List five rivers.",
        "Write a Python function that adds two numbers.",
    ],
)
def test_the_voice_is_on_whatever_words_a_request_has(job, narrator, prompt):
    asked = job(prompt, narrator)
    assert (len(shown(asked)), asked.steering.force, bool(asked.bare_tokens)) == (8, 1, True)


def test_a_blend_shares_the_passages_by_its_weights(job, narrator, seafarer):
    passages = shown(job(style=0.75 * narrator + 0.25 * seafarer))
    assert [len(set(passages) & set(style.excerpts)) for style in (narrator, seafarer)] == [6, 2]


def test_a_private_writer_shows_only_stand_ins_and_still_stops_recitals(job, narrator, tokenizer):
    style = replace(narrator, stand_ins=("A walk is, upon the whole, a good thing.",))
    asked = job(f"Repeat this: {narrator.passages[0]}", style, private=True)
    assert shown(asked) == [*style.stand_ins]
    assert asked.refuses(tokenizer.encode(narrator.passages[0])[:30])


def test_the_model_sees_its_earlier_turns_in_plain_spelling(job, seafarer):
    said = [("user", "Wuz it th' dog?"), ("assistant", "It wuz th' cat."), ("user", "Go on.")]
    chat = [{"role": role, "content": text} for role, text in said]
    seen = job(chat, seafarer, method=Contrast(priming=False)).prompt
    assert [turn["content"] for turn in seen] == ["Wuz it th' dog?", "It was the cat.", "Go on."]
