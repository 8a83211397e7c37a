"""RSS and Atom feeds, which is also what WordPress and Blogger export."""

import io
import re
from typing import Any

import feedparser

from penname.corpus.document import Document, Part, Unreadable
from penname.corpus.formats.records import read_records

# Blogger gives a comment's author a type too, and feedparser keeps only an entry's last.
BLOGGER_KIND = re.compile(r"<blogger:type>(POST|PAGE|COMMENT)</blogger:type>")


def read(document: Document) -> list[Part]:
    text = BLOGGER_KIND.sub(r'<category term="kind#\1"/>', document.with_declared_charset().text().lstrip())
    headers = {"content-type": "application/xml; charset=utf-8"}
    feed = feedparser.parse(
        io.BytesIO(text.encode()), response_headers=headers, sanitize_html=False, resolve_relative_uris=False
    )
    if not feed.entries:
        raise Unreadable("this XML is not an RSS, Atom or WordPress export. Save its text as a text file.")
    return read_records(document, [_row(post) for post in feed.entries])


def _row(post: Any) -> dict[str, str]:
    terms = (tag.term or "" for tag in post.get("tags", ()))
    return {name: value for name, value in post.items() if isinstance(value, str) and name != "summary"} | {
        "feed_kind": next((term.rpartition("#")[2].lower() for term in terms if "kind#" in term), "post"),
        "author": post.get("author_detail", {}).get("name") or post.get("author", ""),
        "content": post.content[0].value if "content" in post else post.get("summary", ""),
    }
