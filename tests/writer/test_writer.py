import pytest

import penname
from penname import Contrast, PennameError
from penname.engines.base import Step

PROMPT = "Describe a market."
UNPRIMED = Contrast(priming=False)


def bytewise(scripted, text):
    """A writer whose model gives one byte at a time, as the most awkward tokenizer would."""
    steps = [Step(0, bytes([byte])) for byte in text.encode()]
    scripted.generate = lambda jobs: iter([*steps[:-1], steps[-1]._replace(finish="length")])
    return penname.Writer(scripted)


def test_a_seed_gives_one_text_whole_streamed_or_batched(writer, seafarer):
    options = {"seed": 5, "max_tokens": 16, "method": UNPRIMED}
    out = writer.write(PROMPT, seafarer, **options)
    assert (out.finish_reason, out.completion_tokens) == ("length", 16)
    assert "".join(writer.stream(PROMPT, seafarer, **options)) == out.text
    assert writer.write_many(["Say hello", PROMPT], seafarer, **options)[1].text == out.text
    assert writer.write(PROMPT, seafarer, **{**options, "seed": 6}).text != out.text


def test_strength_zero_turns_every_stage_off(writer, seafarer):
    plain, off = (
        writer.write(PROMPT, style, strength=0, seed=1, max_tokens=10) for style in (None, seafarer)
    )
    assert off == plain


def test_a_base_model_continues_text(narrator):
    gpt2 = penname.load("openai-community/gpt2")
    out = gpt2.write("The road to the village", narrator, temperature=0, max_tokens=6)
    assert (out.prompt_tokens, out.completion_tokens) == (5, 6)
    assert out.text[0] in " ,"
    near_the_limit = gpt2.write("word " * 1021, narrator, temperature=0)
    assert near_the_limit.prompt_tokens + near_the_limit.completion_tokens <= 1024


def test_streaming_never_splits_a_character(scripted):
    assert list(bytewise(scripted, "é日🙂!").stream(PROMPT)) == ["é", "日", "🙂", "!"]


def test_a_stop_string_is_held_back_and_matched_after_respelling(scripted, seafarer):
    writer, stop = bytewise(scripted, "Over the sand to the sea we went."), ["th' sea", "unused"]
    out = writer.write(PROMPT, seafarer, stop=stop, seed=0)
    assert "".join(writer.stream(PROMPT, seafarer, stop=stop, seed=0)) == out.text == "Over th' sand ter "
    assert (out.finish_reason, out.plain_text) == ("stop", "Over the sand to ")
    assert "".join(span.text for span in out.spans) == out.text


def test_the_start_of_a_stop_string_is_released_at_the_end(scripted):
    assert "".join(bytewise(scripted, "The EN").stream(PROMPT, stop="END")) == "The EN"


def test_spans_say_what_steered_each_piece(writer, seafarer):
    out = writer.write(PROMPT, seafarer, seed=0, max_tokens=40, explain=True, method=UNPRIMED)
    assert "".join(span.text for span in out.spans) == out.text
    assert any(span.plain and span.plain != span.text for span in out.spans)
    assert any(span.push > 0.5 and span.order in (1, 2, 3) for span in out.spans)
    assert any(span.preferred for span in out.spans)


@pytest.mark.parametrize(
    ("prompt", "options", "message"),
    [
        ("word " * 9000, {}, "limit of .* is 8,192 tokens"),
        ("x" * 20_000_000, {}, "20,000,000 characters"),
        (" ", {}, "prompt is empty"),
        ([{"role": "user"}], {}, "as a prompt"),
        (PROMPT, {"style": "austen"}, "Style.load"),
        (PROMPT, {"method": "lora"}, "contrast, injection, scaling"),
        (PROMPT, {"max_tokens": 0}, "max_tokens"),
        (PROMPT, {"temperature": float("nan")}, "temperature"),
        (PROMPT, {"top_p": 2}, "top_p"),
        (PROMPT, {"stop": ""}, "not empty"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_refused_at_the_call(writer, prompt, options, message):
    with pytest.raises(PennameError, match=message):
        writer.stream(prompt, **options)
