"""What is dropped from plain text, and what must not be."""

import textwrap

import pytest
from corpus.sample_files import PASSAGES, PROSE, STANZA, plain, read

from penname.corpus import read_texts, read_uploads
from penname.errors import SampleError
from penname.text.words import count_words

HEADER = """The Project Gutenberg EBook of The Harbour, by Nobody

Title: The Harbour

*** START OF THIS PROJECT GUTENBERG EBOOK THE HARBOUR, AND
OTHER PLACES ***

Produced by some volunteers.

THE HARBOUR

by Nobody

"""
LICENCE = """
End of the Project Gutenberg EBook of The Harbour

*** END OF THIS PROJECT GUTENBERG EBOOK THE HARBOUR ***

Some terms and conditions follow here.

Project Gutenberg is a name.

A last term.

"""


def test_gutenberg_wrappers_and_markup():
    text = (
        plain(width=70).replace("first", "_first_").replace("“Is", "[Illustration: A boat,\nfar off.]\n\n“Is")
    )
    assert read("a.txt", HEADER + text + LICENCE) == PASSAGES


def test_two_books_in_one_file():
    assert (
        read("a.txt", HEADER + plain(PASSAGES[:2]) + LICENCE + HEADER + plain(PASSAGES[2:]) + LICENCE)
        == PASSAGES
    )


def test_writing_after_a_licence_is_kept():
    assert read("a.txt", HEADER + "One line.\n" + LICENCE + plain())[-len(PASSAGES) :] == PASSAGES


@pytest.mark.parametrize(
    "junk",
    [
        "Copyright © 2020 by Nobody. All rights reserved.",
        "This eBook is for the use of anyone anywhere at no cost.",
        "You may copy it under the terms of the Project Gutenberg License.",
        "<<THIS ELECTRONIC VERSION OF THE BOOK IS\nCOPYRIGHT 1990.>>",
        "This work is licensed under a Creative Commons licence.",
        "Chapter 12",
        "CHAPTER IV.\nIN WHICH IT RAINS",
        "XIV.",
        "* * *",
        "17",
        "```python\nimport os\n\nprint(os)\n```",
        "The First Day ........ 3\nThe Second Day . . . . 19",
        "Contents\n\nThe First Day\n\nII. What Came of It?\n\nThe Last Day",
        PROSE[0],
    ],
)
def test_apparatus_in_the_middle_is_dropped(junk):
    assert read("a.txt", plain((PASSAGES[0], junk, *PASSAGES[1:]))) == PASSAGES


@pytest.mark.parametrize(
    "passage",
    [
        "I found the book on Project Gutenberg, and read it in one night.",
        "Copyright is a strange idea, when you think about it.",
        "Produced by a committee, the report said nothing.",
        "Chapter 11 was the only way out for the firm.",
        "Contents of the box were never found.",
        "“GET OUT!”",
        "He wrote [sic] in the margin, next to my_file_name and 3 * 4.",
        "so much rests\non one blue\nwatering can",
        "She said: <b> is a tag, and =SUM(A1) a formula.",
    ],
)
def test_writing_that_looks_like_apparatus_is_kept(passage):
    passages = (PASSAGES[0], passage, *PASSAGES[1:])
    assert read("a.txt", plain(passages, width=70)) == passages


def test_a_contents_list_without_a_heading():
    titles = ["The Boats", "The Bell", "The Fog"]
    book = [part for pair in zip(titles, PROSE, strict=False) for part in pair]
    assert read("a.txt", plain(["\n".join(titles), *book])) == tuple(book)


@pytest.mark.parametrize("page_end", ["\n\n{}\n\fThe Harbour Book\n\n", "\n\n{}    THE HARBOUR\n\n"])
def test_running_heads_and_page_numbers(page_end):
    text = " ".join(f"Then boat {number} came in, and the men went down to meet it." for number in range(30))
    lines = textwrap.wrap(text, 60)
    pages = ["\n".join(lines[at : at + 8]) + page_end.format(at // 8 + 1) for at in range(0, len(lines), 8)]
    assert read("a.txt", "".join(pages)) == (text,)


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("exam-\nple", "example"),
        ("con-\nversation", "conversation"),
        ("well-\nknown", "well-known"),
        ("twenty-\nfive", "twenty-five"),
        ("three-\nand-twenty", "three-and-twenty"),
        ("Anglo-\nSaxon", "Anglo-Saxon"),
        ("a-\ngoin'", "a-goin'"),
        ("to-\nday and to-day", "to-day and to-day"),
        ("Unge-\nziefer", "Ungeziefer"),
        ("pre-\nand post-war", "pre- and post-war"),
        ("exam\u00ad\nple", "example"),
        ("stop--\nthen", "stop--then"),
        ("stop --\nthen", "stop -- then"),
    ],
)
def test_hyphens_and_dashes_at_line_ends(broken, whole):
    sentence = "It was late in the evening when they finally came to the word {} in the book."
    assert read("a.txt", sentence.format(broken)) == (sentence.format(whole),)


@pytest.mark.parametrize("indent", ["", "    "])
def test_wrapped_paragraphs_with_no_blank_lines(indent):
    text = "\n".join(textwrap.fill(passage, 78, initial_indent=indent) for passage in PROSE)
    assert read("a.txt", text) == PROSE


HEADLINES = (
    "Council approves a new bridge over the river after ten years of talk",
    "Storm closes harbour",
    "Mayor's dog wins first prize at the county show",
    "eBay seller finds a lost painting in her attic",
    "12 things to do when it rains",
    "Bus fares to rise in March",
)


@pytest.mark.parametrize("lines", [HEADLINES, tuple(map(str.lower, HEADLINES)), PROSE])
def test_one_a_line(lines):
    assert read("a.txt", "\n".join(lines)) == lines


def test_verse_keeps_its_lines():
    lower = (
        "the kettle hums against the dark,\nand somewhere down the lane a gate\nswings open, shut, and open"
    )
    assert read("a.txt", plain([STANZA, lower])) == (STANZA, lower)
    assert read("a.txt", STANZA) == (STANZA,)


def test_a_play_loses_its_speaker_labels():
    speeches = tuple(f"I say it {number} times, my lord,\nAnd mean it every one." for number in range(8))
    assert (
        read(
            "a.txt",
            plain([f"{'AB'[at % 2]}NNA:\n{speech}" for at, speech in enumerate(speeches)]),
            sender="anna",
        )
        == speeches[::2]
    )


def test_wrapped_text_in_a_script_without_spaces():
    text = "".join(f"第{number}天早上我们在河边等了很久，老船才慢慢地开过来。" for number in range(9))
    assert read("a.txt", textwrap.fill(text, 36)) == (text,)


def test_terminal_codes_are_removed():
    assert (
        read("a.txt", plain() + "\nA \x1b[31mred\x1b[0m\x07 wo\u200brd.\x1b]0;title\x07")[-1] == "A red word."
    )


def test_the_report_counts_words():
    (report,) = read_uploads([("a.txt", b"Chapter 1\n\nOne two three.\n\nOne two three.")]).reports
    assert (report.source, report.kept, report.dropped, report.skipped) == ("a.txt", 3, 5, None)


def test_the_report_counts_words_as_a_style_does():
    text = "朝早く、私たちは川のそばで古い船が来るのを待っていた。その日は天気がよく、人も多かった。"
    (report,) = read_uploads([("a.txt", text.encode())]).reports
    assert (report.kept, report.dropped) == (count_words(text), 0) and report.kept > 20


def test_texts_from_a_program_keep_headings_and_repeats():
    texts = ["Chapter 1", "Again.", "Again.", plain(width=60)]
    assert read_texts(iter(texts)).passages == ("Chapter 1", "Again.", "Again.", *PASSAGES)
    with pytest.raises(SampleError, match="Text 2 is bytes"):
        read_texts(["Fine.", b"Not."])


def test_a_wrapped_list_of_short_lines_is_not_a_title_page():
    lines = [f"Boat number {number} comes in" for number in range(30)]
    assert read("a.txt", HEADER + plain(lines) + LICENCE)[-30:] == tuple(lines)


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize(
    "matter",
    [
        "---\ntitle: The Harbour\ndate created: 2020-01-01\ntags:\n- sea\n  - fog\n---\n",
        '+++\n# mine\ntitle = "The Harbour"\n\n[extra]\ntags = [\n"sea",\n]\ndraft = true\n+++\n',
    ],
)
def test_front_matter(name, matter):
    assert read(name, matter + plain()) == PASSAGES


def test_prose_between_two_rules_is_not_front_matter():
    opening = ("Note: all of this is true.", PROSE[0])
    assert read("a.md", f"---\n\n{plain(opening)}\n---\n\n{plain(PROSE[1:])}") == (*opening, *PROSE[1:])


@pytest.mark.parametrize("label", ["{}.\n", "{}: ", "{}. "])
def test_other_ways_to_label_speeches(label):
    speeches = tuple(f"I say it {number} times, my lord, and mean it every one." for number in range(8))
    names = ("MRS. LEE", "OLD TOM")
    play = [label.format(names[at % 2]) + speech for at, speech in enumerate(speeches)]
    assert read("a.txt", plain(play), sender="everyone") == speeches
    assert read("a.txt", plain(play), sender="Tom") == speeches[1::2]


def test_a_few_openings_in_capitals_are_not_speakers():
    lines = (*HEADLINES, *(f"UPDATE: {line}" for line in HEADLINES[:3]))
    assert read("a.txt", "\n".join(lines)) == lines


def test_a_double_spaced_typescript():
    assert read("a.txt", plain(PROSE, width=58).replace("\n", "\n\n")) == PROSE


def test_spaced_lines_without_capitals_stay_apart():
    lines = tuple(f"{line.lower()}. wow" for line in (*HEADLINES, *(line[::-1] for line in HEADLINES)))
    assert read("a.txt", plain(lines)) == lines


def test_short_speeches_do_not_run_on_across_a_page():
    speeches = (PROSE[1], "“No.”", "“Why not?”", "“Because.”", "“I write rather slowly.”")
    assert read("a.txt", plain(speeches, width=70) + "\f" + plain(PROSE[:1], width=70)) == (
        *speeches,
        PROSE[0],
    )


@pytest.mark.parametrize("numbered", ["{line}      {n}", "{line}\t{n}", "{line} {n}", "{n}   {line}"])
def test_line_numbers_in_the_margin(numbered):
    lines = [f"And then boat {letter} came in," for letter in "ABCDEFGHIJKL"]
    stanzas = tuple("\n".join(lines[at : at + 4]) for at in (0, 4, 8))
    text = plain(stanzas)
    for n in (5, 10):
        text = text.replace(lines[n - 1], numbered.format(line=lines[n - 1], n=n))
    assert read("a.txt", text) == stanzas


def test_numbers_that_count_no_lines_stay():
    lines = ("The fare went up to 15", "and then to 40", "25 boats were sold", "Day 5")
    assert read("a.txt", plain(lines)) == lines


@pytest.mark.parametrize(
    ("text", "words"), [("船に乗ったよ。港だ。", 5), ("船", 1), ("See 港の猫だ at home", 5)]
)
def test_two_characters_are_a_word_however_short_the_text(text, words):
    assert count_words(text) == words
