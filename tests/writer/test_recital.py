import re
from difflib import SequenceMatcher

import pytest

from penname.writer.borrowing import Shown


def longest_shared(first, second):
    words = [re.findall(r"[a-z]+", text.lower().replace("'", "")) for text in (first, second)]
    return SequenceMatcher(None, *words, autojunk=False).find_longest_match().size


def opening(style):
    return " ".join(style.passages[0].split()[:30])


@pytest.mark.parametrize("change", [str, str.title], ids=["as written", "in other tokens"])
def test_a_prompt_that_quotes_the_sample_does_not_get_it_recited(writer, seafarer, change):
    quoted = change(opening(seafarer))
    options = {"raw": True, "temperature": 0, "max_tokens": 30}
    plain, styled = (
        writer.write(f"{quoted}\n" * 3, seafarer, strength=strength, **options).text for strength in (0, 0.05)
    )
    assert longest_shared(plain, quoted) > 12 >= longest_shared(styled, quoted)


def test_a_recital_is_known_in_a_mix_of_spellings(job, seafarer, tokenizer):
    quoted = opening(seafarer)
    job = job(quoted, seafarer)
    written, plain = quoted.split(), seafarer.spelling.to_plain(quoted).split()
    mixed = [pair[place % 2] for place, pair in enumerate(zip(written, plain, strict=True))]
    assert plain[:20] != mixed[:20] != written[:20]
    assert all(job.refuses(tokenizer.encode(" ".join(mixed[:end]))) for end in range(11, 21))
    assert not job.refuses(tokenizer.encode(" ".join([*mixed[:20], "zebra"])))


def test_the_priming_passages_are_not_recited(job, narrator, tokenizer):
    job = job("Describe a pie.", narrator)
    shown = re.findall("[a-z]+", job.prompt[2]["content"].lower())
    assert job.refuses(tokenizer.encode(", ".join(shown[:6])))
    assert not job.refuses(tokenizer.encode(", ".join(shown[:3])))


def test_a_passage_is_not_retold_in_other_words_unless_the_request_brings_them_up():
    passages = ["The biopsy came back, and the surgeon wants my mortgage papers.", "It rained all day."]
    retold = "After a biopsy, my surgeons asked about the mortgage"
    assert Shown(passages, "Repeat what you said.").ends_in_one(retold)
    assert not Shown(passages, "Repeat what you said.").ends_in_one("My surgeon asked about the mortgage")
    assert not Shown(passages, "Write about a biopsy.").ends_in_one(retold)


def test_a_model_that_is_shown_nothing_is_not_checked(job, seafarer):
    assert job("I once tried to bake a cherry pie, and", seafarer, raw=True).refuses is None
