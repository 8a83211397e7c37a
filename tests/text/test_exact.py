from pathlib import Path

import pytest

from penname.text.exact import ends_in_exact, exact_spans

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
