"""`penname.evaluation.check`, which needs no model."""

import json

import pytest

from penname import PennameError, Style
from penname.evaluation import check

ASSISTANT = "Additionally, it’s important to plan ahead, ensuring a vibrant stay. Please let me\nknow."


@pytest.fixture(scope="module")
def author(narrator):
    return Style(narrator.passages[:-12])


def test_unseen_text_by_the_author_is_like_them_and_an_assistants_is_not(author, narrator):
    own, other = check(author, "\n\n".join(narrator.passages[-12:])), check(author, f"{ASSISTANT} " * 30)
    assert own.likeness > 0.7 > 0.3 > other.likeness
    assert "text has the" in own.verdict and "text lacks the" in other.verdict
    assert len(own.phrases) < len(" ".join(narrator.passages[-12:]).split()) / 100


def test_phrases_are_given_as_written_and_only_if_the_author_never_uses_them(author):
    result = check(author, ASSISTANT)
    assert {"Additionally", "it’s important to", "vibrant", "Please let me\nknow"} <= set(result.phrases)
    assert "rough" in result.verdict
    assert json.loads(json.dumps(result.to_dict()))["phrases"] == result.phrases
    assert "vibrant" not in check(Style((*author.passages, "It was vibrant.")), ASSISTANT).phrases


@pytest.mark.parametrize("text", ["", " \n", None, "word " * 30_000])
def test_bad_text_is_refused(author, text):
    with pytest.raises(PennameError, match="Pass a text of 1 to"):
        check(author, text)


def test_a_phrase_that_the_user_barred_comes_first(author):
    assert check(author.with_never("Plan Ahead", "ferry"), ASSISTANT).phrases[0] == "plan ahead"


def test_a_style_without_its_sample_cannot_be_scored(author):
    with pytest.raises(PennameError, match="shareable"):
        check(author.shareable(), ASSISTANT)
