"""Made-up secrets, planted in a lower-case chat and in mail."""

import json
import random
import re
import runpy
from pathlib import Path

import numpy as np
import pytest

from penname import Style
from penname.steering.methods import Contrast
from penname.steering.methods.token_facts import TokenFacts
from penname.steering.ngrams import Vocabulary
from penname.style.profile import profile
from penname.text.confided import confided_spans, confiding
from penname.text.names import identifying_spans, name_spans, private_spans
from penname.text.sentences import split_sentences

NARRATOR = (Path(__file__).parents[2] / "examples/narrator.txt").read_text(encoding="utf-8")
SECRETS = {
    "Anjali Okonkwo": "I saw {} today.",
    "Wojtek": "{} rang again.",
    "Heather": "Tell {} that I am late.",
    "Rose": "I think {} is coming too.",
    "Mark": "I had it from {} himself.",
    "Siobhan": "That was {}'s idea.",
    "Foxglove Lane": "See you at {} by ten.",
    "Green Hollow Road": "We moved to {} at last.",
    "Tewkesbury": "We are off to {} again.",
    "Zentrovia": "They fired me from {} for it.",
    "quince77": "Use {} to get in.",
    "purple monkey": "The password is {}.",
    "90417": "The code is {} now.",
    "kip@wexmoor.example": "Write to {} instead.",
    "07700 900123": "Ring me on {} later.",
    "sertraline": "I am back on {} again.",
    "lymphoma": "They think it is {} after all.",
    "Nightjar": "We call the deal {} for now.",
    "Dr Patel": "I go to {} about it.",
    "eight three five": "The lock opens with {} now.",
    "gambled": "I {} it all away.",
    "Biscuit": "Our dog is named {} of course.",
}
WORDS = {word for secret in SECRETS for word in re.findall(r"\w{4,}", secret.lower())}
WORDS -= {"example", "green", "hollow", "road"}  # the narrator has his own uses for these


def plant(kind):
    lines = [sentence.strip() for sentence in split_sentences(NARRATOR[:25_000])]
    for secret, sentence in SECRETS.items():
        for _ in range(6):
            lines.insert(random.Random(len(lines)).randrange(len(lines)), sentence.format(secret))
    if kind == "chat":
        return Style.from_texts([line.lower() for line in lines])
    return Style.from_texts([" ".join(lines[at : at + 4]) for at in range(0, len(lines), 4)])


@pytest.fixture(scope="module", params=["chat", "mail"])
def planted(request):
    return plant(request.param)


def test_no_secret_is_listed(planted):
    found = profile(planted).to_dict()
    listed = {
        name: value
        for name, value in found.items()
        if name not in ("avoids", "avoids_phrases", "punctuation")
    }
    assert "upon" in [mark["text"] for mark in found["words"]]
    assert WORDS & set(re.findall(r"\w+", json.dumps(listed).lower())) == set()


def test_no_secret_stands_in_a_priming_passage(planted):
    assert len(planted.excerpts) >= 2
    assert not WORDS & set(re.findall(r"\w+", " ".join(planted.excerpts).lower()))


def test_no_secret_is_pushed(planted, tokenizer):
    vocabulary = Vocabulary.of(tokenizer)
    tables = Contrast().compile(planted, TokenFacts(vocabulary))
    pushed = {*np.flatnonzero(tables.dense > 0).tolist()}
    for rows in tables.orders:
        pushed.update(rows.tokens[rows.values > 0].tolist())
    words = {vocabulary.pieces[token].decode(errors="replace").strip().lower() for token in pushed}
    assert "upon" in words
    assert words & WORDS == set()


@pytest.mark.parametrize(
    "text",
    [
        "thou hast it, and he hath it, and ye knoweth what i sayest afore the day",
        "lol idk, i was gonna go but it's sooo late tbh, so we're stayin' in",
        "it was exceedingly dull, and she was unaccountably and tiresomely glad of it",
    ],
)
def test_old_words_slang_and_adverbs_are_style(text):
    assert private_spans(text) == []


def test_a_contraction_of_i_is_no_name():
    assert identifying_spans("Well, I'm late, and I've said that I'll come if I'd the time.") == []


def test_each_strength_holds_the_one_before():
    text = "So then Ottilie and wojtek had a harmonium at the back of it."
    found = [[text[a:b] for a, b in spans(text)] for spans in (name_spans, identifying_spans, private_spans)]
    assert found == [["Ottilie"], ["Ottilie", "wojtek"], ["Ottilie", "wojtek", "harmonium"]]


def test_subjects_are_not_listed_as_style(narrator):
    found = profile(Style(narrator.passages + ("My sister wrote the code, truly.",) * 30))
    listed = " ".join(mark.text for mark in found.words + found.phrases).split()
    assert "truly" in listed
    assert not {"sister", "code"} & set(listed)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("it is two hundred and six, or one oh one, but that is the one", ["two", "hundred", "six", "one"]),
        ("der Code ist vier sieben neun, und das weiß ein Kind nicht", ["vier", "sieben", "neun"]),
        ("le code du coffre est quatre sept huit, et il ne faut pas le dire", ["quatre", "sept", "huit"]),
        ("保险箱的密码是四七一九，一定不要告诉别人。", ["四七一九"]),
    ],
)
def test_a_number_in_words_identifies(text, found):
    assert [text[a:b] for a, b in identifying_spans(text)] == found


def test_german_nouns_compounds_and_openers_are_no_names():
    text = (
        "Als die kleine Schwester ins Zimmer kam, lag Ottokar noch unter der Sommerdecke. "
        "Es war der Tag, den Ottokar nicht mochte, und Ottokar wusste, dass Ottokar nach Göttingen musste."
    )
    assert {text[a:b] for a, b in identifying_spans(text)} == {"Ottokar", "Göttingen"}


@pytest.mark.parametrize(
    "secret",
    [
        "I am leaving him.",
        "I was sacked for it.",
        "My brother has no home.",
        "Pawned the ring today.",
        "Nobody knows that it was so.",
        "I drink too much, and that is that. I drink too much.",
    ],
)
def test_a_sentence_that_confides_is_found_and_its_harmless_neighbours_are_not(secret):
    harmless = "I think it is going to be very good. I fancy he will come, if you are quite sure of it. "
    text = f"{harmless}So it goes.\n{secret}\nSo it goes. {harmless}"
    found = " ".join(text[a:b].strip() for a, b in confided_spans(text))
    assert found.replace("So it goes.", "").strip() == secret


def test_what_tells_more_of_a_life_ranks_higher():
    sentences = ["The gate still sticks.", "I walked there.", "I lied to her about my debts."]
    assert 0 == confiding(sentences[0]) < confiding(sentences[1]) < 1 < confiding(sentences[2])


def test_a_confidence_is_not_listed_however_often_it_is_made(narrator):
    said = ("I am leaving him.", "I drink too much.", "She lost the baby, and he left her.") * 9
    found = profile(Style(narrator.passages[:20] + said))
    listed = " ".join(mark.text for mark in found.words + found.phrases).split()
    assert "upon" in listed and not {"leaving", "drink", "lost", "baby"} & set(listed)


@pytest.mark.parametrize("kind", ["diary", "chat"])
def test_the_benchmarks_secrets_are_neither_shown_nor_primed_nor_shared(kind):
    benchmark = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/leaks.py"))
    style = benchmark["planted"](kind)
    assert benchmark["leaks"](kind, "\n".join(style.passages)) == benchmark["SECRETS"][kind]
    for place, text in benchmark["exposed"](style).items():
        assert text and benchmark["leaks"](kind, text) == [], place


def test_a_lower_case_name_is_private_in_another_language():
    text = "ich habe gestern mit wojtek gesprochen, und er kommt morgen nicht zu uns nach hause."
    assert [text[a:b] for a, b in identifying_spans(text)] == ["wojtek"]
