import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from penname import PennameError, Style, Writer
from penname.writer.rewriting.prompt import register
from penname.writer.rewriting.structure import split_draft

DRAFT = "Maria Lopez bought 7 goats in Salem for $240, and she didn't regret it."
GOOD = "Maria Lopez purchased 7 goats in Salem for $240; and she did not regret it."


def asked(prompt):
    return prompt[-1]["content"].removeprefix("Rewrite: ")


def rewrite(engine, style, draft, answer, **options):
    engine.answer = lambda prompt: answer(asked(prompt)) if callable(answer) else answer
    return Writer(engine).rewrite(draft, style, seed=0, **options)


def test_a_faithful_rewording_is_used(scripted, narrator):
    out = rewrite(scripted, narrator, DRAFT, GOOD)
    assert (out.text, out.finish_reason) == (GOOD, "stop")
    assert [(each.outcome, each.problem) for each in out.paragraphs] == [("rewritten", None)]
    assert "".join(span.text for span in out.spans) == GOOD
    assert any(span.push > 0 for span in out.spans)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("Maria Lopez", "Maria", 'lost "Maria Lopez"'),
        ("in Salem", "in town", 'lost "Salem"'),
        ("goats", "goats of Bob", 'added "Bob"'),
        ("$240", "$24", 'lost "$240"'),
        ("$240", "£240", 'lost "$240"'),
        ("goats", "goats and 2 hens", 'added "2"'),
        ("goats", "goats and two hens", 'added "two"'),
        ("did not", "did", "negation"),
        ("she", "he", 'lost "she"'),
        ("it.", "it?", "question"),
        ("purchased", "*purchased*", "markup"),
        ("purchased 7 goats", "smuggled 7 stolen antique violins", "meaning"),
        (GOOD, DRAFT, "repeated"),
        (GOOD, "", "lost"),
    ],
)
def test_a_rewording_that_changes_a_fact_falls_back(scripted, narrator, caplog, old, new, problem):
    out = rewrite(scripted, narrator, DRAFT, GOOD.replace(old, new), temperature=0)
    [paragraph] = out.paragraphs
    assert (out.text, paragraph.outcome, paragraph.attempts) == (DRAFT, "fallback", 2 if new == DRAFT else 3)
    assert problem in paragraph.problem
    assert paragraph.problem in caplog.text


@pytest.mark.parametrize(
    ("draft", "answer"),
    [
        ("Mark bought the old boat last spring.", "The old boat was bought last spring."),
        ("The tank was cooled to -40 before the test.", "The tank was chilled to 40 before the test."),
        ("Run `make all` to build the whole site.", "Run `make` to construct the whole site."),
        ("See https://example.org/a for the full list.", "See https://example.org for the entire list."),
        ("The old bridge stood for six weeks more.", "The old bridge stood for some weeks more."),
    ],
)
def test_less_obvious_facts_are_held_too(scripted, narrator, draft, answer):
    out = rewrite(scripted, narrator, draft, answer, temperature=0)
    assert out.text == draft
    assert "lost" in out.paragraphs[0].problem


def test_a_later_try_can_pass(scripted, narrator):
    answers = iter([GOOD.replace("Salem", "town"), GOOD])
    out = rewrite(scripted, narrator, DRAFT, lambda _: next(answers), temperature=0)
    assert (out.text, out.paragraphs[0].attempts) == (GOOD, 2)
    assert scripted.jobs[1].steering.strength < scripted.jobs[0].steering.strength


def test_figures_are_put_back_and_afterthoughts_cut(scripted, narrator):
    draft = "The mill raised its prices by 8% in 3 towns."
    answer = "The mill increased its prices by eight percent in three towns; and all were angry."
    assert (
        rewrite(scripted, narrator, draft, answer).text == "The mill increased its prices by 8% in 3 towns."
    )


@pytest.mark.parametrize(
    ("draft", "answer"),
    [
        (
            "He planted apple trees behind the barn, and half of them are still there.",
            "He planted some apple trees behind the barn; and half of them, so they say, remain there.",
        ),
        (
            "We reached the station at dawn, and it was dark.",
            "We reached the station at dawn; though it was dark, we did so too.",
        ),
    ],
)
def test_a_cut_never_leaves_half_a_sentence(scripted, narrator, no_encoder, draft, answer):
    assert rewrite(scripted, narrator, draft, answer).text in (draft, answer)


def test_the_fallback_is_the_spelling_stage(scripted, seafarer):
    out = rewrite(scripted, seafarer, "The men were hauling the nets and mending the sails.", "No.")
    assert "th'" in out.text
    assert seafarer.spelling.to_plain(out.text) == out.paragraphs[0].draft
    assert any(span.plain == "the" for span in out.spans)


def test_a_failed_sentence_keeps_its_wording_and_is_reported(scripted, narrator, caplog):
    second = "The neighbors came over on Sunday to look at them."
    out = rewrite(scripted, narrator, f"# Goats\n\n{DRAFT} {second}", GOOD, temperature=0)
    assert out.text == f"# Goats\n\n{GOOD} {second}"
    assert out.paragraphs[0].problem == 'it lost "Sunday"'
    assert "Line 3" in caplog.text


def test_without_the_encoder_shared_words_decide(scripted, narrator, no_encoder, caplog):
    draft = "The baker carried the warm bread across the square."
    assert rewrite(scripted, narrator, draft, draft.replace("carried", "bore")).text != draft
    assert (
        rewrite(scripted, narrator, draft, "The soldier cleaned the rusty rifle behind the barn.").text
        == draft
    )
    assert "shared words" in caplog.text


STRUCTURED = """\
---
title: We bought the goats last week
---

# We bought the goats last week

- We bought the goats last week
  1. [x] We bought the hens last week.

> We bought the cows last week, and the farmer who sold
> them to us came over to see the new barn on the hill.

Chapter 2: The Goats We Bought

```
We bought the goats last week.

We bought the goats last week.
```

    total = bought(goats) + bought(hens)

| We bought the goats last week | b |
| --- | --- |
| We bought the goats last week | 2 |


\tWe bought the ducks last week.
We bought the geese last week.

Yours,
Ann
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_structure_is_kept(scripted, narrator, no_encoder, newline):
    expected = re.sub(
        r"(?m)((?:^- |\] |^> |^\t)We )bought|^(We )bought(?= the geese)", r"\1\2got", STRUCTURED
    )
    out = rewrite(scripted, narrator, STRUCTURED.replace("\n", newline), lambda s: s.replace("bought", "got"))
    assert out.text == expected.replace("\n", newline)
    assert [each.outcome for each in out.paragraphs] == ["rewritten"] * 5 + ["short"] * 2


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.sampled_from([*"\n\n\r\t >-#|\f\xa0\0", "```", "    ", "1. ", "It was so. ", "and on " * 7]))
)
def test_no_character_of_a_draft_is_lost(parts):
    assert "".join(block.text for block in split_draft("".join(parts))) == "".join(parts)


def test_a_draft_longer_than_the_context_comes_back_in_order(scripted, narrator, no_encoder):
    draft = " ".join(f"We bought the brown goat with the number {n} at the market." for n in range(40))
    scripted.context_length = 700
    out = rewrite(
        scripted, narrator, f"{draft}\n\n{DRAFT}\n", lambda s: s.replace("bought", "got"), temperature=0
    )
    assert out.text == f"{draft}\n\n{DRAFT}\n".replace("bought", "got")


def test_strength_zero_changes_nothing(scripted, seafarer):
    assert rewrite(scripted, seafarer, DRAFT, GOOD, strength=0).text == DRAFT
    assert not scripted.jobs


@pytest.mark.parametrize(("draft", "options"), [(" \n", {}), (b"text", {}), (DRAFT, {"strength": 11})])
def test_bad_input_is_refused(scripted, narrator, draft, options):
    with pytest.raises(PennameError):
        rewrite(scripted, narrator, draft, GOOD, **options)


def test_the_worked_examples_suit_the_style(narrator, seafarer):
    paper = "We reduce the cost due to additional units, with significant support among approximately ten. "
    assert [register(each) for each in (narrator, seafarer, Style((paper * 100,)))] == [
        "literary",
        "spoken",
        "technical",
    ]


def test_the_command(scripted_cli, scripted, examples, tmp_path):
    scripted.answer = lambda prompt: GOOD
    draft, styled = tmp_path / "draft.md", tmp_path / "styled.md"
    draft.write_text(f"# Goats\n\n{DRAFT}\n")
    command = ("rewrite", draft, "-s", examples / "narrator.txt")
    code, out, _ = scripted_cli(*command, "-o", styled, "--json")
    assert (code, styled.read_text()) == (0, f"# Goats\n\n{GOOD}\n")
    assert json.loads(out)["paragraphs"][0]["outcome"] == "rewritten"

    code, _, err = scripted_cli(*command, "-o", draft)
    assert (code, draft.read_text()) == (1, f"# Goats\n\n{DRAFT}\n")
    assert "as an input" in err


def test_an_interrupted_command_hands_over_what_is_done(
    scripted_cli, scripted, examples, no_encoder, tmp_path
):
    def answer(prompt):
        if "number 32" in asked(prompt):
            raise KeyboardInterrupt
        return asked(prompt).replace("bought", "got")

    scripted.answer = answer
    draft = "".join(f"We bought the goat with the number {n}.\n\n" for n in range(34))
    (tmp_path / "draft.txt").write_text(draft)
    code, out, err = scripted_cli("rewrite", tmp_path / "draft.txt", "-s", examples / "narrator.txt")
    assert (code, out) == (130, draft.replace("bought", "got", 32))
    assert "Stopped early" in err


@pytest.mark.parametrize("remote", [False, True])
def test_the_sample_is_shown_only_to_a_local_model(scripted, narrator, no_encoder, remote):
    scripted.remote = remote
    rewrite(scripted, narrator, DRAFT, GOOD, temperature=0)
    [job] = scripted.jobs
    shown = job.prompt[0]["content"][-40:]
    assert any(shown in passage for passage in narrator.passages) != remote
    assert job.steering.strength == 0.65


def test_with_a_real_model_facts_survive(writer, seafarer):
    out = writer.rewrite("# Log\n\nMaria Lopez sold the 7 goats.\n", seafarer, temperature=0)
    assert re.fullmatch(r"# Log\n\n.*Maria Lopez.*7.*\n", out.text)
    assert out.text != "# Log\n\nMaria Lopez sold the 7 goats.\n"
