"""The table of formats. Each row names a module of this package, whose `read` is imported when needed."""

import importlib
import re
from dataclasses import dataclass

from penname.corpus.document import Document, Extract, Selection, Unreadable
from penname.support.files import opens_as_safetensors


@dataclass(frozen=True)
class Format:
    module: str
    suffixes: str
    look: str = "(?!)"  # how such a file starts, for stdin and files with no telling suffix
    binary: bool = False  # pictures or attachments swell it, so its size is not that of its text


FORMATS = (
    Format("pdf", ".pdf", r"\s*%PDF-", binary=True),
    Format("epub", ".epub", r"(?s)PK\x03\x04.{0,60}mimetype", binary=True),
    Format("word", ".docx", r"PK\x03\x04", binary=True),
    Format(
        "mail",
        ".mbox .mbx .eml",
        r"(?:From \S.*\n(?=[\w-]+:)|(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*?From:.*@.*\n)[\w-]+:",
        binary=True,
    ),
    Format(
        "webpage",
        ".html .htm .xhtml",
        r"(?is)\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype html|html|head|body|p|div|h1|article)\b",
    ),
    Format("feed", ".xml .rss .atom", r"\s*<(?:\?xml|rss|feed)"),
    Format("json_records", ".json .jsonl .ndjson", r'window\.YTD|[\[\s]*\{\s*"|\s*\[\s*"[^"\n]*"\s*[,\]]'),
    Format("tables", ".csv .tsv .tab", r'(?:.*\S\t.*\n+)++.*\Z|"?\w+"?(?:[,;]"?\w+"?)+\n'),
    Format(
        "markdown",
        ".md .markdown .mdown .mdx .qmd .rmd",
        r"(?ms)(?:---|\+\+\+)\n\S|.*?(?:^#{1,6} \S|^```|\]\(https?://)",
    ),
    Format("plain", ".txt .text .rst .org .asc .utf8 .fountain", ""),
)
BY_SUFFIX = {suffix: each for each in FORMATS for suffix in each.suffixes.split()}
SAVE_AS = {
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages", ".wpd"), ".docx"),
    **dict.fromkeys((".xls", ".xlsx", ".ods", ".numbers", ".parquet"), "CSV"),
    **dict.fromkeys((".mobi", ".azw", ".azw3"), "EPUB"),
    **dict.fromkeys((".pst", ".ost", ".msg"), "mbox"),
}
PROBE = 8192  # bytes


def extract(document: Document, selection: Selection) -> Extract:
    """The clean passages of one document, of any format."""
    _refuse_lookalikes(document.content)
    refuse_foreign(".rtf" if document.content.startswith(b"{\\rtf") else document.suffix)
    return importlib.import_module(f"{__name__}.{_format(document).module}").read(document, selection)


def refuse_foreign(suffix: str) -> None:
    if suffix in SAVE_AS:
        raise Unreadable(f"penname does not read {suffix} files. Save it as {SAVE_AS[suffix]}.")


def _refuse_lookalikes(content: bytes) -> None:
    if not content.strip():
        raise Unreadable("it is empty. Pass a file with text in it.")
    if content[257:263] in (b"ustar\0", b"ustar ") and b"\0" in content[:257]:
        raise Unreadable("it is a tar archive. Unpack it, and pass the folder.")
    if content.startswith(b"\x1f\x8b"):
        raise Unreadable("it is an archive within an archive. Unpack it, and pass the files.")
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unreadable("it has a password, or an old Office format. Save it as .docx without a password.")
    if opens_as_safetensors(content):
        raise Unreadable("it is a style or a model, not a sample. Give a style to --style or Style.load.")


def _format(document: Document) -> Format:
    """By the suffix, unless that says only that it is text."""
    named = BY_SUFFIX.get(document.suffix)
    if named and named.module != "plain":
        return named
    start = re.sub(rb"\r\n?", b"\n", document.content[:PROBE].replace(b"\0", b"")).decode(
        "utf-8-sig", "ignore"
    )
    return next(each for each in FORMATS if re.match(each.look, start))
