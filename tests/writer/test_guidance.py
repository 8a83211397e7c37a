"""Guidance against its formulas, and the stages that need a local engine."""

import numpy as np
import pytest

from penname import Contrast, Style
from penname.engines.base import Region
from penname.engines.transformers import TransformersEngine
from penname.steering.guidance import Guidance, Guide
from penname.writer import Writer

LONG = "It was late, and the tide had been going out for some hours when"
SPECIAL = np.array([True, False, False, False, False, False])
PRIMED = np.array([2, 3, 2.5, 1, 2, -9], dtype=np.float32)
BARE = np.array([0, 3, -6, 3, 1, -20], dtype=np.float32)
BIAS = np.array([0, 0.5, 0, -1, 0, 3], dtype=np.float32)


def log_softmax(logits):
    return logits - np.log(np.exp(logits).sum())


def steered(guide, reply=(), bare=BARE, bias=BIAS):
    logits = PRIMED + bias
    guide.steer(PRIMED, logits, bare, list(reply))
    return logits


def test_guidance_follows_its_formula():
    manner = np.array([1, 1, 0.5, 1, 1, 1])
    moved = np.clip(log_softmax(PRIMED) - log_softmax(BARE), -4, 4) * ~SPECIAL
    expected = PRIMED + BIAS + 0.6 * moved * np.where(moved > 0, manner, 1)
    logits = steered(Guide(Guidance(weight=0.6, floor=0.04, manner=manner), SPECIAL))
    assert logits[:5] == pytest.approx(expected[:5], abs=1e-5)
    assert logits[5] < logits[:5].min() - 20  # under the floor, whatever its push


def test_the_first_three_tokens_are_drawn_toward_the_bare_row_and_not_away_from_it():
    anchored, free = (Guide(Guidance(weight=0.6, floor=0.04, anchor=a), SPECIAL) for a in (0.35, 0))
    assert log_softmax(steered(anchored, [1, 2])) == pytest.approx(
        log_softmax(PRIMED + BIAS + 0.35 * BARE), abs=1e-5
    )
    assert steered(anchored, [1, 2, 3]) == pytest.approx(steered(free, [1, 2, 3]))


def test_a_barred_token_gives_way_to_one_under_the_floor():
    bias = np.array([-1e4] * 5 + [0], dtype=np.float32)
    assert steered(Guide(Guidance(weight=1, floor=0.04), SPECIAL), bias=bias).argmax() == 5


def test_an_echo_of_a_passage_costs_more_the_longer_it_is():
    guide = Guide(Guidance(weight=0, floor=0.04, shown=[[1, 2, 3, 4]]), SPECIAL)

    def cost(reply, token):
        return (PRIMED + BIAS - steered(guide, reply))[token]

    assert [cost([1], 4), cost([3], 4), cost([4, 2, 3], 4), cost([4, 1, 2, 3], 4)] == [0, 0.5, 2, 4]
    assert (cost([], 1), cost([], 2)) == (2, 0)


@pytest.mark.parametrize("scale", [0.5, 1, 1.5])
def test_a_weak_push_and_a_strong_one_end_at_the_same_divergence(scale):
    guide = Guide(Guidance(weight=0, floor=1e-9, divergence=0.03), SPECIAL)
    for _ in range(300):
        chances = log_softmax(steered(guide, bare=None, bias=scale * BIAS))
    assert np.exp(chances) @ (chances - log_softmax(PRIMED)) == pytest.approx(0.03, rel=0.2)


def test_strength_sets_the_divergence(job, narrator):
    half, one, two = (job(style=narrator, strength=each).guidance for each in (0.5, 1, 2))
    assert half.divergence < one.divergence < two.divergence / 2
    assert (half.retreat, one.retreat) == (0.5, 0)


def test_a_guided_text_is_the_same_alone_in_a_batch_streamed_and_from_either_cache(writer, narrator, home):
    def fresh():
        engine = writer.engine
        return Writer(
            TransformersEngine(engine.model, engine.tokenizer, name="135M", identity="test"), like=writer
        )

    prompt, options, first = "Describe a pie.", {"seed": 3, "max_tokens": 12}, fresh()
    cold = first.write(prompt, narrator, **options).text
    stored = max((home / "cache").rglob("*.priming"), key=lambda path: path.stat().st_size)
    assert stored.stat().st_mode & 0o077 == 0
    assert "".join(first.stream(prompt, narrator, **options)) == cold
    written = stored.stat().st_ino
    assert fresh().write_many(["Describe a dog.", prompt], narrator, **options)[1].text == cold
    assert stored.stat().st_ino == written
    assert first.write(prompt, narrator, method=Contrast(guidance=False), **options).text != cold


def test_a_chat_does_not_read_its_priming_or_its_history_again(writer, narrator):
    chat = [{"role": "user", "content": "Describe a pie. " * 20}]
    writer.write(chat, narrator, max_tokens=1)
    chat += [{"role": "assistant", "content": "It is round."}, {"role": "user", "content": "Describe a dog."}]
    read = []
    hook = writer.engine.model.get_input_embeddings().register_forward_hook(
        lambda _, ids, out: read.append(ids[0].numel())
    )
    out = writer.write(chat, narrator, max_tokens=1)
    hook.remove()
    assert out.prompt_tokens > 400
    assert sum(read) < 200


@pytest.mark.parametrize(
    ("text", "plain_choice", "region"),
    [
        (f"{LONG} he came", " in", Region.PROSE),
        (f'{LONG} he said, "The wind is', " up", Region.SPEECH),
        (f'{LONG} he said, "The wind is up." Then we', " left", Region.PROSE),
        (f"{LONG} he typed:\n```python\nfor thing in", " x", Region.EXACT),
        ("Here they are:", "\n", Region.EXACT),
        ("Here they are:\n", "1", Region.EXACT),
        ("", "```", Region.EXACT),
        ("1. Apples", "\n", Region.EXACT),
        ("1. Apples", " and", Region.PROSE),
        ("It was about ", "1", Region.PROSE),
    ],
)
def test_code_and_a_lists_form_are_left_to_the_plain_model(
    job, narrator, seafarer, tokenizer, text, plain_choice, region
):
    follow, tokens = job("Tell a tale.", narrator, speech=seafarer).region, tokenizer.encode(text)
    (choice,) = tokenizer.encode(plain_choice)
    assert [follow(tokens[:end], choice) for end in range(len(tokens) + 1)][-1] is region


def test_a_list_and_json_keep_their_form_in_a_dialect(writer, seafarer, reading):
    prompts = [
        "Give me a numbered list of three fruits.",
        'Reply with only a JSON object with the key "city".',
    ]
    listed, data = Writer(writer.engine).write_many(prompts, seafarer, temperature=0, max_tokens=40)
    assert "\n1." in f"\n{listed.text}" and "\n2." in listed.text
    assert '"city":' in data.text
    assert (listed.missing, data.missing) == ([], [])


def test_inside_quotation_marks_the_text_is_that_of_the_speech_style(writer, narrator, seafarer):
    options = {"raw": True, "temperature": 0, "max_tokens": 8}
    opening = 'The old man looked at the sky and said, "I was going'
    both = writer.write(opening, narrator, speech=seafarer, **options).text
    assert both == writer.write(opening, seafarer, **options).text
    assert both != writer.write(opening, narrator, **options).text


def test_stand_ins_are_written_once_hold_nothing_of_the_sample_and_stay_with_the_style(
    scripted, narrator, tmp_path
):
    own = "It is a thing which I have often had cause to think of, and never, I own, with much profit to me."
    scripted.answer = lambda prompt: f"{own} {narrator.passages[3].split('. ')[0]}."
    style = Style.load(narrator.save(tmp_path / "own.penname"))
    Writer(scripted, private=True).write("Describe a pie.", style)
    kept, prompt = Style.load(tmp_path / "own.penname"), scripted.jobs[-1].prompt
    assert set(kept.stand_ins) == {each["content"] for each in prompt if each["role"] == "assistant"} == {own}
    scripted.jobs.clear()
    Writer(scripted, private=True).write("Describe a pie.", kept)
    assert [job.prompt for job in scripted.jobs] == [prompt]
