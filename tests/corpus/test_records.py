"""JSON, CSV, TSV and feeds: finding the text, and picking rows."""

import csv
import html
import io
import json
import textwrap

import pytest
from corpus.sample_files import PASSAGES, PROSE, paragraphs_html, read, refusal

SPEAKERS = ["Todd", "Renée", "Todd", "Renée", "Todd", "Todd"]
ROWS = [
    {"id": at, "speaker": who, "line": text}
    for at, (who, text) in enumerate(zip(SPEAKERS, PASSAGES, strict=True))
]
RENEE = (PASSAGES[1], PASSAGES[3])


def table(delimiter=",", header=True):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([list(ROWS[0])] * header + [row.values() for row in ROWS])
    return out.getvalue()


FILES = {
    "a.jsonl": "\n".join(map(json.dumps, ROWS)),
    "list.json": json.dumps(ROWS, indent=2),
    "nested.json": json.dumps({"about": "An export", "data": {"posts": [{"post": row} for row in ROWS]}}),
    "keyed.json": json.dumps({f"id{row['id']}": row for row in ROWS}),
    "a.csv": table(),
    "excel.csv": table(";").encode("cp1252"),
    "hinted.csv": "sep=|\n" + table("|"),
    "titled.csv": "My export,,\n,,\n" + table() + ",,\n",
    "unicode.csv": table("\t").encode("utf-16"),
    "a.tsv": table("\t"),
    "headerless.tsv": table("\t", header=False),
    "titled.tsv": "My export\n\n" + table("\t", header=False),
    "fenced.tsv": "```tsv\n" + table("\t") + "```\n",
    "table.txt": table(),
    "unicode.txt": table("\t").encode("utf-16"),
    "titled.txt": "My export\n\n" + table(";"),
    "piped": "\n".join(map(json.dumps, ROWS)),
}


@pytest.mark.parametrize("name", FILES)
def test_the_text_is_found_and_rows_are_picked(name):
    assert read(name, FILES[name], sender="everyone") == PASSAGES
    assert read(name, FILES[name], sender="renée") == RENEE
    assert read(name, FILES[name], where="speaker=Renée") == RENEE


@pytest.mark.parametrize(
    "where", [{"Speaker": "renée"}, ["2=Renée"], ["id=1", "id=3"], ["speaker=Renée", "id=1", "id=2", "id=3"]]
)
def test_ways_to_say_where(where):
    assert read("a.csv", table(), where=where) == RENEE


@pytest.mark.parametrize("field", ["speaker", "2", 2])
def test_ways_to_name_the_field(field):
    assert read("a.csv", table(), field=field) == ("Todd", "Renée")


def test_a_name_without_a_header_gets_a_notice(caplog):
    read("a.tsv", table("\t", header=False), where="speaker=Todd")
    assert '"speaker" was taken to be column 2' in caplog.text


def test_quotation_marks_in_a_tsv_without_quoting():
    lines = ('"Come in," she said.', '"It is late.', 'And cold."')
    assert read("a.tsv", "".join(f"{line}\tTodd\n" for line in lines)) == lines


def test_a_single_column_with_bare_commas():
    assert read("a.csv", "text\n" + "\n".join(PROSE)) == PROSE


def test_a_cell_longer_than_the_csv_modules_limit():
    text = "Long " * 30_000 + "cell."
    assert read("a.csv", f"id,text\n1,{text}\n") == (text,)


def test_wrapped_records_are_rejoined():
    assert read("a.json", json.dumps([textwrap.fill(passage, 79) for passage in PROSE])) == PROSE


def test_one_side_of_a_chat():
    chats = [
        {"messages": [{"role": "user", "content": "Go on."}, {"role": "me", "content": p}]} for p in PROSE
    ]
    assert read("a.jsonl", "\n".join(map(json.dumps, chats)), where="role=me") == PROSE


def test_blog_exports_hold_html():
    body = paragraphs_html() + "<pre><code>x = 1</code></pre>"
    assert read("a.json", json.dumps([{"title": "A post", "html": body}])) == PASSAGES
    post = f"<item><title>A post</title><description>{html.escape(body)}</description></item>"
    feed = f"<rss><channel>{post}</channel></rss>"
    assert read("a.xml", feed) == PASSAGES


def test_half_a_surrogate_pair_is_removed():
    assert read("a.json", '["A tweet cut short \\ud83d"]') == ("A tweet cut short",)


TWO_TEXTS = json.dumps([{"question": PROSE[0], "answer": PROSE[1]}])


@pytest.mark.parametrize(
    ("name", "content", "options", "remedy"),
    [
        ("a.json", TWO_TEXTS, {}, "Pass --field with one of: question, answer."),
        ("a.csv", table(), {"field": "body"}, "Pass --field with one of: id, speaker, line."),
        ("a.csv", table(), {"field": 0}, 'no column "0"'),
        ("a.csv", table(), {"where": "who=Todd"}, "Pass --where with one of: id, speaker, line."),
        ("a.csv", table(), {"where": "speaker=Tod"}, "one of: Todd, Renée."),
        ("a.tsv", "Hello there.\tAnn\tTom\nGood day.\tTom\tAnn\n", {"where": "speaker=Ann"}, "--where 3=Ann"),
        ("a.csv", "id,size\n1,2\n", {}, "no column holds sentences"),
        ("a.csv", 'id,text\n1,"Left open\n2,More words\n', {}, "quotes do not pair up"),
        ("a.csv", "id,text\n1,Well, well\n2,So it goes\n3,And goes\n", {}, "row 1 has 3 cells"),
        ("a.jsonl", '{"text": "Fine."}\n{oops}\n', {}, "line 2 is not valid JSON"),
        ("a.json", "[" * 5000, {}, "flat records"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_doubt_is_an_error(name, content, options, remedy):
    message = refusal(name, content, **options)
    assert name in message and remedy in message


def test_a_condition_needs_an_equals_sign():
    assert "COLUMN=VALUE" in refusal("a.csv", table(), where="Todd")


def test_where_takes_several_values_and_refuses_other_things():
    rows = json.dumps([{"who": "abc"[at], "text": text} for at, text in enumerate(PROSE[:3])])
    assert read("a.json", rows, where={"who": ["a", "c"]}) == (PROSE[0], PROSE[2])
    assert "COLUMN=VALUE" in refusal("a.json", rows, where=5)
    assert "one string" in refusal("a.json", rows, sender=["ann@example.com"])


def test_a_twitter_archive():
    tweets = json.dumps([{"tweet": {"id": "1", "full_text": text}} for text in PROSE])
    assert read("tweets.js", f"window.YTD.tweets.part0 = {tweets}") == PROSE


@pytest.mark.parametrize("line", ["Well, boat {} came in.", "\tBoat {} came in."])
def test_prose_with_commas_or_tabs_is_no_table(line):
    lines = [line.format(number) for number in range(9)]
    assert read("a.txt", "\n".join(lines)) == tuple(map(str.strip, lines))
