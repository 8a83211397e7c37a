"""RSS and Atom feeds, which is also what WordPress and Blogger export."""

import io

import feedparser

from penname.corpus.document import Document, Extract, Selection, Unreadable
from penname.corpus.formats.records import read_records


def read(document: Document, selection: Selection) -> Extract:
    posts = feedparser.parse(io.BytesIO(document.content), sanitize_html=False).entries
    if not posts:
        raise Unreadable("this XML is not an RSS, Atom or WordPress export. Save its text as a text file.")
    rows = [
        {name: value for name, value in post.items() if isinstance(value, str) and name != "summary"}
        | {"content": post.content[0].value if "content" in post else post.get("summary", "")}
        for post in posts
    ]
    return read_records(document.name, rows, selection)
