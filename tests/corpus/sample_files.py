"""Builders for the files that the corpus tests read."""

import html
import io
import textwrap
import zipfile

import docx
import pypdf
import pytest
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from penname.corpus import read_uploads
from penname.errors import SampleError

PROSE = (
    "The café by the harbour opened at six, and Zoë was always first through the door. “It’s the light I "
    "come for,” she said, though everyone knew that it was the well-known cinnamon buns.",
    "By seven the boats were in; the men stood about in wet boots, arguing over prices—three pounds, four, "
    "five for the lot—until Mr. Pengelly, the good-natured auctioneer, rang his bell.",
    "“Is that all?”",
    "“That is all.”",
    "When the fog came down, as it did on most afternoons in March, the town drew in on itself like a "
    "snail, and we went home the long way, past the chapel & the net lofts, saying very little.",
)
STANZA = (
    "The tide comes in, the tide goes out,\nThe gulls go wheeling round about,\nAnd no one asks them why."
)
PASSAGES = (*PROSE, STANZA)


def plain(passages=PASSAGES, width=None):
    return "\n\n".join(textwrap.fill(p, width) if width and "\n" not in p else p for p in passages) + "\n"


def corpus(name, content, **options):
    return read_uploads([(name, content.encode() if isinstance(content, str) else content)], **options)


def read(name, content, **options):
    return corpus(name, content, **options).passages


def refusal(name, content, **options):
    with pytest.raises(SampleError) as caught:
        read(name, content, **options)
    message = str(caught.value)
    assert message.isprintable()
    return message


def paragraphs_html(passages=PASSAGES):
    return "\n".join(f"<p>{html.escape(p).replace(chr(10), '<br/>')}</p>" for p in passages)


def page(body):
    return f"<!DOCTYPE html><html><head><title>A title</title></head><body>{body}</body></html>"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def word(passages=PASSAGES, edit=None):
    document = docx.Document()
    for passage in passages:
        document.add_paragraph(passage)
    if edit:
        edit(document)
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def epub(passages=PASSAGES, extra=None):
    """Two chapters, named and stored against their reading order, and a contents page."""
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container">'
            '<rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>',
            "OPS/book.opf": '<package xmlns="http://www.idpf.org/2007/opf"><manifest>'
            '<item id="nav" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>'
            '<item id="two" href="a.xhtml" media-type="application/xhtml+xml"/>'
            '<item id="one" href="z%20z.xhtml" media-type="application/xhtml+xml"/></manifest>'
            '<spine><itemref idref="nav"/><itemref idref="one"/><itemref idref="two"/></spine></package>',
            "OPS/nav.xhtml": page("<p>Where to find things.</p>"),
            "OPS/a.xhtml": page(paragraphs_html(passages[2:])),
            "OPS/z z.xhtml": page(paragraphs_html(passages[:2])),
            **(extra or {}),
        }
    )


def pdf(pages, password=None):
    """Each page is a list of lines. An empty line leaves a gap, and leading spaces indent."""
    writer = pypdf.PdfWriter()
    font = {
        "/Type": "/Font",
        "/Subtype": "/Type1",
        "/BaseFont": "/Helvetica",
        "/Encoding": "/WinAnsiEncoding",
    }
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    for lines in pages:
        sheet = writer.add_blank_page(595, 842)
        fonts = DictionaryObject({NameObject("/F"): font})
        sheet[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        commands = [
            f"BT /F 11 Tf {72 + 4 * (len(line) - len(line.lstrip()))} {800 - 14 * row} Td "
            f"<{line.lstrip().encode('cp1252').hex()}> Tj ET"
            for row, line in enumerate(lines)
            if line
        ]
        stream = DecodedStreamObject()
        stream.set_data("\n".join(commands).encode())
        sheet.replace_contents(stream)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="RC4-128")
    buffer = io.BytesIO()
    writer.write(buffer)
    return buffer.getvalue()


def rtf(*paragraphs):
    text = "\\par\n".join(paragraphs).replace(",\n", ",\\line ")
    escaped = "".join(char if char.isascii() else f"\\u{ord(char)}?" for char in text)
    return f"{{\\rtf1\\ansi{{\\fonttbl\\f0 Times;}}\\f0 {escaped}}}"


def odt(body):
    spaces = 'xmlns:office="urn:office" xmlns:text="urn:text"'
    content = f"<office:document-content {spaces}>{body}</office:document-content>"
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})
