import pytest

from penname.text.facts import given_facts, missing_facts
from penname.text.numbers import numbers

MAIL = "Hi Sam,\n\nCould you bring the 14 chairs to Leeds on 2 April?\n\nBest,\nRuth"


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
        ("Write 200 words, in 3 short paragraphs, in French, about Lyon.", ["Lyon"]),
        ("Write a LinkedIn post of 100-150 words in the style of Jane Austen, with five tips.", []),
        ("List 5 uses for string. Explain it like I'm 5. Do NOT ramble.", []),
        ("Tell Ann: Don't be late. Won’t Bob's van do?", ["Ann", "Bob"]),
        ("Tell Ann that the party is off. Don't mention Bob or the $90.", ["Ann"]),
        ("Write from these notes:\n1. Rained all day\n2. Saw 4 seals", ["4"]),
        ("What is 12 times 7?", []),
        ("Summarize this: Ann met Bob in Rome on 3 May.", []),
        ("Write about it. " + "Ann met Bob in Rome on 3 May. " * 40, []),
        (f"Reply to this mail:\n\n{MAIL}\n\nNotes: only 9 chairs, Kit drives.", ["9", "Kit"]),
        (f"Tell Ruth that I have 9.\n\nOn 1 March, Ruth Bell wrote:\n{MAIL}", ["Ruth", "9"]),
        (f'Answer Ruth.\n"""\n{MAIL}\n"""\nI have 9.', ["Ruth", "9"]),
        ("> " + MAIL.replace("\n", "\n> ") + "\n\nSay that I have 9.", ["9"]),
        (f'Ruth asks "{" ".join(MAIL.split())}" Say that I have 9.', ["Ruth", "9"]),
    ],
)
def test_what_a_request_gives(asked, facts):
    assert given_facts(asked) == facts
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
