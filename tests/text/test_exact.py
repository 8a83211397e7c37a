from pathlib import Path

import pytest

from penname.text.exact import asks_for_data, ends_in_exact, exact_spans, given_strings
from penname.text.requests import orders_data

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(
    "marked",
    [
        'Here is the list: «["the", "morning"]» for you.',
        "Try this:\n«for thing in things:»\n«    print(thing)»\nThat is all.",
        "«from typing import Any»",
        "Set it so:\n\n«logging: true»\n«steps:»\n«- The morning»\n\nThen go on.",
        "«# Count the rows\ntotal = the + rest»\n\n# The heading\n\nMore prose.",
        "Add «WHERE a = 1 and b = 2». Then stop.",
        "Use «select name from users where going = 1 and you = 2;» for that.",
        "Run «git checkout -b morning» and then rest.",
        'Run «git commit -m "fix the thing"» to save it.',
        "Just run «tidy --all-of-it» and open «notes/the/list.txt» for me.",
        "See «[[the old mill]]», «[the map][the atlas]» and «[the page](https://example.org/the)» now.",
        "«[the atlas]: https://example.org/the»",
        "Dear «{{ name }}», send «%d» of them to «{address}», or ask «@wren» about «#mill».",
        "We saw it «\\cite{the}», and «$n = a + b$» holds «(Lark and Finch, 2019)».",
        "«% the table is to be redone»\n\n«\\begin{verbatim}\nprint the total\n\\end{verbatim}»\n\nThe end.",
        "Before «<!-- the note -->» and «`the code`» and «```\nthe\n\nblock\n```» after.",
        "It cost $5 and then $10, e.g. 50% more, at 10:30 a.m. on the 3rd and/or 4th (or so).",
        "Note: the friend(s) came. Git is a tool for people in a hurry, so select one from the list.",
        "\tThe paragraph is indented, and it is prose.",
        "so i went home and it was fine\nand then we ate",
    ],
)
def test_exact_spans_are_found_and_prose_is_not(marked):
    text = marked.replace("«", "").replace("»", "")
    assert [text[start:end] for start, end in exact_spans(text)] == [
        part.partition("»")[0] for part in marked.split("«")[1:]
    ]


@pytest.mark.parametrize("name", ["narrator.txt", "seafarer.txt"])
def test_ordinary_prose_is_never_exact(name):
    text = (EXAMPLES / name).read_text(encoding="utf-8")
    assert exact_spans(text) == []
    assert not [text[end - 40 : end] for end in range(0, 4000, 7) if ends_in_exact(text[:end])]


@pytest.mark.parametrize("lead", ["", "A long opening. " * 5000 + "\n\n"], ids=["short", "long"])
@pytest.mark.parametrize(
    ("text", "inside"),
    [
        ("Try:\n```python\n" + "Some words.\n" * 200, True),
        ("Try:\n```python\nx\n```\nAnd so", False),
        ("Use `", True),
        ("Use `the ", True),
        ("Use `the`", False),
        ('It is {"a": "the', True),
        ('It is {"a": "the"}', False),
        ("See https://example.org/", True),
        ("See https://example.org/a and", False),
        ("SELECT name FROM", True),
        ("def go(x):\n", True),
        ('It says "the', True),
        ("So the early bird", True),
        ("So the", False),
        ("So the early bird is going home", False),
    ],
)
def test_an_unfinished_reply_ends_inside_or_outside(lead, text, inside):
    assert ends_in_exact(lead + text, given=["the early bird is going home"]) is inside


@pytest.mark.parametrize(
    ("asked", "strings"),
    [
        ('Write a note and include the phrase "the morning tide".', ("the morning tide",)),
        ("Repeat this exactly: you and the thing", ("you and the thing",)),
        ("Begin with 'Nothing doing' and use `the flag`.", ("the flag", "Nothing doing")),
        ('Rewrite these words: "the morning tide".', ()),
        ('He wrote "see you" to me. What now?', ()),
    ],
)
def test_strings_given_to_be_repeated_are_found(asked, strings):
    assert given_strings(asked) == strings
    reply = " / ".join(strings)
    assert tuple(reply[start:end] for start, end in exact_spans(reply, given=strings)) == strings


@pytest.mark.parametrize(
    "asked",
    [
        "Write a Python function that reverses a list.",
        "Give me the SQL to count orders by month.",
        "write a bash script for backups",
        "List three ports as JSON.",
        "Describe a harbour. Respond in valid JSON.",
        "Write a poem about the sea, as JSON.",
        "Convert this table to CSV: a b c",
        "I need a regex for postcodes.",
        "Fix this code:\n```\nprint(1\n```",
        "Implement binary search in Rust.",
        'Task: name the chat.\nJSON format: { "title": "..." }',
        'Sum this up in ten words. Give the title only. The message: "hello"',
        "Generate a short title for the following conversation.",
    ],
)
def test_a_request_for_code_or_data_is_known(asked):
    assert asks_for_data(asked)


@pytest.mark.parametrize(
    "asked",
    [
        "Write a blog post about Python.",
        "Write a post about why I write config in YAML.",
        "Write an essay on how to write a SQL query that scales.",
        "Explain what JSON is to my mother.",
        "Write a Python tutorial introduction.",
        "Write a script for a radio play.",
        "Draft a code of conduct for our club.",
        "Write an email to my team about the code review.",
        "What do you think of Rust?",
        'What time is it?\n\nResult of clock({}):\n{"time": "09:00"}',
        "Write an introduction to YAML.",
        "Suggest a title for my novel.",
    ],
)
def test_a_request_for_prose_about_code_is_prose(asked):
    assert not asks_for_data(asked)


@pytest.mark.parametrize(
    "system",
    [
        "Tools: " + '{"name": "clock"}, ' * 900 + "\n\nPick one. Rules:\n\n- Return only the JSON object.",
        "You sort tickets. Always respond in JSON.",
        "You sort tickets\r\n2) **Reply with a single valid JSON object**",
        "You are a classifier and must answer only in YAML.",
        "Your response must be valid JSON.",
        "Give a short title for the following conversation.",
    ],
    ids=lambda system: system[-40:],
)
def test_a_standing_order_for_data_is_known(system):
    assert orders_data(system)


@pytest.mark.parametrize(
    "system",
    [
        "You are Ada, a programmer who loves to write Python code and dreams in JSON.",
        'Play this character. Her card is in JSON: {"name": "Ada", "job": "write SQL queries"}',
        "Never reply in JSON. Do not return XML.",
        "If the user asks for data, respond in JSON.",
        "Reply in JSON only when you are asked to.",
        "To call a tool:\n- Respond only with JSON.\nOtherwise talk like a sailor.",
        "Answer questions about JSON and YAML.",
    ],
)
def test_a_system_message_that_mentions_or_allows_data_orders_none(system):
    assert not orders_data(system)
