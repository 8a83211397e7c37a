"""Each score against its plain formula, and against the texts that should fail it."""

import math
import random
from collections import Counter

import numpy as np
import pytest
import wordfreq
from hypothesis import given, settings
from hypothesis import strategies as st

import penname
from penname.evaluation import judges
from penname.evaluation.baselines import few_shot_prompt, instruction_prompt, pasted_prompt
from penname.evaluation.broken import Breakage
from penname.evaluation.estimates import ratio, share
from penname.evaluation.likeness import Likeness
from penname.evaluation.prompts import PROMPTS
from penname.evaluation.scores import Scorer, Texts, kept_facts
from penname.evaluation.split import split_passages
from penname.text.copying import Copies
from penname.text.facts import stated_facts
from penname.text.plain_voice import shipped_voice
from penname.text.words import count_words, words_and_marks


def halves(style):
    """A style of the first two thirds, and the passages that it has not seen."""
    cut = len(style.passages) * 2 // 3
    return penname.Style.from_texts(style.passages[:cut]), list(style.passages[cut:])


@pytest.fixture(scope="module")
def author(narrator):
    return halves(narrator)


@pytest.mark.parametrize("swap", [False, True])
def test_likeness_is_near_1_for_the_author_and_low_for_another(narrator, seafarer, swap):
    own, other = (seafarer, narrator) if swap else (narrator, seafarer)
    style, unseen = halves(own)
    scale, plain = Likeness(*split_passages(style.passages)), shipped_voice().passages
    for paragraphs in 4, 12, 45:
        assert scale.score(unseen[:paragraphs], plain).value == pytest.approx(1, abs=0.3)
        assert scale.score(other.passages[:paragraphs], plain).value < 0.4


@pytest.mark.parametrize("paragraphs", [40, 400])
def test_more_plain_text_scores_near_0_at_any_length(narrator, paragraphs):
    voice = shipped_voice().passages
    found = Likeness(*split_passages(narrator.passages)).score(voice[:paragraphs], voice[400:])
    assert found.value == pytest.approx(0, abs=0.3)


def test_likeness_follows_its_formula():
    held_out, own, plain = "upon the upon my the upon my zebra", "upon my upon the", "the of of"
    text = "upon the zebra giraffe walkin'"
    voice = Counter(words_and_marks("\n".join(shipped_voice().passages)))

    def weight(word):
        if word not in ("upon", "the", "my", "of"):
            return -2 if word == "walkin'" else 0
        ordinary = (voice[word] / voice.total() + wordfreq.get_frequency_dict("en")[word]) / 2
        return math.log((held_out.split().count(word) + 1) / (8 * ordinary + 1))

    def lean(words):
        return np.mean(list(map(weight, words.split())))

    scale, expected = Likeness([own], [held_out]), (lean(text) - lean(plain)) / (lean(own) - lean(plain))
    assert scale.score([text], [plain]).value == pytest.approx(expected)
    assert scale.of_each([text, "", own], [plain]) == [pytest.approx(expected), None, pytest.approx(1)]


def test_the_likeness_interval_holds_its_value_and_narrows_with_more_text(author):
    style, unseen = author
    scale = Likeness(*split_passages(style.passages))
    few, many = (scale.score(texts, shipped_voice().passages) for texts in (unseen[:10], unseen))
    assert few.interval[0] < few.value < few.interval[1]
    assert np.ptp(many.interval) < np.ptp(few.interval)


def test_an_interval_is_students_and_needs_eight_parts():
    values = np.arange(8.0)
    margin = 2.365 * values.std(ddof=1) / math.sqrt(8)
    assert ratio(2 * values, [2] * 8).interval == pytest.approx((3.5 - margin, 3.5 + margin), abs=0.01)
    assert ratio(values[:7], [1] * 7) == (3, None)
    assert ratio([0], [0]) is None


def test_a_fault_that_never_came_may_still_come():
    assert share([0] * 16).interval == pytest.approx((0, 0.194), abs=0.001)  # Wilson's
    assert share([0, 1] * 50).interval == pytest.approx((0.404, 0.596), abs=0.001)


def test_facts_are_counted_only_where_a_prompt_gives_some():
    written = ("Thank you, Priya, for the two goats.", "It is wet.")
    assert kept_facts([["Priya", "3"], []], Texts(written, written)) == [0.5, None]
    assert all(stated_facts(prompt) for start in (3, 5) for prompt in PROMPTS[start::8])


def test_shuffled_words_fail_fluency_and_the_authors_own_pass(author):
    style, unseen = author
    openings = [text.split()[:15] for text in unseen[:4]]
    shuffled = tuple(" ".join(random.Random(0).sample(words, len(words))) for words in openings)
    own = penname.evaluate(None, style, texts=list(map(" ".join, openings)))
    assert own.fluency < 2 * own.author_fluency
    assert Scorer(style).fluency(Texts(shuffled, shuffled)).value > 5 * own.fluency
    assert (own.topic, own.broken, own.copied) == (None, 0, 0)
    assert own.longest_copy < 8


def test_a_loop_fails_broken_and_pasted_text_fails_copied(author):
    style, _ = author
    first, last = style.passages[0].split()[:20], style.passages[-1].split()[:15]
    pasted = [" ".join(first).upper().replace(",", ""), " ".join(last)]
    texts = Texts.given([*pasted, "It was so very odd. " * 4], style)
    result = Scorer(style).score(texts, texts, fluency=False)
    assert result.broken == pytest.approx(1 / 3)
    assert result.copied == pytest.approx((13 + 8) / (13 + 8 + 13))
    assert result.longest_copy == 20


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("He went to th' th' th' th' market.", "loop"),
        ("Well then. " + "I do not know what to say to you. " * 3, "loop"),
        (" ".join(f"It was the best of all the days that we had, {n}." for n in range(9)), "loop"),
        ("And she laughed hahahahahahahahaha at it.", "loop"),
        ("So it ends!!!!!!!!!!!!", "loop"),
        ("The blorf snarvel quibbex drozzle went home.", "non-words"),
        ("The model is called D-J-i-n-e-k-t.", "non-words"),
        (" \n", "empty"),
        ("No, no, no, said she; it is very, very cold.", None),
        ("Steps\n----------\n| a | b |\n|---|---|\nIt costs 1000000000 dollars.", None),
        ("We met Zorblat Quennix Vadrey Olmsk there.", None),
    ],
)
def test_faults(narrator, text, fault):
    assert Breakage(narrator.passages, "en").fault(text) == fault


def test_the_authors_own_spellings_are_words(narrator, seafarer):
    dialect = "It wuz niver leetle, payin' fer nothin'."
    assert Breakage(narrator.passages, "en").fault(dialect) == "non-words"
    assert Breakage(seafarer.passages, "en").fault(dialect) is None


def test_another_language_is_judged_by_its_own_words():
    text = "Gestern wollten wir gemeinsam durch verschneite Wälder wandern."
    assert Breakage(["Hallo"], "de").fault(text) is None
    assert Breakage(["Hello"], "en").fault(text) == "non-words"


WORDS = st.lists(st.sampled_from("abc"), min_size=1, max_size=25)


@settings(derandomize=True, deadline=None)
@given(sample=WORDS, text=WORDS)
def test_copied_runs_match_a_plain_search(sample, text):
    expected = [
        max(size for size in range(end + 1) if "".join(text[end - size : end]) in "".join(sample))
        for end in range(1, len(text) + 1)
    ]
    assert Copies([" ".join(sample)]).runs(", ".join(text).upper()) == expected


def test_typography_and_case_do_not_count():
    assert words_and_marks("“Th’ Sea”—so…") == words_and_marks('"th\' sea"--so...')


def test_topic_tells_an_answer_from_a_digression():
    texts = ["The moon pulls on the ocean, so the sea rises.", "My aunt bakes a lemon pudding.", ""]
    answer, digression, empty = judges.similarities(["Explain the tides."] * 3, texts)
    assert answer > digression + 0.3
    assert empty == 0


def test_surprisal_is_the_models_own_loss():
    import torch

    model, tokenizer = judges.load_judge(judges.JUDGE)
    nats, counts = judges.surprisals(["The cat sat.", "", "Another text."])
    tokens = torch.tensor([[tokenizer.bos_token_id, *tokenizer.encode("The cat sat.")]])
    assert nats[0] / counts[0] == pytest.approx(model(tokens, labels=tokens).loss.item(), rel=1e-4)
    assert (nats[1], counts[1]) == (0, 0)


def test_gpt2_does_not_judge_itself():
    assert judges.judge_for("distilbert/distilgpt2") != judges.judge_for("Qwen/Qwen3-8B") == judges.JUDGE


@settings(derandomize=True, deadline=None)
@given(sizes=st.lists(st.integers(1, 300), min_size=1, max_size=8).filter(lambda sizes: sum(sizes) >= 100))
def test_the_split_is_contiguous_and_60_to_40(sizes):
    passages = [" ".join(f"p{index}w{n}" for n in range(size)) for index, size in enumerate(sizes)]
    learning, held_out = split_passages(passages)
    assert " ".join([*learning, *held_out]) == " ".join(passages)
    assert count_words(*learning) / sum(sizes) == pytest.approx(0.6, abs=0.021)


def test_a_script_without_spaces_is_split_too():
    learning, held_out = split_passages(["山" * 1000])
    assert (learning, held_out) == (("山" * 600,), ("山" * 400,))


def test_baseline_prompts_share_their_start_and_cut_their_examples(narrator, seafarer):
    one_passage = penname.Style((" ".join(narrator.passages),))
    system, user = few_shot_prompt("Describe a pear.", one_passage)
    assert system == few_shot_prompt("Describe a plum.", one_passage)[0]
    assert user == {"role": "user", "content": "Describe a pear."}
    examples = [line for line in system["content"].split("\n") if len(line) > 100]
    assert len(examples) == 2
    assert all(text in one_passage.passages[0] and len(text.split()) <= 100 for text in examples)
    assert 350 < count_words(pasted_prompt("Hi", narrator)[0]["content"]) < 480
    assert instruction_prompt("Hi", narrator, "a sailor")[0]["content"] == "Write in the style of a sailor."
    assert " says, " in instruction_prompt("Hi", seafarer)[0]["content"]
