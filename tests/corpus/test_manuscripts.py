"""A manuscript keeps what a sample leaves out."""

import pytest
from corpus.sample_files import PROSE, epub, odt, page, paragraphs_html, pdf, plain, rtf, word

from penname.corpus import read_manuscript
from penname.errors import SampleError

BODY = ("CHAPTER TWO", PROSE[0], "“No.”", PROSE[1], "“No.”")
LETTER = "Come to Lisbon at once, and bring the map."
QUOTED = f"<blockquote><p>{LETTER}</p></blockquote>"
FILES = {
    "a.txt": lambda: plain([*BODY, LETTER]),
    "A.DOCX": lambda: word(BODY, lambda document: document.add_paragraph(LETTER, "Quote")),
    "a.odt": lambda: odt(
        "".join(f"<text:p>{each}</text:p>" for each in BODY)
        + f'<text:p text:style-name="Quotations">{LETTER}</text:p>'
    ),
    "a.rtf": lambda: rtf(*BODY, LETTER),
    "a.html": lambda: page(paragraphs_html(BODY) + QUOTED),
    "a.epub": lambda: epub(BODY, {"OPS/a.xhtml": page(paragraphs_html(BODY[2:]) + QUOTED)}),
}


@pytest.mark.parametrize("name", FILES)
def test_quotations_headings_and_repeats_stay(tmp_path, name):
    content = FILES[name]()
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    assert read_manuscript(str(tmp_path / name)).strip().split("\n\n") == [*BODY, LETTER]


def test_a_pdf_is_read(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf([[LETTER]]))
    assert read_manuscript(str(tmp_path / "a.pdf")) == LETTER


def test_a_damaged_document_is_refused_by_name(tmp_path):
    (tmp_path / "a.docx").write_bytes(word()[:200])
    with pytest.raises(SampleError, match=r"Cannot read .*a\.docx"):
        read_manuscript(str(tmp_path / "a.docx"))
