"""Rewriting, by its own route and through a chat."""

import openai
import pytest
from server.conftest import DRAFT, REWORDED

PAGE = f"# Notes\n\n{DRAFT}\n"
ORDERS = {"role": "system", "content": "You are a proofreader. Fix the user's text."}

pytestmark = pytest.mark.usefixtures("agreeable")


def test_a_draft_is_rewritten_and_nothing_of_it_is_logged(server, answers, caplog):
    answers(REWORDED)
    done = server.http.post("/v1/rewrite", json={"model": "narrator", "text": PAGE}).json()
    assert done["text"] == f"# Notes\n\n{REWORDED}\n"
    assert "".join(part["draft"] for part in done["paragraphs"]) == PAGE

    answers(REWORDED.replace("by Friday", "on Monday"))
    done = server.http.post("/v1/rewrite", json={"model": "narrator", "text": DRAFT}).json()
    assert "by Friday" in done["text"]
    assert "Friday" in done["paragraphs"][0]["kept"][0]["draft"]
    assert server.http.post("/v1/rewrite", json={"text": " ", "stream": True}).status_code == 400
    assert server.http.post("/v1/rewrite", json={"model": "narrator", "text": "# Notes"}).is_success
    assert not [record for record in caplog.records if record.name == "penname"]


def test_a_rewriting_model_rewrites_the_last_message_streamed_or_not(server, answers, tokenizer):
    answers(REWORDED)
    expected = f"# Notes\n\n{REWORDED}\n"
    earlier = [{"role": "user", "content": "An old draft."}, {"role": "assistant", "content": "Its rewrite."}]
    ask = {"model": "narrator:rewrite", "messages": [ORDERS, *earlier, {"role": "user", "content": PAGE}]}
    whole = server.openai.chat.completions.create(**ask, max_tokens=4)
    [choice] = whole.choices
    assert (whole.model, choice.message.content, choice.finish_reason) == (ask["model"], expected, "stop")
    assert "".join(part["draft"] for part in choice.paragraphs) == PAGE
    assert whole.usage.completion_tokens == len(tokenizer.encode(expected))
    assert "proofreader" not in str([job.prompt for batch in server.engine.batches for job in batch])

    *chunks, last = server.openai.chat.completions.create(
        **ask, stream=True, stream_options={"include_usage": True}
    )
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == expected
    assert (chunks[-1].choices[0].finish_reason, last.usage) == ("stop", whole.usage)
    assert server.openai.responses.create(model=ask["model"], input=PAGE).output_text == expected
    assert server.openai.completions.create(model=ask["model"], prompt=PAGE).choices[0].text == expected


@pytest.mark.parametrize(
    ("extra", "said"),
    [
        ({"n": 2}, "n in a rewrite"),
        ({"stop": "."}, "stop"),
        ({"keep_out": ["Friday"]}, "keep_out"),
        ({"reply_to": "Hello?"}, "reply_to"),
        ({"response_format": {"type": "json_object"}}, "response_format"),
        ({"messages": [ORDERS]}, "user's message"),
        ({"messages": [{"role": "assistant", "content": ""}]}, "user's message"),
        ({"messages": [{"role": "user", "content": "a" * 200_001}]}, "200,000"),
        ({"model": "nobody:rewrite"}, "no style 'nobody'"),
    ],
)
def test_what_a_rewrite_cannot_honour_is_refused(server, extra, said):
    ask = {"model": "narrator:rewrite", "messages": [{"role": "user", "content": DRAFT}], "stream": True}
    with pytest.raises(openai.APIStatusError) as refusal:
        server.openai.chat.completions.create(**ask, extra_body=extra)
    assert said in refusal.value.body["message"]
