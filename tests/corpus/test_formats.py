"""The same text gives the same passages, however it was saved."""

import gzip
import re
import tarfile
import textwrap
import unicodedata

import pytest
from corpus.sample_files import (
    PASSAGES,
    PROSE,
    STANZA,
    epub,
    odt,
    page,
    paragraphs_html,
    pdf,
    plain,
    read,
    refusal,
    word,
    zipped,
)
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from penname import Style

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac_roman"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, newline):
    assert read("a.txt", plain(width=70).replace("\n", newline).encode(encoding)) == PASSAGES


def test_decomposed_accents():
    assert read("a.txt", unicodedata.normalize("NFD", plain(width=70))) == PASSAGES


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        (
            "cp1252",
            "Als Jürgen früh über die Brücke ging, hörte er, daß die Bäume größer würden. »Schön«, sagte er.",
        ),
        (
            "cp1252",
            "À côté de l’église, où l’été dernier naïvement il rêvait, ça sentait déjà le cœur d’août.",
        ),
        ("cp1252", "It cost £5."),
        ("cp1252", "We went down to the harbour at six and waited for the boat. It’s a café, naïve."),
        ("cp1250", "Včera večer jsme šli k řece, abychom viděli, jak slunce zapadá za loukou."),
        ("cp1254", "Dün akşam güneşin çayırın ardında batışını görmek için ırmağa gittik."),
        ("cp1251", "Утром над рекой стоял туман, и мы долго ждали, когда же наконец придёт старый паром."),
        ("cp1250", "Wczoraj wieczorem poszliśmy nad rzekę, żeby zobaczyć, jak słońce zachodzi za łąką."),
        ("cp932", "朝早く、私たちは川のそばで古い船が来るのを待っていた。その日は天気がよく、人も多かった。"),
    ],
)
def test_legacy_encodings(encoding, text):
    assert read("a.txt", text.encode(encoding)) == (text,)


def test_any_wrap_width():
    for width in [None, *range(30, 121)]:
        assert read("a.txt", plain(width=width)) == PASSAGES, width


SAVED = {
    "a.docx": word,
    "a.epub": epub,
    "a.html": lambda: page(paragraphs_html()).encode(),
    "a.md": lambda: plain(width=70).encode(),
    "a.txt.gz": lambda: gzip.compress(plain().encode()),
    "a.pdf": lambda: pdf([plain(width=70).split("\n")]),
}


@pytest.mark.parametrize("name", SAVED)
def test_formats_with_and_without_their_suffix(name):
    content = SAVED[name]()
    assert read(name, content) == read("unnamed", content) == PASSAGES


def test_a_zip_is_read_like_a_folder():
    files = {
        "b/2.docx": word(PASSAGES[2:]),
        "a.txt": plain(PASSAGES[:2]),
        "__MACOSX/a.txt": "Junk.",
        "x.js": "go()",
    }
    assert read("export.zip", zipped(files)) == PASSAGES


def test_html_keeps_only_the_writing():
    body = f"""
        <header><p>My wonderful site</p></header><nav><p>Home page</p></nav><!-- a comment -->
        <ul><li><a href="/a">About me</a> | <a href="/b">Archive</a></li></ul>
        <article>{paragraphs_html(PROSE)}
          <p>A <em>very</em>
             <a href="/x">good</a> day<sup><a href="#n">1</a></sup>, said <code>grep</code>.</p>
          <pre><code>print these many plain words all in a row</code></pre><script>alert("no")</script>
          <table><tr><td>Price</td><td>4 pounds</td></tr></table><p hidden>Unseen words.</p>
          <blockquote><p>Someone else said this, and at some length.</p></blockquote>
          <div class="stanza"><div class="line">One fish,</div> <div class="line">Two fish.</div></div>
        </article>
        <div id="comments"><p>Great post!</p></div><footer>Made with love</footer>"""
    assert read("a.html", page(body)) == (*PROSE, "A very good day, said grep.", "One fish,\nTwo fish.")


def test_html_in_a_declared_encoding():
    text = "Příliš žluťoučký kůň."
    assert read("a.html", f'<meta charset="iso-8859-2"><p>{text}'.encode("iso8859_2")) == (text,)


def test_html_whose_paragraphs_are_never_closed():
    lines = tuple(f"Line number {number} ends here." for number in range(1500))
    assert read("a.html", "".join(f"<p>{line}" for line in lines)) == lines


def test_markdown_keeps_only_the_writing():
    source = f"""\
---
title: Hidden
---
# A day out

It was **very** cold, and *my* [friend](http://example.com/a_b) ![a picture](a.png)said so.[^1]

~~~
fenced code
~~~

    total = price * 3

Then she sang.

{textwrap.indent(STANZA, "    ")}

> Quoted from a book.

Mine, with 2 * 3 and snake_case_name.

- First thing
- Second thing

| a | b |
|---|---|
| 1 | 2 |
"""
    assert read("a.md", source) == (
        "A day out",
        "It was very cold, and my friend said so.",
        "Then she sang.",
        STANZA,
        "Mine, with 2 * 3 and snake_case_name.",
        "First thing",
        "Second thing",
    )


def test_word_takes_insertions_and_leaves_deletions_heads_and_contents():
    def edit(document):
        document.sections[0].header.paragraphs[0].text = "A running head"
        document.add_paragraph("The first day", document.styles.add_style("TOC 1", 1))
        changes = (
            "<w:del><w:r><w:delText>old</w:delText></w:r></w:del><w:ins><w:r><w:t>new.</w:t></w:r></w:ins>"
        )
        for change in parse_xml(f"<w:p {nsdecls('w')}>{changes}</w:p>"):
            document.element.body[0].append(change)

    assert read("a.docx", word(["It is "], edit)) == ("It is new.",)


def test_word_verse_typed_a_paragraph_to_a_line():
    assert read("a.docx", word([*STANZA.split("\n"), "", "One fish,", "Two fish."])) == (
        STANZA,
        "One fish,\nTwo fish.",
    )


@pytest.mark.parametrize("lines_on_a_page", [5, 6, 7])
def test_pdf_loses_heads_and_numbers_and_joins_its_pages(lines_on_a_page):
    lines = [line for passage in PROSE for line in textwrap.wrap(passage, 48, initial_indent="   ")]
    starts = range(0, len(lines), lines_on_a_page)
    pages = [
        ["The Harbour Book", "", *lines[at : at + lines_on_a_page], "", f"- {at + 1} -"] for at in starts
    ]
    assert read("a.pdf", pdf(pages)) == PROSE


def test_pdf_that_only_restricts_printing():
    assert read("a.pdf", pdf([["A short line."]], password="")) == ("A short line.",)


DRM = '<encryption><CipherReference URI="OPS/a.xhtml"/></encryption>'
ENTITIES = '<!DOCTYPE a [<!ENTITY b "c">]><container>&b;</container>'
BAD = {
    "scan.pdf": (lambda: pdf([[]]), "Run OCR"),
    "locked.pdf": (lambda: pdf([["Secret."]], password="x"), "without the password"),
    "cut.pdf": (lambda: pdf([["Words."]])[:200], "Export it again"),
    "cut.docx": (lambda: word()[:5000], "download it again"),
    "hollow.docx": (lambda: zipped({"word/document.xml": "<a"}), "save it again"),
    "locked.docx": (lambda: b"\xd0\xcf\x11\xe0" + bytes(99), "without a password"),
    "drm.epub": (lambda: epub(extra={"META-INF/encryption.xml": DRM}), "without DRM"),
    "entities.epub": (lambda: epub(extra={"META-INF/container.xml": ENTITIES}), "download it again"),
    "cut.txt.gz": (lambda: gzip.compress(plain().encode())[:50], "download it again"),
    "mail.msg": (lambda: b"\xd0\xcf\x11\xe0" + bytes(99), "Save it as .eml"),
    "stray.txt": (lambda: "The café wasn’t open. ".encode() + b"It\x92s shut.", "byte 28 is 0x92"),
    "old.wpd": (lambda: b"\xffWPC", "Save it as .docx"),
    "sheet.xlsx": (lambda: zipped({"xl/a.xml": ""}), "Save it as CSV"),
    "empty.txt": (lambda: b" \n", "it is empty"),
    "binary.txt": (lambda: bytes(range(256)) * 9, "binary data"),
    "zeros.txt": (lambda: bytes(999), "binary data"),
    "numbers.txt": (lambda: b"1 2 3", "no writing"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_named_with_the_remedy(name):
    build, remedy = BAD[name]
    message = refusal(name, build())
    assert name in message and remedy in message


def test_html_with_words_conditionals():
    assert read("a.html", "<p><![if !lists]>One<![endif]> and two.</p>") == ("One and two.",)


def test_pdf_pages_that_are_alike_keep_their_text():
    sentences = tuple(f"This is what happened on day {day}." for day in range(4))
    assert read("a.pdf", pdf([[sentence] for sentence in sentences])) == sentences
    assert read("a.pdf", pdf([plain(PROSE[:3], width=70).split("\n")] * 3)) == PROSE[:3]


def test_a_tar_archive_and_a_style_are_not_taken_for_text(tmp_path):
    (tmp_path / "a.txt").write_text(plain(), encoding="utf-8")
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "a.txt", "a.txt")
    assert "tar archive. Unpack it" in refusal("a.tar.gz", (tmp_path / "a.tar.gz").read_bytes())
    assert "not a sample" in refusal(
        "a.penname", Style.from_texts(PASSAGES, spelling=False).save(tmp_path / "a.penname").read_bytes()
    )


def test_gzip_in_capitals_and_inside_a_zip():
    packed = gzip.compress(plain().encode())
    assert read("A.TXT.GZ", packed) == PASSAGES
    assert "within an archive" in refusal("a.zip", zipped({"a.txt.gz": packed}))


def test_a_class_on_the_body_does_not_hide_the_page():
    body = paragraphs_html() + '<p style="DISPLAY: none">Not shown.</p>'
    assert read("a.html", f'<html><body class="post comments">{body}</body></html>') == PASSAGES


def test_word_styles_for_code_and_those_that_only_sound_so():
    def edit(document):
        document.add_paragraph("print(1)", document.styles.add_style("Source Code", 1))
        document.add_paragraph(PASSAGES[-1], document.styles.add_style("Postcode Letter", 1))

    assert read("a.docx", word(PASSAGES[:-1], edit)) == PASSAGES


def word_xml(*paragraphs):
    body = "".join(f"<w:p>{paragraph}</w:p>" for paragraph in paragraphs)
    body = re.sub(r"\[(.*?)\]", r'<w:r><w:t xml:space="preserve">\1</w:t></w:r>', body)
    return zipped({"word/document.xml": f"<w:document {nsdecls('w')}><w:body>{body}</w:body></w:document>"})


@pytest.mark.parametrize(("initial", "rest"), [("T", "he boat came."), ("I", "t came."), ("“A", " boat!”")])
def test_words_drop_cap(initial, rest):
    frame = '<w:pPr><w:framePr w:dropCap="margin"/></w:pPr>'
    assert read("a.docx", word_xml(f"{frame}[{initial}]", f"[{rest}]")) == (initial + rest,)


def test_reading_aids_are_left_out():
    ruby = "<w:r><w:ruby><w:rt>[みなと]</w:rt><w:rubyBase>[港]</w:rubyBase></w:ruby></w:r>"
    assert read("a.docx", word_xml(f"[朝、]{ruby}[へ行く。]")) == ("朝、港へ行く。",)
    ruby = "<text:ruby><text:ruby-base>港</text:ruby-base><text:ruby-text>みなと</text:ruby-text></text:ruby>"
    assert read("a.odt", odt(f"<text:p>朝、{ruby}へ行く。</text:p>")) == ("朝、港へ行く。",)
    assert read("a.txt", "朝、｜港《みなと》へ行く。") == ("朝、港へ行く。",)
