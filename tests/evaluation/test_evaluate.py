"""`penname eval` and `penname.evaluate`."""

import json
from dataclasses import replace

import pytest

import penname
from penname.evaluation import judges
from penname.evaluation.prompts import PROMPTS
from penname.evaluation.scores import NAMES, Scorer
from penname.style import parts_of


def test_a_dialect_beats_the_plain_model_and_the_report_keeps_text_as_text(
    scripted_cli, scripted, seafarer, tmp_path, no_fluency
):
    scripted.answer = lambda chat: "It was the best thing for you and Priya, with the 3 goats going along."
    prompts, report = tmp_path / "prompts.txt", tmp_path / "report.html"
    prompts.write_text("Describe a swamp.\n\nDescribe an <b>orchard</b>.\nThank Priya for the 3 goats.\n")
    options = ["--prompts", prompts, "--no-priming", "--json", "--report", report]
    code, out, err = scripted_cli("eval", seafarer.save(tmp_path / "salt.penname"), *options)
    assert "Writing 9 replies" in err and " min." in err
    result = json.loads(out)
    assert code == 0
    assert all(isinstance(result[name], int | float) for name in NAMES)
    styled, plain, pasted = result["rows"]
    assert (plain["name"], plain["likeness"], plain["topic"]) == ("plain", 0, 1)
    assert result["likeness"] == styled["likeness"] > 0.2
    assert (result["outcome"], pasted["name"]) == ("too small", "pasted")
    assert "likeness" not in result["intervals"]
    assert len(styled["texts"]) == 3 and "wuz th' best" in styled["texts"][0] and result["facts"] == 1
    page = report.read_text()
    assert "<svg" in page and "too small to tell" in page
    assert "&lt;b&gt;orchard" in page
    assert "<b>" not in page


def test_the_authors_own_words_in_place_of_answers_are_off_topic(scripted, narrator, no_fluency):
    style, unseen = penname.Style(narrator.passages[:40]), iter(narrator.passages[40:])

    def answer(chat):
        styled = len(chat) > 2
        return (
            " ".join(next(unseen).split()[:40]) if styled else f"Here is your answer. {chat[-1]['content']}"
        )

    scripted.answer = answer
    result = penname.evaluate(penname.Writer(scripted), style, prompts=PROMPTS[::8] + PROMPTS[1:16:8])
    assert result.intervals["likeness"][0] > 0.5
    assert (result.outcome, result.rows["pasted"].likeness) == ("too strong", 0)
    assert "stray from what was asked" in result.verdict


def test_the_pasted_sample_is_left_out_where_it_does_not_fit(scripted, narrator, no_fluency, caplog):
    scripted.context_length = 256
    result = penname.evaluate(penname.Writer(scripted), penname.Style(narrator.passages[:20]), prompts=1)
    assert list(result.rows) == ["contrast", "plain"]
    assert "does not fit" in caplog.text


def test_compare_adds_every_baseline_and_strength_0_is_the_plain_model(tiny_writer, narrator, no_fluency):
    writer = tiny_writer
    small = penname.Style(tuple(" ".join(text.split()[:30]) for text in narrator.passages[:8]))
    before = writer.write("Describe a pear.", seed=0, max_tokens=3).text
    result = penname.evaluate(writer, small, prompts=1, max_tokens=4, strength=0, compare=True, lora_tokens=1)
    assert list(result.rows) == [
        "contrast",
        "plain",
        "pasted",
        "injection",
        "scaling",
        "instruction",
        "few-shot",
        "lora",
    ]
    assert result.texts == result.rows["plain"].texts
    assert result.likeness == 0
    assert result.settings["lora_tokens"] > 0
    assert writer.write("Describe a pear.", seed=0, max_tokens=3).text == before


@pytest.mark.parametrize("priming", [None, True])
def test_compare_sends_an_endpoint_the_sample_only_if_asked(api, connect, narrator, priming, no_fluency):
    small, method = penname.Style(narrator.passages[:6]), penname.Contrast(priming=priming)
    result = penname.evaluate(connect(), small, prompts=1, compare=True, method=method)
    sent = " ".join(message["content"] for body in api.bodies for message in body["messages"])
    sample = " ".join(small.passages)
    quoted = any(sent[start : start + 60] in sample for start in range(len(sent) - 60))
    assert quoted == ("few-shot" in result.rows) == ("pasted" in result.rows) == bool(priming)


@pytest.mark.parametrize("run", [penname.evaluate, penname.tune])
def test_an_endpoint_is_primed_with_the_stand_ins(api, connect, narrator, run, no_fluency):
    stand_in = "A walk, I own, is the pleasantest of errands, and the cheapest. " * 3
    run(connect(), replace(penname.Style(narrator.passages[:6]), stand_ins=(stand_in,)), prompts=1)
    assert any("pleasantest of errands" in str(body["messages"]) for body in api.bodies)


@pytest.mark.parametrize("run", [penname.evaluate, penname.tune])
def test_a_missing_judge_is_found_before_writing(api, connect, narrator, run, tmp_path, monkeypatch):
    monkeypatch.setattr(judges, "JUDGE", str(tmp_path))
    with pytest.raises(penname.PennameError, match="Cannot load the model"):
        run(connect(), penname.Style(narrator.passages[:6]), prompts=1)
    assert not api.bodies


def test_the_held_out_part_never_steers(narrator, seafarer):
    scorer = Scorer(0.7 * narrator - 0.2 * seafarer)
    blend, author = scorer.learned()
    assert parts_of(blend) == ((author, 0.7), (seafarer, -0.2))
    assert author.passages == scorer.learning
    assert not set(author.passages) & set(scorer.held_out)


def test_given_texts_need_no_writer(cli, narrator, tmp_path, no_fluency):
    style = narrator.save(tmp_path / "aunt.penname")
    texts = tmp_path / "texts.txt"
    texts.write_text("A first text,\nwith a hard wrap.\n\n* * *\n\nA second one.\n")
    code, out, _ = cli("eval", style, "--texts", texts, "--model", "no/such-model")
    assert "too small to tell. It scored 10 words in 2 texts" in out
    row = out.splitlines()[1].split()
    assert (code, row[0], row[2]) == (0, "texts", "-")
    result = json.loads(cli("eval", style, "--texts", texts, "--json")[1])
    assert result["topic"] is None
    assert result["texts"] == ["A first text, with a hard wrap.", "A second one."]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["eval", "sample.txt", "--texts", "empty.txt"], "no text"),
        (["eval", "sample.txt", "--prompts", "empty.txt"], "no prompts"),
        (["eval", "sample.txt", "--texts", "short.txt", "--compare"], "leave out"),
        (["eval", "sample.txt", "--description", "a sailor"], "--compare"),
        (["eval", "sample.txt", "--count", 49], "1 to 48"),
        (["eval", "sample.txt", "--strength", "nan"], "strength"),
        (["eval", "sample.txt=-1"], "weight above 0"),
        (["eval", "short.txt"], "the least is 100"),
        (["eval", "sample.txt", "--report", "sample.txt"], "is an input"),
        (["tune", "sample.txt", "-o", "short.txt"], "--force"),
        (["tune", "sample.txt", "--strengths", "1,strong"], "0.5,1,1.5"),
        (["tune", "sample.txt", "--strengths", "-1,1"], "above 0"),
        (["tune", "sample.txt", "--least-topic", 2], "from 0 to 1"),
    ],
)
def test_bad_input_is_refused_before_a_model_loads(cli, narrator, tmp_path, monkeypatch, arguments, reason):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sample.txt").write_text("\n\n".join(narrator.passages[:4]))
    (tmp_path / "short.txt").write_text(" ".join(narrator.passages[0].split()[:70]))
    (tmp_path / "empty.txt").write_text("\n")
    code, out, err = cli(*arguments, "--model", "no/such-model")
    assert (code, out) == (1, "")
    assert reason in err.splitlines()[-1]


@pytest.mark.parametrize(
    "options", [{}, {"texts": "one string"}, {"texts": []}, {"texts": ["Hello."], "compare": True}]
)
def test_the_library_refuses_bad_arguments(narrator, options):
    with pytest.raises(penname.PennameError):
        penname.evaluate(None, narrator, **options)
