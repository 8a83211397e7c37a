"""Speakers are found from a file's structure, and their messages are paired."""

import json

import pytest
from corpus.sample_files import PROSE, corpus, plain, read

from penname.corpus import Exchange
from penname.errors import SeveralAuthors

MINE = ("the pier is shut, so go round", "Bring rope: the long one.", "10:30 suits me", "and the lamp")
HIS = (
    "Is the walrus there?",
    "What should the walrus bring?",
    "When does the walrus come?",
    "The walrus agrees.",
)
TURNS = [turn for his, mine in zip(HIS, MINE, strict=True) for turn in (("Tom", his), ("Ann", mine))]
PAIRS = tuple(map(Exchange, MINE, HIS))
LOGS = [
    "2024-06-03 09 h 1{n} - {who}: {text}\n",
    "3 de junio de 2024, 9:1{n} p. m. - {who}: {text}\n",
    "\u200f٣\u200f/٦\u200f/٢٠٢٤، ٩:١٠ ص - {who}: {text}\n",
    "2024年6月3日 下午9:1{n} - {who}: {text}\n",
    "3.06.24 г., 9:1{n} ч. - {who}: {text}\n",
    "03/06/24, 9:1{n} in the morning - {who}: {text}\n",
    "03/06/24, 9:1{n} de la tarde - {who}: {text}\n",
    "03/06/2024 17:03:4{n}: {who}: {text}\n",
    "2024년 6월 3일 오후 9:1{n}, {who} : {text}\n",
    "[03.06.24, 09:1{n}:00] ~\u202f{who}: {text}\n",
    "[09:1{n}] <{who}> {text}\n",
    "09:1{n} <@{who}> {text}\n",
    "Jun 03 09:1{n}:00 <{who}>\t{text}\n",
    "(9:1{n}:00 AM) {who}: {text}\n",
    "2024-06-03T09:1{n}:00Z {who}: {text}\n",
    "2024-06-03 09:1{n}:00\t{who}\t{text}\n",
    "Jun 03, 2024  9:1{n}:07 AM (Read by them after 2 minutes)\n{who}\n{text}\n\n",
    "[03/06/2024 09:1{n}] {who}\n{text}\n\n",
    "2024-06-03 09:1{n}:00 {who}\n{text}\n\n",
    "{who}, [03.06.24 09:1{n}]\n{text}\n\n",
    "{who} — Today at 9:1{n} AM\n{text}\n",
    "{who}  9:1{n} AM\n{text}\n\n",
    "{who}\n9:1{n} AM\n{text}\n\n",
    "{who} (09:1{n}): {text}\n",
    "[{who}] [오전 9:1{n}] {text}\n",
    "{who}: {text}\n",
    "{who}：{text}\n",
    "{who}:\n{text}\n\n",
    "<{who}> {text}\n",
    "[{who}] {text}\n",
    "{who}> {text}\n\n",
    "{who}\t{text}\n",
]


def log(layout, turns=TURNS):
    return "".join(layout.format(n=n, who=who, text=text) for n, (who, text) in enumerate(turns))


def authors(name, content):
    with pytest.raises(SeveralAuthors) as caught:
        read(name, content)
    return set(caught.value.authors)


@pytest.mark.parametrize("layout", LOGS)
@pytest.mark.parametrize("names", [("Ann", "Tom"), ("ann_88", "+44 7700 900123"), ("Ann van Lee", "小明")])
def test_a_log_in_any_layout(layout, names):
    text = log(layout, [(names[who == "Tom"], text) for who, text in TURNS])
    assert authors("a.txt", text) == set(names)
    assert read("a.txt", text, sender=names[0]) == MINE


def test_a_log_in_markdown():
    assert read("a.md", log("**{who}:** {text}\n\n"), sender="Ann") == MINE


def test_what_a_program_adds_to_a_log_is_dropped():
    irc = "--- Log opened\n" + log("[09:1{n}] <{who}> {text}\n[09:1{n}] * Tom waves at the walrus\n")
    assert read("a.txt", irc, sender="Ann") == MINE
    added = "/Users/a/Library/Messages/Attachments/1/a.png\nThis message responded to an earlier message.\n"
    reply = "    Jun 03, 2024  9:20:00 AM\n    Tom\n    A walrus replies.\n\n"
    layout = "Jun 03, 2024  9:1{n}:07 AM\n{who}\n{text}\n" + added + "Tapbacks:\nLoved by Tom\n\n" + reply
    assert read("a.txt", log(layout), sender="Ann") == MINE


def test_a_time_within_a_message_opens_no_other():
    text = log("3/6/24, 9:1{n} - {who}: {text}\n", [*TURNS, ("Ann", "The plan,\n10:30 boat: go")])
    assert read("a.txt", text, sender="Ann") == (*MINE, "The plan,\n10:30 boat: go")


def test_a_thread_of_one_message_is_not_taken_for_the_users_prose():
    text = log("Jun 03, 2024  9:10:07 AM\n{who}\n{text}\n", TURNS[:1])
    assert read("a.txt", text, sender="Tom") == HIS[:1]


@pytest.mark.parametrize(
    "entry",
    [
        "3 June 2024, 9:1{n} PM\n{text}",
        "Monday, June 3, 2024 9:1{n}\n\n{text}",
        "03/06/2024 09:1{n}\nDay number {n}\n{text}",
        "Monday: {text}\n\nTuesday: it rained {n} times.",
        "Rule {n}: {text}",
    ],
)
def test_a_diary_has_no_speakers(entry):
    found = corpus("a.txt", plain([entry.format(n=n, text=text) for n, text in enumerate(PROSE)]))
    assert all(text in "\n".join(found.passages) for text in PROSE) and not found.exchanges


def table(head, his, mine):
    rows = (f'{n},{mine if who == "Ann" else his},"{text}"\n' for n, (who, text) in enumerate(TURNS))
    return head + "".join(rows)


@pytest.mark.parametrize("column", ["name", "who", "person", "Absender", "handle", "sender_id"])
def test_a_column_of_a_few_names_holds_the_speakers(column):
    text = table(f"id,{column},line\n", "Tom", "Ann Lee")
    assert authors("a.csv", text) == {"Ann Lee", "Tom"}
    assert read("a.csv", text, sender="Ann") == read("a.csv", text, where=f"{column}=Ann Lee") == MINE


@pytest.mark.parametrize(("his", "mine"), [("Tom", "Ann"), ("0", "1")])
def test_speakers_in_a_table_without_a_header(his, mine):
    assert authors("a.csv", table("", his, mine)) == {his, mine}
    assert read("a.csv", table("", his, mine), sender=mine) == MINE


@pytest.mark.parametrize(
    ("column", "his", "mine"),
    [
        ("is_from_me", 0, 1),
        ("isSend", 0.0, 1.0),
        ("fromMe", False, True),
        ("out", "no", "yes"),
        ("Type", "Incoming", "Outgoing"),
    ],
)
def test_a_flag_marks_the_owners_rows(column, his, mine):
    rows = [{column: mine if who == "Ann" else his, "handle": "Tom", "text": text} for who, text in TURNS]
    for name, text in (("a.json", json.dumps(rows)), ("a.csv", table(f"id,{column},text\n", his, mine))):
        assert (corpus(name, text).passages, corpus(name, text).exchanges) == (MINE, PAIRS)
        assert read(name, text, sender="others") == read(name, text, where=f"{column}={his}") == HIS


@pytest.mark.parametrize(
    ("column", "one", "other"),
    [
        ("category", "Sea", "Land"),
        ("published", "true", "false"),
        ("stars", 4, 5),
        ("on", "Monday", "Friday"),
    ],
)
def test_other_columns_of_few_values_are_not_speakers(column, one, other):
    found = corpus("a.csv", table(f"id,{column},text\n", one, other))
    assert found.passages == tuple(text for _, text in TURNS) and not found.exchanges


@pytest.mark.parametrize("layout", [LOGS[0], "{who}: {text}\n"])
def test_a_message_answers_the_turn_before_it(layout):
    found = corpus("a.txt", log(layout, [*TURNS, ("Ann", "one more")]), sender="Ann")
    assert found.exchanges == (*PAIRS, Exchange("one more"))


def test_instagrams_marks_and_order():
    turns = [*TURNS, ("Ann", "ann liked a message"), ("Ann", "ann_88 sent an attachment.")]
    rows = [
        {"sender_name": who, "timestamp_ms": n, "content": text + " (edited)" * (n == 1)}
        for n, (who, text) in enumerate(turns)
    ]
    found = corpus("a.json", json.dumps({"messages": rows[::-1]}), sender="Ann")
    assert (found.passages, found.exchanges) == (MINE[::-1], PAIRS[::-1])


def test_exchanges_are_few_and_those_that_answer_come_first():
    turns = [(who, f"{who} says {n}") for n in range(300) for who in ("Tom", "Ann")]
    turns += [("Ann", f"and again {n}") for n in range(300)]
    found = corpus("a.txt", log("[09:10] <{who}> {text}\n", turns), sender="Ann").exchanges
    assert len(found) == 200 and found[-1].text == "Ann says 298"
    assert all(each.answered == each.text.replace("Ann", "Tom") for each in found)


@pytest.mark.parametrize(
    ("long", "part"),
    [
        (f"{PROSE[0]} {PROSE[4]}", PROSE[0]),
        (f"{PROSE[1]} {PROSE[4]} Will you come? Say so.", f"{PROSE[4]} Will you come?"),
        ("on " * 99, "on " * 59 + "on"),
    ],
    ids=["its start", "up to its question", "one sentence"],
)
def test_a_short_part_of_a_long_message_is_kept(long, part):
    found = corpus("a.txt", log(LOGS[0], [("Tom", long), ("Ann", "Yes.")]), sender="Ann")
    assert found.exchanges == (Exchange("Yes.", part),)
