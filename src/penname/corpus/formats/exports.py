"""The exports of chat programs and blogs: a row each, which names its fields."""

import contextlib
import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from penname.corpus.cleaning.chat_markup import chat_text, unescaped
from penname.corpus.document import Drop, cut

SHORTCODE = re.compile(
    r"\[(caption|embed|code|sourcecode|audio|video|contact-form)\b[^\[\]]*\](?:(?!\[\1).)*?\[/\1\]"
    r"|\[/[\w-]+\]|\[[\w-]+ [^\[\]=]{1,40}=[^\[\]]*\]|\[(?:gallery|[a-z]+[_-][a-z_-]+) ?/?\]",
    re.DOTALL,
)
HTML_TAG = re.compile(
    r"</(?:p|div|a|em|i|b|strong|span|li|h\d|blockquote|code|pre)>|<(?:p|br ?/?)>|<img |<!--", re.I
)
HTML_BLOCK = re.compile(r"<(?:p|div)[ >]|<br", re.IGNORECASE)
META_NOTICE = (
    r"(?:Liked a message|(?:.{1,60} r|R)eacted \S+ to your message"
    r"|(?:You|[A-Z]\S*(?: [A-Z]\S*){0,3}) (?:sent (?:an attachment|a (?:link|photo|sticker|voice message))"
    r"|(?:named|left|joined|created) the (?:group|call|video chat).*|changed the (?:group|chat|theme).*"
    r"|set (?:the|your|\w+ own) (?:nickname|emoji).*"
    r"|missed (?:a|your) \w*\s?call.*|added .* to the group)\.) ?"
)


def field_text(value: str, drop: Drop) -> str:
    """A field may hold HTML, and WordPress leaves its paragraphs unmarked."""
    if not HTML_TAG.search(value):
        return unescaped(value)
    from penname.corpus.formats.html_blocks import html_to_text

    return html_to_text(value if HTML_BLOCK.search(value) else value.replace("\n", "<br>"), drop)


def _post(value: str, drop: Drop) -> str:
    value = cut(SHORTCODE, value, "a shortcode", drop)
    return field_text(
        re.sub(r"\n[ \t]*\n", "\n<p>\n", value) if HTML_TAG.search(value) and "<p" not in value else value,
        drop,
    )


def _markdown(value: str, drop: Drop) -> str:
    from penname.corpus.formats.markdown import markdown_to_text

    return markdown_to_text(re.sub(r"(?m)^&gt;", ">", value), drop)


def _tweet(value: str, drop: Drop) -> str:
    return chat_text(re.sub(r"\A(?:\.?@\w+\s+)+", "", value), drop)


def _meta(value: str) -> str:
    """Meta writes each byte of UTF-8 as a character."""
    with contextlib.suppress(UnicodeError):
        return value.encode("latin-1").decode()
    return value


def _ghost_posts(export: Any) -> Iterator[Any]:
    """Ghost keeps the authors in tables of their own."""
    for data in _at(export, "db.data data"):
        names = {str(user.get("id")): user.get("name") for user in _at(data, "users")}
        authors = {
            str(link.get("post_id")): link.get("author_id") for link in [*_at(data, "posts_authors")][::-1]
        }
        for post in _at(data, "posts"):
            yield post | {
                "author": names.get(str(authors.get(str(post.get("id")), post.get("author_id") or "")))
            }


@dataclass(frozen=True)
class Export:
    """Nested fields are named with dots. Of several, with spaces between them, the first found is used."""

    program: str
    sign: str  # fields that a record of this export has, all of them
    text: str
    author: str = ""
    author_id: str = ""
    records: str | Callable[[Any], Iterator[Any]] = "."  # where the records lie; * is every key
    skip: dict[str, str] = field(default_factory=dict)  # a record is not the author's if a field matches
    markup: Callable[[str, Drop], str] = chat_text
    mend: Callable[[str], str] = str
    owner: str | None = None  # the author to take, unless the user names one

    def rows(self, data: Any) -> Iterator[dict[str, str]]:
        for record in self.records(data) if callable(self.records) else _at(data, self.records):
            yield {name.lower(): self.mend(value) for name, value in _fields(record, "")}

    def why_skip(self, row: Mapping[str, str]) -> str | None:
        for name, pattern in self.skip.items():
            if name.lower() in row and re.fullmatch(pattern, row[name.lower()], re.DOTALL):
                return f"not the author's own, by {self.program}'s field {name}"
        return None


EXPORTS = (
    Export(
        "Telegram",
        "type date text from_id",
        "text",
        "from",
        "from_id",
        records="messages chats.list.messages left_chats.list.messages",
        skip={"type": "service", "forwarded_from": ".*", "via_bot": ".+"},
    ),
    Export(
        "Slack",
        "type ts text",
        "text",
        "user_profile.real_name",
        "user",
        records="messages .",
        skip={"subtype": "(?!thread_broadcast|file_share|me_message).+", "bot_id": ".+"},
    ),
    Export("Discord", "ID Timestamp Contents", "Contents"),
    Export(
        "Discord",
        "type timestamp content author.isBot",
        "content",
        "author.name",
        "author.nickname",
        records="messages",
        skip={"type": "(?!Default|Reply).+", "author.isBot": "true"},
    ),
    Export(
        "Discord",
        "AuthorID Author Content",
        "Content",
        "Author",
        skip={"Content": r"(?:Pinned a message|Joined the server|Started a (?:call.*|thread))\."},
    ),
    Export(
        "Messenger",
        "sender_name timestamp_ms",
        "content",
        "sender_name",
        records="messages",
        skip={
            "content": META_NOTICE,
            "call_duration": ".*",
            "is_unsent": "true",
            "type": "(?!Generic|Share).+",
        },
        mend=_meta,
    ),
    Export(
        "Messenger", "senderName text", "text", "senderName", records="messages", skip={"isUnsent": "true"}
    ),
    Export(
        "ChatGPT",
        "author.role content.content_type",
        "content.parts",
        "author.role",
        records="mapping.*.message",
        skip={"metadata.is_visually_hidden_from_conversation": "true"},
        owner="user",
    ),
    Export(
        "Twitter",
        "full_text",
        "full_text",
        "user.screen_name",
        records="tweet .",
        skip={"full_text": "RT @.*"},
        markup=_tweet,
    ),
    Export("Twitter", "tweetId fullText", "fullText", records="like", skip={"tweetId": ".*"}),
    Export(
        "Reddit",
        "permalink subreddit body",
        "body",
        "author",
        skip={"body": r"\[(?:deleted|removed)\]"},
        markup=_markdown,
    ),
    Export("Ghost", "title status", "html plaintext", "author", records=_ghost_posts, markup=field_text),
    Export(
        "the blog",
        "feed_kind",
        "content",
        "author",
        skip={"feed_kind": "(?!post|page).+", "wp_post_type": "(?!(?:post|page)$).+", "wp_status": "trash"},
        markup=_post,
    ),
)


def find_export(data: Any) -> Export | None:
    """The export whose fields one of the first records has. `data` is parsed JSON, or a table's rows."""
    for export in EXPORTS:
        if any(row.keys() >= set(export.sign.lower().split()) for row in islice(export.rows(data), 200)):
            return export
    return None


def first_field(row: Any, names: str) -> str:
    return next((row[name] for name in names.lower().split() if row.get(name)), "")


def _at(value: Any, paths: str) -> Iterator[dict[str, Any]]:
    """The objects at the first of `paths` that has any, and at the others that lie beside it."""
    found = False
    for path in paths.split():
        if not (found and path == "."):
            for record in _descend(value, list(filter(None, path.split(".")))):
                found = True
                yield record


def _descend(value: Any, keys: list[str]) -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        for item in value:
            yield from _descend(item, keys)
    elif isinstance(value, dict) and keys:
        yield from _descend(list(value.values()) if keys[0] == "*" else value.get(keys[0]), keys[1:])
    elif isinstance(value, dict):
        yield value


def _fields(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{key}.")
        else:
            yield prefix + key, "".join(map(_piece, value)) if isinstance(value, list) else cell(value)


def _piece(piece: Any) -> str:
    """A message may come in pieces, some of them formatted. They are put back in chat markup."""
    if not isinstance(piece, dict):
        return piece if isinstance(piece, str) else ""
    text, kind = cell(piece.get("text")), str(piece.get("type"))
    if kind.endswith("blockquote"):
        return "".join(f"\n> {line}" for line in text.split("\n")) + "\n"
    return f"```{text}```" if kind == "pre" else text


def cell(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)
