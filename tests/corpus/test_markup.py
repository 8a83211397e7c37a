"""Documents with markup: the markup is never learned, and it never costs the text around it."""

import pytest
from corpus.sample_files import (
    PASSAGES,
    PROSE,
    STANZA,
    odt,
    page,
    pdf,
    plain,
    read,
    refusal,
    rtf,
    word,
    zipped,
)

from penname.corpus import read_uploads

A, B, C = PROSE[0], PROSE[1], PROSE[4]
MARKED_UP = A.replace("café", "caf\\'e").replace("light", "\\emph{light}").replace(" come", "\ncome")
LATEX = f"""% a remark
\\documentclass{{article}}
\\title{{The harbour}}
\\begin{{document}}
\\maketitle
\\section{{Morning}}\\label{{sec:a}}
{MARKED_UP} % check
\\begin{{align*}}
a &= b
\\end{{align*}}

{B[:-1]}~\\citep[p.~3]{{lee}}.\\footnote{{A {{nested}} note.}}
\\begin{{quote}}Another's words.\\end{{quote}}

{C.replace("&", "{AMPERSAND}")}
\\end{{document}}
""".replace("{AMPERSAND}", "\\&")
OBSIDIAN = f"""mood:: calm

{A.replace("harbour", "[[Places/Looe#Quay|harbour]]").replace("first", "==first==")} ^4f2a9c

%%
a note to myself
%%

> [!note] Remember
> {B}

> Another's words.

{C.replace("chapel", "[[chapel#Door]]")} %%too long?%%

#diary #sea/fog
"""
NOTION = f"# A day\n\nCreated: June 3, 2024\nTags: Sea\n\n{A}\n\n<aside>\n💡 {B}\n\n</aside>\n\n{C}\n"
SOURCES = {"a.tex": LATEX, "obsidian.md": OBSIDIAN, "notion.md": NOTION, "a.rtf": rtf(A, B, C)}


@pytest.mark.parametrize("name", SOURCES)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_only_the_running_text_is_kept(name, encoding, newline):
    assert read(name, SOURCES[name].replace("\n", newline).encode(encoding)) == (A, B, C)


@pytest.mark.parametrize("name", ["a.tex", "a.rtf"])
def test_markup_is_known_without_its_suffix(name):
    assert read("a.txt", SOURCES[name]) == (A, B, C)


def test_rtf_keeps_a_stanza_and_an_emoji():
    assert read("a.rtf", rtf(A, STANZA, "Well \\u-10179?\\u-8704?")) == (A, STANZA, "Well 😀")


def test_a_scrivener_project_gives_its_draft_in_order():
    binder = (
        '<ScrivenerProject><Binder><BinderItem UUID="D" Type="DraftFolder"><Children><BinderItem UUID="Z"/>'
        '<BinderItem UUID="Y"/></Children></BinderItem><BinderItem UUID="R"/></Binder></ScrivenerProject>'
    )
    note = "\\{\\\\Scrv_annot \\\\text= Cut this? \\\\end_Scrv_annot\\}"
    files = {
        "Book.scrivx": binder,
        "Files/Data/Z/content.rtf": rtf(f"<$Scr_Ps::0>{A}{note}<!$Scr_Ps::0>"),
        "Files/Data/Z/synopsis.txt": "She arrives.",
        "Files/Data/Y/content.rtf": rtf(B),
        "Files/Data/R/content.rtf": rtf("Research, pasted from a book."),
    }
    assert read("a.zip", zipped({f"Book.scriv/{name}": text for name, text in files.items()})) == (A, B)


def test_odt():
    note = "<office:annotation><text:p>An editor's remark.</text:p></office:annotation>"
    body = (
        f"<text:p>{A.replace(' ', f'{note}<text:s/>', 1)}</text:p>"
        '<text:p text:style-name="Quotations">The words of another.</text:p>'
        f"<text:p>{STANZA.replace(chr(10), '<text:line-break/>')}</text:p>"
    )
    assert read("a.odt", odt(body)) == (A, STANZA)


def test_words_strict_format_and_its_block_quotations():
    document = (
        '<w:document xmlns:w="http://purl.oclc.org/ooxml/wordprocessingml/main">'
        f"<w:body><w:p><w:r><w:t>{A}</w:t></w:r></w:p></w:body></w:document>"
    )
    assert read("a.docx", zipped({"word/document.xml": document})) == (A,)
    assert read("a.docx", word(edit=lambda file: file.add_paragraph("Not mine.", "Quote"))) == PASSAGES


SRT = "1\n00:00:01,000 --> 00:00:02,000\n<i>We walked down</i>\nto the pier.\n\n"
SRT += "2\n00:00:03,000 --> 00:00:04,000\n"
ROLLING = (
    "WEBVTT\nKind: captions\n\nNOTE by a machine\n\n00:01.000 --> 00:02.000 align:start\n \n"
    "We<00:00:01.100><c> walked down</c>\n\n00:02.000 --> 00:02.010\nWe walked down\n \n\n"
    "last\n00:02.010 --> 00:03.000\nWe walked down\nto the pier.\n"
)


@pytest.mark.parametrize("source", [SRT, ROLLING])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_subtitles(source, newline):
    content = f"{source}[Music] It was shut.\n".replace("\n", newline)
    assert read("piped", content) == ("We walked down to the pier. It was shut.",)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.rst", f"Title\n=====\n\n.. note:: Mind this.\n\n{A}\n"),
        ("a.org", f"#+TITLE: A day\n* Morning\n{A}\n"),
        ("run", "#!/bin/sh\necho hello there\n"),
        ("a.txt", "x = load(path)\nsave(x, path)\nprint(x)\ny += 1\n"),
        ("a.txt", "set -e\nmkdir -p build\ncp $(SRC) build\nmake all\n"),
        ("a.py", "import os\nimport sys\n\ndef main():\n    print('Hello there')\n"),
    ],
)
def test_markup_that_cannot_be_parsed_is_refused(name, content):
    assert "cannot parse" in refusal(name, content)


@pytest.mark.parametrize(
    "line",
    ["<script> is a tag that I dislike.", "If a <b and so on until c > d, stop.", "<!-- opens a comment."],
)
def test_a_tag_in_a_sentence_of_markdown_is_text(line):
    assert read("a.md", plain([A, line, B, "It is <b>bold</b>."])) == (A, line, B, "It is bold.")


@pytest.mark.parametrize("line", ["```", "%% never closed", "Contents"])
def test_a_line_of_markdown_never_costs_what_follows(line):
    assert read("a.md", plain([A, line, B, C]))[-2:] == (B, C)


def test_a_poem_called_contents():
    stanzas = ("My pockets hold a key\nA stone a ticket stub", "the drawer holds letters\nand a dead watch")
    assert read("a.txt", plain(["Contents", *stanzas, A])) == (*stanzas, A)


def test_a_transcribers_notes_end_where_the_writing_goes_on():
    notes = ["Transcriber's Note:", "Obvious errors were corrected.", 'Page 4, "teh" changed to "the".']
    assert read("a.txt", plain([A, *notes, B])) == (A, B)


def test_verse_with_a_div_for_each_line():
    stanzas = (STANZA, "One fish,\nTwo fish.")
    body = "".join(f"<div><div>{each.replace(chr(10), '</div><div>')}</div></div>" for each in stanzas)
    assert read("a.html", page(body)) == stanzas


def test_tags_that_nest_without_end_lose_no_text():
    lines = tuple(f"Line number {number} ends here." for number in range(3000))
    assert read("a.html", "".join(f"<div><font>{line}" for line in lines)) == lines


def test_a_pdf_whose_font_names_no_letters_for_its_ligatures():
    assert read("a.pdf", pdf([["The \0rst o\0ce was \0at."]])) == ("The first office was flat.",)
    assert "gaps" in refusal("a.pdf", pdf([["Wq\0zk ab\0qx zz\0k."]]))


def test_what_is_dropped_is_reported_with_its_reason():
    dropped = read_uploads([("a.md", f"{OBSIDIAN}\n{C}".encode())]).dropped
    reasons = {piece.text: piece.reason for piece in dropped}
    assert reasons["Another's words."] == "a block quotation" and reasons[C] == "a repeat"


def test_a_text_file_is_not_taken_for_markdown_or_json():
    lines = ('["Hello", he said] and so on.', "# Not a heading", "> Nor a quotation.", A)
    assert read("a.txt", plain(lines)) == lines


def test_front_matter_is_told_by_its_keys():
    assert read("a.md", f"---\n{A}\n---\n\n{B}") == (A, B)
    assert read("a.md", f"\n---\n\ntitle: Hi\ntags: sea\n---\n\n{B}") == (B,)


@pytest.mark.parametrize(
    "picture",
    [
        b"{\\pict\\pngblip\\bin7 \x00}\xff{{\\\x92}",
        b"\\binfsxn1{\\pict{\\*\\picprop{\\sp{\\sn name}{\\sv Picture}}}\\pngblip 89504e47}",
    ],
)
def test_rtf_goes_on_after_a_picture(picture):
    content = rtf(A, "PICTURE", "See C:\\\\bin and C:\\\\pictures.", B).encode().replace(b"PICTURE", picture)
    assert read("a.rtf", content) == (A, "See C:\\bin and C:\\pictures.", B)


def test_a_drop_cap_in_rtf():
    assert read("a.rtf", rtf(A[0], A[1:], B)) == (A, B)


def test_fields_of_notes_wherever_they_stand():
    notes = (
        f"- {A}\n  id:: 65f2\n  :LOGBOOK:\n  CLOCK: [2024-06-03]\n  :END:\n"
        f"\t- {B} (with:: [[Tom]])\n\t  mood:: calm\n"
        f"- {C} [due:: [[Monday]]]\n\n**Project**:: boats\n\nUse std::vector here.\n"
    )
    assert read("a.md", notes) == (A, B, C, "Use std::vector here.")


def test_prose_may_quote_a_few_commands():
    lines = (A, "ls -l", B, "make -j 4", C, *PROSE[2:4])
    assert read("a.txt", plain(lines)) == lines
