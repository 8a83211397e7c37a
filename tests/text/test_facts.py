import pytest

from penname.text.facts import missing_facts, stated_facts
from penname.text.numbers import numbers


@pytest.mark.parametrize(
    ("asked", "facts"),
    [
        (
            "Write a note asking my neighbour Tom to feed the cat from 12 to 19 June.",
            ["Tom", "12 to 19 June"],
        ),
        (
            "Reply to Dana: I can't make Friday's meeting, but Monday at 10 works.",
            ["Dana", "Friday", "Monday", "10"],
        ),
        ("A post from notes: fixed my bike, took three weekends, cost $40.", ["three", "$40"]),
        (
            "Thank Dr. Ines Okafor. Priya got 15% off on March 3, 2024.",
            ["Ines Okafor", "Priya", "15%", "March 3, 2024"],
        ),
        ("Can you tell Ben that we start at 9:30 on tuesday?", ["Ben", "9:30", "tuesday"]),
        ("Tell Ann: Don't be late. Won’t Bob's van do?", ["Ann", "Bob"]),
    ],
)
def test_what_a_text_states(asked, facts):
    assert stated_facts(asked) == facts
    assert missing_facts(facts, asked) == []


@pytest.mark.parametrize(
    ("fact", "keeps", "lacks"),
    [
        ("3", "It took Three weekends.", "It took 13 or thirty-three."),
        ("three", "It took 3.", "It took 3.5."),
        ("12", "on the 12th", "on the 21st"),
        ("12", "on the twelfth", "on the twentieth"),
        ("$40", "forty dollars", "£40"),
        ("$40", "$40.00", "forty minutes"),
        ("15%", "fifteen per cent", "15 people"),
        ("9:30", "half past nine", "9:15"),
        ("10", "at 10:00", "at 10:30"),
        ("3 to 10 May", "from the third of May to the tenth", "three weeks from 10 May"),
        ("3 to 10 May", "may 3-10", "I may be away from the 3rd to the 10th"),
        ("June 12", "12 Jun", "12 July"),
        ("2024-06-12", "the twelfth of June", "the twelfth of July"),
        ("Friday", "fri. at noon", "Thursday"),
        ("Tom", "dear tom's cat", "tomorrow"),
        ("Zoë", "Zoe", "Zo"),
        ("Maria Lopez", "Dear Maria", "Dear Mary"),
        ("New York", "new york", "a new town"),
        ("Room B12", "room b12", "room B13"),
    ],
)
def test_what_keeps_a_fact(fact, keeps, lacks):
    assert (missing_facts([fact], keeps), missing_facts([fact], lacks)) == ([], [fact])


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,200 or 1.2k or twelve hundred or one thousand two hundred", ["1200"] * 4),
        ("four and twenty, a hundred and five, two dozen", ["24", "105", "24"]),
        ("2.5 million at -40, pages 3-5, version 1.2.3", ["2500000", "-40", "3", "5", "1.2.3"]),
        ("often, someone, tense, mp3", []),
    ],
)
def test_numbers_are_read_in_figures_and_in_words(text, values):
    assert [each.value for each in numbers(text)] == values
