import json
import random
from statistics import fmean

import pytest
from bs4 import BeautifulSoup

from penname import PennameError, Style
from penname.style.profile import profile
from penname.style.profile.distance import distance
from penname.style.profile.tally import tally_text
from penname.text.plain_voice import shipped_voice
from penname.text.sentences import split_sentences


def texts(marks):
    return [mark.text for mark in marks]


@pytest.fixture(scope="module")
def shown(narrator):
    return profile(narrator)


def test_it_finds_what_marks_a_style(shown):
    assert {"upon", "which"} <= set(texts(shown.words))
    assert shown.punctuation[0].text == "semicolon"
    assert "it's" in texts(shown.avoids)
    assert shown.sentences.mean > shown.usual_sentences.mean + 5
    assert sum(shown.sentences.shares.values()) == pytest.approx(1, abs=0.01)


def test_rates_are_counts_in_ten_thousand_words():
    one, other = (
        Style(("the cat sat; the dog ran, alas.",) * 30),
        Style(("the cat sat and the dog ran.",) * 30),
    )
    found = profile(one, other)
    [alas] = found.words
    assert (alas.text, alas.count, alas.rate, alas.usual, alas.ratio) == ("alas", 30, 1428.57, 0, 31)
    assert texts(found.avoids) == ["and"]
    assert (found.sentences.mean, found.sentences.shares["6–10"]) == (7, 1)


def test_names_numbers_and_addresses_are_left_out(narrator):
    line = "Zorblat told Mr. Quenby to ring 555-0199 or write to kip@wexmoor.org forthwith. We saw Zorblat."
    found = json.dumps(profile(Style(narrator.passages + (line,) * 40), narrator).to_dict()).lower()
    assert "forthwith" in found
    assert not [word for word in ("zorblat", "quenby", "0199", "kip", "wexmoor") if word in found]


def test_spellings_are_listed_apart_from_words(seafarer, shown):
    found = profile(seafarer)
    assert found.spellings["the"] == ["th'"]
    assert any("-in'" in rule for rule in found.rules)
    assert "the" not in texts(found.avoids)
    assert found.distance > shown.distance > 30


def test_distance_does_not_grow_as_the_sample_shrinks(narrator, shown):
    plain = tally_text(shipped_voice().passages)
    sentences = [each for passage in narrator.passages for each in split_sentences(passage)]
    random.Random(0).shuffle(sentences)
    tenths = [distance(tally_text(sentences[start::10]), plain, "en") for start in range(10)]
    assert fmean(tenths) == pytest.approx(shown.distance, rel=0.1)
    assert distance(tally_text(shipped_voice().passages[::15]), plain, "en") < 15


def test_two_styles_are_as_far_apart_both_ways(narrator, seafarer):
    assert profile(narrator, seafarer).distance_between == profile(seafarer, narrator).distance_between > 0


def test_another_language_is_compared_with_its_word_frequencies():
    german = Style.from_texts(
        [f"Er hatte nun, gänzlich vergessen, was er am {n}. Tag wollte; und er schwieg." for n in range(30)]
    )
    found = profile(german)
    assert "gänzlich" in texts(found.words)
    assert "the" not in texts(found.avoids)
    assert {(mark.text, mark.ratio) for mark in found.punctuation} == {("comma", None), ("semicolon", None)}


@pytest.mark.parametrize(
    ("text", "language"), [("12 34 56", "und"), ("blorp fnug.", "und"), ("我们走吧。", "zh")]
)
def test_odd_samples_are_shown(cli, tmp_path, text, language):
    path = Style((text,) * 60, language=language, against=()).save(tmp_path / "odd.penname")
    code, out, _ = cli("show", path, "--report", tmp_path / "odd.html")
    assert code == 0
    assert f"60 passages ({language})" in out


def test_a_blend_is_refused(narrator):
    with pytest.raises(PennameError, match="one style"):
        profile(narrator * 0.5)


def test_names_stay_text_in_the_terminal_and_the_page(cli, narrator, seafarer, tmp_path):
    path = narrator.save(tmp_path / "<img src=x>[red]\x1b[2J.penname")
    other = seafarer.save(tmp_path / "<script>.penname")
    code, out, _ = cli("show", path, "--against", other, "--report", tmp_path / "page.html")
    assert code == 0
    assert "[red]\\x1b[2J" in out
    page = BeautifulSoup((tmp_path / "page.html").read_text(), "html.parser")
    assert page.find("svg")
    assert not page.find(["img", "script"])
    assert "upon" in page.get_text()


def test_the_assistant_is_compared_with_word_frequencies(cli):
    assert json.loads(cli("show", "assistant", "--json")[1])["compared_with"] == "general word frequencies"


def test_sentences():
    text = 'Mr. J. Smith paid 3.5 pounds, e.g. in coin. "Why?" she asked. no idea. He was 40. So am I.'
    assert [each.strip() for each in split_sentences(text)] == [
        "Mr. J. Smith paid 3.5 pounds, e.g. in coin.",
        '"Why?" she asked.',
        "no idea.",
        "He was 40.",
        "So am I.",
    ]
