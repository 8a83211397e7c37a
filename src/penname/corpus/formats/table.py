"""The table of formats. Each row names a module of this package, whose `read` is imported when needed."""

import csv
import importlib
import re
from collections import Counter
from dataclasses import dataclass

from penname.corpus.document import Document, NotWriting, Part, Unreadable, normalise
from penname.support.files import opens_as_safetensors


@dataclass(frozen=True)
class Format:
    module: str
    suffixes: str
    look: str = "(?!)"  # how only such a file starts, even if it is named .txt
    hint: str = "(?!)"  # how it may start: enough for stdin, and for a file with no known suffix
    binary: bool = False  # pictures or attachments swell it, so its size is not that of its text
    records: bool = False  # --field and --where apply
    typeset: bool = False  # it holds a book or a letter, which can be read whole

    def read(self, document: Document) -> str | list[Part]:
        """A document's text, or its records, yet to be cleaned."""
        return importlib.import_module(f"{__package__}.{self.module}").read(document)


# Prose may stand between two rules too. Settings open with a key, and after a blank line they have no other.
FRONT_MATTER = r"\s*(?:---|\+\+\+) *\n(?:\n(?=(?:.+\n)+---))?(?:#.*\n)*[\"']?[\w .-]{1,40}[\"']? *[:=]"
MAIL = r"(?:From \S.*\n(?=[\w-]+:)|(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*?From:.*@.*\n)[\w-]+:"
PAGE = r"(?is)\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype html|html|head|body)\b"
JSON = r'window\.YTD|[\[\s]*\{\s*"[^"\n]*"\s*:'
MARKDOWN = r"(?ms).*?(?:^#{1,6} \S|^```|\]\(https?://)"

# Of the looks that fit, the first wins.
FORMATS = (
    Format("pdf", ".pdf", r"\s*%PDF-", binary=True, typeset=True),
    Format("odt", ".odt", r"(?s)PK\x03\x04.{0,60}mimetypeapplication/vnd.oasis", binary=True, typeset=True),
    Format("epub", ".epub", r"(?s)PK\x03\x04.{0,60}mimetype", binary=True, typeset=True),
    Format("rtf", ".rtf", r"\s*\{\\rtf", binary=True, typeset=True),
    Format("subtitles", ".srt .vtt .sbv", r"\s*(?:WEBVTT|(?:\d+ *\n)?[\d:]{5,8}[.,]\d+(?: *-->|,\d+:))"),
    Format("latex", ".tex .ltx", r"(?:\s*%.*\n)*+\s*\\(?:documentclass|chapter|section|begin)\b"),
    Format("word", ".docx", r"PK\x03\x04", binary=True, typeset=True),
    Format("mail", ".mbox .mbx .eml", MAIL, binary=True),
    Format("webpage", ".html .htm .xhtml", PAGE, r"\s*<(?:p|div|h1|article|section)[ >]", typeset=True),
    Format("feed", ".xml .rss .atom", r"\s*<(?:\?xml|rss|feed)", records=True),
    Format("json_records", ".json .jsonl .ndjson", JSON, r'\s*\[\s*"[^"\n]*"\s*[,\]]', records=True),
    Format("csv_records", ".csv .tsv .tab", hint=r'"?\w+"?(?:[,;\t]"?\w+"?)+\n', records=True),
    Format("markdown", ".md .markdown .mdown .mdx .qmd .rmd", FRONT_MATTER, MARKDOWN),
    Format("plain", ".txt .text .rst .org .asc .utf8 .fountain", ""),
)
BY_SUFFIX = {suffix: each for each in FORMATS for suffix in each.suffixes.split()}
SAVE_AS = {
    **dict.fromkeys((".doc", ".pages", ".wpd"), ".docx"),
    **dict.fromkeys((".xls", ".xlsx", ".ods", ".numbers", ".parquet"), "CSV"),
    **dict.fromkeys((".mobi", ".azw", ".azw3"), "EPUB"),
    **dict.fromkeys((".pst", ".ost"), "mbox"),
    ".msg": ".eml or as text, since it is an Outlook message",
    **dict.fromkeys((".ass", ".ssa", ".ttml"), "SRT"),
    **dict.fromkeys((".ipynb", ".enex", ".fdx"), "Markdown"),
}
PROBE = 8192  # bytes


def find_format(document: Document) -> Format:
    """By the suffix, unless that says only that it is text, or the first bytes gainsay it."""
    suffix = "" if document.content.startswith((b"%PDF-", b"{\\rtf")) else document.suffix
    refuse_foreign(suffix)
    _refuse_lookalikes(document.content)
    named = BY_SUFFIX.get(suffix)
    if named and named.module != "plain":
        return named
    codec = "utf-16" if document.content.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8"
    start = normalise(document.content[:PROBE].decode(codec, "ignore").replace("\0", ""))
    kind = next(f for f in FORMATS if re.match(f.look, start) or (not named and re.match(f.hint, start)))
    is_table = kind.module == "plain" and any(_is_table(start, mark) for mark in "\t,;|")
    return BY_SUFFIX[".csv"] if is_table else kind


def _is_table(text: str, delimiter: str) -> bool:
    """Most rows have the same number of cells. Unlike prose, they have no space after the delimiter."""
    rows = [row for row in csv.reader(text.split("\n"), delimiter=delimiter) if any(row)]
    tight = (row for row in rows if any(cell[:1].strip() for cell in row[1:]))
    tight = (row for row in tight if row[0].strip()[-1:] not in ">:")  # an indent or a speaker is no cell
    widths = Counter(len(row) for row in tight if any(cell and cell.isascii() for cell in row))
    return max(widths.values(), default=0) >= max(3, 0.7 * len(rows))


def refuse_foreign(suffix: str) -> None:
    if suffix in SAVE_AS:
        raise Unreadable(f"penname does not read {suffix} files. Save it as {SAVE_AS[suffix]}.")


def _refuse_lookalikes(content: bytes) -> None:
    if not content.strip():
        raise NotWriting("it is empty. Pass a file with text in it.")
    if content.startswith(bytes(8)):
        raise Unreadable("it holds binary data. Pass a text file.")
    if content.startswith(b"\x1f\x8b") or (content[257:262] == b"ustar" and b"\0" in content[:257]):
        raise Unreadable("it is an archive within an archive, or a tar archive. Unpack it first.")
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unreadable("it has a password, or an old Office format. Save it as .docx without a password.")
    if opens_as_safetensors(content):
        raise Unreadable("it is a style or a model, not a sample. Give a style to --style or Style.load.")
