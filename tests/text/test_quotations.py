import pytest

from penname.text.quotations import ends_in_quotation, quoted_spans


@pytest.mark.parametrize(
    "marked",
    [
        '<"Come in,"> she said, <"and sit.">',
        "<“It’s ‘fine’, I s’pose.”> He left.",
        "<'Come in,'> said she; <'the boys' boat is goin' out an' I can't stop 'em.'> He sat.",
        "<‘Don’t,’> he said. The girls’ room was dark.",
        "'Tis a fine mornin', an' I told 'em so, 'bout th' '90s an' all.",
        "The word <'thin'> is short, and a 6\" nail is long.",
        "Er sagte: <„Nein.“> Dann: <»Doch.«> Und <‚so‘>.",
        "Il dit : <« Non, merci. »> Puis rien.",
        "<「はい」>と言った。",
        "He said <``go home''> twice.",
        '<"It began in May.\n\n"It ended in June."> He stopped.',
        "<“A first verse,\n\nand a second.”> He stopped.",
        '<"Never closed.>\n\nThe narrator goes on. <"Yes.">',
        '<"Wait—"> he began—<"no.">',
        '<"A line that is\nwrapped."> Done.',
    ],
)
def test_quotations_are_found_with_their_marks(marked):
    text = marked.replace("<", "").replace(">", "")
    assert [text[start:end] for start, end in quoted_spans(text)] == [
        part.partition(">")[0] for part in marked.split("<")[1:]
    ]


@pytest.mark.parametrize(
    ("text", "inside"),
    [
        ('She said, "', True),
        ("She said, \"I was goin' ", True),
        ('She said, "No."', False),
        ("She said, 'I was goin' home", True),
        ("I told 'em so", False),
        ('"Never closed.\n\nThe narrator', False),
        ('"It began.\n\n"It went', True),
        ("", False),
    ],
)
def test_an_unfinished_text_ends_inside_or_outside(text, inside):
    assert ends_in_quotation(text) is inside
