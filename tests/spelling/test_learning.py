"""Learning from a sample: the examples, and the plain narrator respelled by known rules."""

import json
import random
import re
from pathlib import Path

import pytest

from penname import Style
from penname.spelling import Spelling
from penname.spelling.learning.learn import learn_spelling
from penname.style import file
from penname.text.language import detect_language
from penname.text.plain_voice import shipped_voice

EXAMPLES = Path(__file__).parents[2] / "examples"
SEAFARER = (EXAMPLES / "seafarer.txt").read_text(encoding="utf-8").split("\n\n")
NARRATOR = (EXAMPLES / "narrator.txt").read_text(encoding="utf-8").split("\n\n")
WORD = re.compile(r"[A-Za-z]+(?:'[a-z]+)*")


def learn(passages):
    return learn_spelling(passages, language="en", plain=shipped_voice().passages)


def narrator_with(change, rate=1.0):
    """The narrator, with `change` applied to that share of the lower-case words."""
    chance = random.Random(0)

    def respell(word):
        return change(word[0]) if word[0].islower() and chance.random() < rate else word[0]

    return [WORD.sub(respell, passage) for passage in NARRATOR]


@pytest.fixture(scope="module")
def sailor():
    return learn(SEAFARER)


def test_the_seafarers_spellings_are_those_in_his_table(sailor):
    readme = (EXAMPLES / "README.md").read_text(encoding="utf-8")
    table = {plain: [written] for plain, written in re.findall(r"(\w+) \| `(.+?)`", readme)}
    assert len(table) > 20
    by_rule = {
        plain for plain, forms in sailor.words.items() if forms == [plain[:-1] + "'"] and plain[-3:] == "ing"
    }
    assert {p: f for p, f in sailor.words.items() if p in table or p not in by_rule} == table
    assert set(list(sailor.words)[:2]) == {"the", "and"}


def test_a_rule_carries_over_to_unseen_words_that_it_fits(sailor):
    assert sailor.rules == ["-ing → -in' (100%)"]
    plain = "Using a string, you are debugging the thing for Fleming."
    assert sailor.respell(plain) == "Usin' a string, ye are debuggin' th' thing fer Fleming."
    assert sailor.to_plain(sailor.respell(plain), unambiguous=True) == plain


def test_learning_is_repeatable_and_can_be_stored(sailor):
    assert Spelling.from_dict(learn(SEAFARER).to_dict()) == sailor


def test_a_plain_speller_teaches_nothing_even_with_slips_quotes_and_look_alikes():
    extra = [
        "The mules went gaily on, and madam rode gaily after the mules. Thou hast thy mules, he hath his.",
        "'Come in,' said she; 'the word is 'thin' and no other.' Let u be the sum, where i runs to n.",
    ]
    spelling = learn([*NARRATOR, *extra * 4, "He saw teh house and recieved a letter."])
    assert (spelling.words, spelling.rules) == ({}, [])


def test_swaps_and_rules_are_recovered_together():
    swaps = {"the": "da", "was": "wuz", "with": "wif", "of": "uv"}

    def change(word):
        return swaps.get(word) or re.sub(r"(?<=..)tion(?=s?$)", "shun", word).replace("ee", "ii")

    spelling = learn(narrator_with(change))
    unseen = " ".join(shipped_voice().passages[:60])
    words = [word for word in WORD.findall(unseen) if word.islower()]
    written = spelling.respell(" ".join(words)).split()
    right = sum(word != new == change(word) for word, new in zip(words, written, strict=True))
    assert right >= 0.97 * sum(word != new for word, new in zip(words, written, strict=True))
    assert right >= 0.95 * sum(word != change(word) for word in words) > 100


def test_each_habit_keeps_its_rate():
    def change(word):
        return "an'" if word == "and" else re.sub(r"([aeiouy]\w*in)g$", r"\1'", word)

    written = learn(narrator_with(change, rate=0.5)).respell("and quibbling the " * 1000).split()
    assert [written.count(word) / 1000 for word in ("an'", "quibblin'")] == pytest.approx(
        [0.5, 0.5], abs=0.12
    )
    assert written.count("the") == 1000


def test_british_spelling_spreads_only_to_its_own_words():
    british = "I do my neighbour the honour of a favour, and recognise and realise what he organised."
    spelling = learn([*NARRATOR[:3], british, british])
    plain = "The doctor will apologize for the flavor and size of the prize."
    assert spelling.respell(plain) == "The doctor will apologise for the flavour and size of the prize."


def test_a_writer_who_wavers_between_ise_and_ize_shows_no_rule_for_other_words():
    british = "I do my neighbour the honour of a favour, and recognise and realise what he authorized."
    plain = "They minimize the organization."
    assert learn([*NARRATOR[:3], british, british]).respell(plain * 5) == plain * 5


def old_english():
    """The narrator with "-eth" for "-ed", and a "ye" that is only ever a subject."""
    verses = ["Ye know that ye have it, and ye shall see what I say unto you, for he hath it of you."] * 30
    return narrator_with(lambda word: re.sub(r"(?<=...)ed$", "eth", word)) + verses


def test_old_grammar_is_not_taken_for_spelling():
    text = "Thank you, he said, and he has walked and turned to you."
    assert learn(old_english()).respell(text) == text


@pytest.fixture(scope="module")
def novel():
    speeches = [f'"{passage.replace(chr(34), "")}" said he.' for passage in SEAFARER[:45]]
    return [*(passage.replace('"', "") for passage in NARRATOR), *speeches]


SCENE = 'The boy was going for the boat. "I was going for the boat," he said.'
SPELLED_SCENE = "The boy was going for the boat. \"I wuz goin' fer th' boat,\" he said."


def test_a_novel_keeps_its_dialect_for_speech(novel):
    spelling = learn(novel)
    assert spelling.respell(SCENE) == SPELLED_SCENE
    assert spelling.to_plain(SPELLED_SCENE) == SCENE
    assert Spelling.from_dict(json.loads(json.dumps(spelling.to_dict()))) == spelling
    assert spelling.corrected("the -> de", source="x").respell('So the "the"') == 'So the "de"'


def test_what_the_first_release_mislearned_is_mended_on_opening(novel, monkeypatch, tmp_path):
    to_dict = Spelling.to_dict
    mislearned = {
        "novel": Style(tuple(novel), Spelling({"the": {"th'": 0.4}, "was": {"wuz": 0.4}})),
        "old": Style(tuple(old_english()), Spelling({"you": {"ye": 0.6}}), corrections="boy -> bhoy"),
    }
    with monkeypatch.context() as patch:
        patch.setattr(
            Spelling, "to_dict", lambda self: {k: v for k, v in to_dict(self).items() if k != "speech"}
        )
        paths = {name: style.save(tmp_path / f"{name}{file.SUFFIX}") for name, style in mislearned.items()}
    assert Style.load(paths["novel"]).respell(SCENE) == SPELLED_SCENE
    assert Style.load(paths["old"]).respell("Thank you, boy. " * 9) == "Thank you, bhoy. " * 9


def test_texting_habits_are_learned():
    swaps = {"you": "u", "because": "bc", "people": "ppl"}
    passages = [
        re.sub(r"'(?=(t|m|ve|re)\b)", "", passage.lower()) for passage in shipped_voice().passages[:70]
    ]
    spelling = learn([WORD.sub(lambda word: swaps.get(word[0], word[0]), passage) for passage in passages])
    assert spelling.respell("I don't think you can't. I'm sure.") == "i dont think u cant. im sure."
    assert spelling.to_plain("i dont think u can. im sure.") == "I don't think you can. I'm sure."


@pytest.mark.parametrize("passages", [[], [""], ["1 2 3"], ["' '' a'b 好 İ"], ["x" * 50_000]])
def test_a_sample_without_words_teaches_nothing(passages):
    assert learn_spelling(passages, language="en", plain=[]).words == {}


@pytest.mark.parametrize(
    ("passages", "language"),
    [
        (SEAFARER, "en"),
        (["Council Rejects Bridge Plan", "Storm closes northern ports", "Bank Profits Fall Again"], "en"),
        (["Am Morgen ging sie zum Bahnhof, aber der Zug war schon weg, und sie musste lange warten."], "de"),
        (["Le matin, elle est allée à la gare, mais le train était déjà parti sans elle."], "fr"),
        (["朝、彼女は駅に行きましたが、電車はもう出ていました。"], "ja"),
        (["早上她去了车站，但是火车已经开走了。"], "zh"),
        (["xqzv wkjp 12 34 zzkq"], "und"),
        ([], "und"),
    ],
)
def test_the_language_is_detected(passages, language):
    assert detect_language(passages) == language
