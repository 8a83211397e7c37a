"""Tell a document's format, and hand it to its reader. Readers are imported only when they are needed."""

import re
from dataclasses import replace

from penname.corpus.archive import DAMAGED, open_zip
from penname.corpus.clean import clean_document
from penname.corpus.decode import decode, normalise, wide_encoding
from penname.corpus.document import Document, Extract, Selection, Unreadable, count_words
from penname.corpus.nested import feed_rows, json_rows
from penname.corpus.records import read_records
from penname.corpus.tables import table_rows
from penname.support.files import opens_as_safetensors

SUFFIXES = {
    "text": (".txt", ".text", ".rst", ".org", ".asc", ".utf8", ".fountain"),
    "markdown": (".md", ".markdown", ".mdown", ".mdx", ".qmd", ".rmd"),
    "html": (".html", ".htm", ".xhtml"),
    "json": (".json", ".jsonl", ".ndjson"),
    "table": (".csv", ".tsv", ".tab"),
    "feed": (".xml", ".rss", ".atom"),
    "mail": (".mbox", ".mbx", ".eml"),
    "packed": (".docx", ".epub", ".zip", ".gz"),
    "pdf": (".pdf",),
}
KINDS = {suffix: kind for kind, suffixes in SUFFIXES.items() for suffix in suffixes}
SAVE_AS = {
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages", ".wpd"), ".docx"),
    **dict.fromkeys((".xls", ".xlsx", ".ods", ".numbers", ".parquet"), "CSV"),
    **dict.fromkeys((".mobi", ".azw", ".azw3"), "EPUB"),
    **dict.fromkeys((".pst", ".ost", ".msg"), "mbox"),
}
ZIP, GZIP, OLD_OFFICE = b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0"

PROBE = 8192
HTML_START = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype html|html|head|body)\b", re.I | re.S
)
HTML_CHARSET = re.compile(rb"(?:charset|encoding)=[\"']?([\w-]+)", re.IGNORECASE)
MAIL_START = re.compile(r"(?:From \S.*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*+){2,}")
ASSIGNMENT = re.compile(r"window\.[\w.]+ *= *(?=\[)")
MARKDOWN_SIGN = re.compile(r"\A---\n\w+:|^#{1,6} \S|^```|\]\(https?://", re.MULTILINE)


def extract(document: Document, selection: Selection) -> Extract:
    """The clean passages of one document, of any format."""
    if not document.content.strip():
        raise Unreadable("it is empty. Pass a file with text in it.")
    refuse_foreign(".rtf" if document.content.startswith(b"{\\rtf") else document.suffix)
    _refuse_lookalikes(document.content)
    kind = _kind(document)
    if kind == "mail":
        from penname.corpus.mail import read_mail

        return read_mail(document, selection)
    if kind == "json":
        return read_records(document.name, json_rows(_unfenced(document), selection), selection)
    if kind == "table":
        return read_records(
            document.name, table_rows(_unfenced(document), document.suffix, selection), selection
        )
    if kind == "feed":
        return read_records(document.name, feed_rows(decode(_with_declared_charset(document))), selection)
    text, words = _text(document, kind)
    return Extract(clean_document(normalise(text)), words)


def refuse_foreign(suffix: str) -> None:
    if suffix in SAVE_AS:
        raise Unreadable(f"penname does not read {suffix} files. Save it as {SAVE_AS[suffix]}.")


def _refuse_lookalikes(content: bytes) -> None:
    """These hold so much text that they would pass for it."""
    if content[257:263] in (b"ustar\0", b"ustar ") and b"\0" in content[:257]:
        raise Unreadable("it is a tar archive. Unpack it, and pass the folder.")
    if opens_as_safetensors(content):
        raise Unreadable("it is a style or a model, not a sample. Give a style to --style or Style.load.")


def _text(document: Document, kind: str) -> tuple[str, int]:
    if kind == "packed":
        return _unpack(document)
    if kind == "html":
        from penname.corpus.webpage import html_to_text

        return html_to_text(decode(_with_declared_charset(document)))
    if kind == "pdf":
        from penname.corpus.pdf import pdf_to_text

        text = pdf_to_text(document)
    else:
        text = decode(document)
    if kind == "markdown":
        from penname.corpus.markdown import markdown_to_text

        return markdown_to_text(text), count_words(text)
    return text, count_words(text)


def _unpack(document: Document) -> tuple[str, int]:
    if document.content.startswith(OLD_OFFICE):
        raise Unreadable(
            "it has a password, or is in Word's old format. Save it as .docx without a password."
        )
    if document.content.startswith(GZIP):
        raise Unreadable("it is an archive within an archive. Unpack it, and pass the files.")
    if not document.content.startswith(ZIP):
        raise Unreadable(DAMAGED)
    archive = open_zip(document.content)
    names = archive.namelist()
    if "META-INF/container.xml" in names or document.suffix == ".epub":
        from penname.corpus.epub import epub_to_text

        return epub_to_text(document.name, archive)
    if any(name.startswith("word/") for name in names) or document.suffix == ".docx":
        from penname.corpus.word import word_to_text

        return word_to_text(document.content)
    raise Unreadable("it is an archive, but not a Word file or an EPUB. Unpack it, and pass the files.")


def _unfenced(document: Document) -> str:
    """Data copied from a chat or a README comes inside a code fence, and Twitter's inside a script."""
    text = decode(document)
    if assignment := ASSIGNMENT.match(text):
        return text[assignment.end() :].rstrip().removesuffix(";")
    return text.partition("\n")[2].rstrip().removesuffix("```") if text.startswith("```") else text


def _with_declared_charset(document: Document) -> Document:
    declared = HTML_CHARSET.search(document.content[:PROBE])
    return replace(document, charset=declared[1].decode()) if declared and not document.charset else document


def _kind(document: Document) -> str:
    """By the first bytes where they are unmistakable, then by the suffix, then by the look of the text."""
    content = document.content
    if content.startswith((ZIP, OLD_OFFICE)):
        return "packed"
    if content[:PROBE].lstrip().startswith(b"%PDF-"):
        return "pdf"
    kind = KINDS.get(document.suffix)
    if kind not in (None, "text", "feed"):
        return kind
    start = normalise(content[:PROBE].decode(wide_encoding(content) or "utf-8-sig", "replace"))
    if HTML_START.match(start):
        return "html"
    if (headers := MAIL_START.match(start)) and re.search(r"^From:.*@|\AFrom \S", headers[0], re.MULTILINE):
        return "mail"
    return kind or _kind_of_text(start)


def _kind_of_text(start: str) -> str:
    start = start.lstrip()
    if ASSIGNMENT.match(start) or re.match(r'[\[\s]*\{\s*"|\[\s*"[^"\n]*"\s*[,\]]', start):
        return "json"
    if re.match(r"<\?xml|<rss|<feed", start):
        return "feed"
    if re.match(r"<(?:p|div|h1|article|section)[ >]", start):
        return "html"
    lines = [line.strip() for line in start.split("\n")[:-1] if line.strip()]
    if lines and (all("\t" in line for line in lines) or re.fullmatch(r'"?\w+"?(?:[,;]"?\w+"?)+', lines[0])):
        return "table"
    return "markdown" if MARKDOWN_SIGN.search(start) else "text"
