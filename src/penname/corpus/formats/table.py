"""The table of formats. Each row names a module of this package, whose `read` is imported when needed."""

import importlib
import re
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


_DATE = r"\d{1,4}[-/.] ?\d{1,2}[-/.] ?\d{1,4}\.?"
_TIME = r"[^\d\n]{0,12}\d{1,2}[:.h]\d\d(?:[:.]\d\d)?[^\d\n:,\]–-]{0,14}?"
_WHEN = rf"(?:{_DATE}{_TIME}|{_TIME}, {_DATE})"
WHATSAPP_STAMP = rf"[\u200e\u200f]*(?:\[{_WHEN}\]|(?=\d){_WHEN}(?: [-–]|:)) "
# Prose may stand between two rules too. Settings open with a key, and after a blank line they have no other.
FRONT_MATTER = r"\s*(?:---|\+\+\+) *\n(?:\n(?=(?:.+\n)+---))?(?:#.*\n)*[\"']?[\w .-]{1,40}[\"']? *[:=]"

# Of the looks that fit, the first wins.
FORMATS = (
    Format("pdf", ".pdf", r"\s*%PDF-", binary=True, typeset=True),
    Format("odt", ".odt", r"(?s)PK\x03\x04.{0,60}mimetypeapplication/vnd.oasis", binary=True, typeset=True),
    Format("epub", ".epub", r"(?s)PK\x03\x04.{0,60}mimetype", binary=True, typeset=True),
    Format("rtf", ".rtf", r"\s*\{\\rtf", binary=True, typeset=True),
    Format("whatsapp", "", rf"(?:.*\n){{0,3}}{WHATSAPP_STAMP}"),
    Format("subtitles", ".srt .vtt .sbv", r"\s*(?:WEBVTT|(?:\d+ *\n)?[\d:]{5,8}[.,]\d+(?: *-->|,\d+:))"),
    Format("latex", ".tex .ltx", r"(?:\s*%.*\n)*+\s*\\(?:documentclass|chapter|section|begin)\b"),
    Format("word", ".docx", r"PK\x03\x04", binary=True, typeset=True),
    Format(
        "mail",
        ".mbox .mbx .eml",
        r"(?:From \S.*\n(?=[\w-]+:)|(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*?From:.*@.*\n)[\w-]+:",
        binary=True,
    ),
    Format(
        "webpage",
        ".html .htm .xhtml",
        r"(?is)\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype html|html|head|body)\b",
        r"\s*<(?:p|div|h1|article|section)[ >]",
        typeset=True,
    ),
    Format("feed", ".xml .rss .atom", r"\s*<(?:\?xml|rss|feed)", records=True),
    Format(
        "json_records",
        ".json .jsonl .ndjson",
        r'window\.YTD|[\[\s]*\{\s*"[^"\n]*"\s*:',
        r'\s*\[\s*"[^"\n]*"\s*[,\]]',
        records=True,
    ),
    Format(
        "csv_records", ".csv .tsv .tab", hint=r'(?:.*\S\t.*\n+)++.*\Z|"?\w+"?(?:[,;]"?\w+"?)+\n', records=True
    ),
    Format(
        "markdown",
        ".md .markdown .mdown .mdx .qmd .rmd",
        FRONT_MATTER,
        r"(?ms).*?(?:^#{1,6} \S|^```|\]\(https?://)",
    ),
    Format("plain", ".txt .text .rst .org .asc .utf8 .fountain", ""),
)
BY_SUFFIX = {suffix: each for each in FORMATS for suffix in each.suffixes.split()}
SAVE_AS = {
    **dict.fromkeys((".doc", ".pages", ".wpd"), ".docx"),
    **dict.fromkeys((".xls", ".xlsx", ".ods", ".numbers", ".parquet"), "CSV"),
    **dict.fromkeys((".mobi", ".azw", ".azw3"), "EPUB"),
    **dict.fromkeys((".pst", ".ost", ".msg"), "mbox"),
    **dict.fromkeys((".ass", ".ssa", ".ttml"), "SRT"),
    **dict.fromkeys((".ipynb", ".enex", ".fdx"), "Markdown"),
}
PROBE = 8192  # bytes


def find_format(document: Document) -> Format:
    """By the suffix, unless that says only that it is text, or the first bytes gainsay it."""
    _refuse_lookalikes(document.content)
    suffix = "" if document.content.startswith((b"%PDF-", b"{\\rtf")) else document.suffix
    refuse_foreign(suffix)
    named = BY_SUFFIX.get(suffix)
    if named and named.module != "plain":
        return named
    start = document.content[:PROBE].replace(b"\0", b"").decode(errors="ignore")
    start = normalise(start).replace("\u00a0", " ")
    return next(
        each for each in FORMATS if re.match(each.look, start) or (not named and re.match(each.hint, start))
    )


def refuse_foreign(suffix: str) -> None:
    if suffix in SAVE_AS:
        raise Unreadable(f"penname does not read {suffix} files. Save it as {SAVE_AS[suffix]}.")


def _refuse_lookalikes(content: bytes) -> None:
    if not content.strip():
        raise NotWriting("it is empty. Pass a file with text in it.")
    if content[257:263] in (b"ustar\0", b"ustar ") and b"\0" in content[:257]:
        raise Unreadable("it is a tar archive. Unpack it, and pass the folder.")
    if content.startswith(b"\x1f\x8b"):
        raise Unreadable("it is an archive within an archive. Unpack it, and pass the files.")
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unreadable("it has a password, or an old Office format. Save it as .docx without a password.")
    if opens_as_safetensors(content):
        raise Unreadable("it is a style or a model, not a sample. Give a style to --style or Style.load.")
