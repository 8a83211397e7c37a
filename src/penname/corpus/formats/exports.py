"""The exports of chat programs and blogs: a row each, which names its fields."""

import contextlib
import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from penname.corpus.cleaning.chat_markup import chat_text, unescaped
from penname.corpus.document import Document, cut, fold

SHORTCODE = re.compile(
    r"\[(caption|embed|code|sourcecode|audio|video|contact-form)\b[^\[\]]*\](?:(?!\[\1).)*?\[/\1\]"
    r"|\[/[\w-]+\]|\[[\w-]+ [^\[\]=]{1,40}=[^\[\]]*\]|\[(?:gallery|[a-z]+[_-][a-z_-]+) ?/?\]",
    re.DOTALL,
)
HTML_TAG = re.compile(
    r"</(?:p|div|a|em|i|b|strong|span|li|h\d|blockquote|code|pre)>|<(?:p|br ?/?)>|<img |<!--", re.I
)
HTML_BLOCK = re.compile(r"<(?:p|div)[ >]|<br", re.IGNORECASE)
SOMEONE = r"(?!(?i:i|we|he|she|they|just) )\S+(?: [A-Z]\S*){0,3}"
META_NOTICE = (
    rf"(?:{SOMEONE} )?(?:[Ll]iked a message|[Rr]eacted \S+ to your message) ?"
    rf"|{SOMEONE} (?:(?:un)?sent (?:an attachment|a (?:link|photo|sticker|(?:voice )?message))"
    r"|shared a (?:story|post|reel)"
    r"|(?:named|left|joined|created|started) (?:the|an?) (?:group|(?:audio )?call|video chat).*"
    r"|changed the (?:group|chat|theme).*|set (?:the|your|\w+ own) (?:nickname|emoji).*"
    r"|missed (?:an?|your) \w*\s?call.*|added .* to the group)\. ?"
)


def field_text(value: str, document: Document) -> str:
    """A field may hold HTML, and WordPress leaves its paragraphs unmarked."""
    if not HTML_TAG.search(value):
        return unescaped(value)
    from penname.corpus.formats.html_blocks import html_to_text

    return html_to_text(value if HTML_BLOCK.search(value) else value.replace("\n", "<br>"), document)


def _post(value: str, document: Document) -> str:
    value = cut(SHORTCODE, value, "a shortcode", document.drop)
    unmarked = HTML_TAG.search(value) and "<p" not in value
    return field_text(re.sub(r"\n[ \t]*\n", "\n<p>\n", value) if unmarked else value, document)


def _markdown(value: str, document: Document) -> str:
    from penname.corpus.formats.markdown import markdown_to_text

    return markdown_to_text(re.sub(r"(?m)^&gt;", ">", value), document)


def _chat(value: str, document: Document) -> str:
    """The names that open a reply are its address."""
    return chat_text(re.sub(r"\A(?:\.?@\w+\s+)+", "", value), document.drop)


def _meta(value: str) -> str:
    """Meta writes each byte of UTF-8 as a character."""
    with contextlib.suppress(UnicodeError):
        return value.encode("latin-1").decode()
    return value


def _ghost_posts(data: Any) -> Iterator[dict[str, str]]:
    """Ghost keeps the authors in tables of their own. Each post is given the name of its first."""
    names = {user["id"]: user["name"] for user in _records(data, "id name")}
    firsts = {link["post_id"]: link["author_id"] for link in [*_records(data, "post_id author_id")][::-1]}
    for post in _records(data, "title status html"):
        author = names.get(firsts.get(post.get("id", ""), post.get("author_id", "")), "")
        yield {"author": author} | post | {"html": post["html"] or post.get("plaintext", "")}


@dataclass(frozen=True)
class Export:
    """Fields are in lower case, with dots if they are nested."""

    sign: str  # the fields by which its records are known, wherever in the file they lie
    text: str
    author: str = ""
    author_id: str = ""
    markup: Callable[[str, Document], str] = _chat
    mend: Callable[[str], str] = str
    gather: Callable[[Any], Iterator[dict[str, str]]] | None = None
    chat: bool = True
    owner: str | None = None  # the author to take, unless the user names one

    def rows(self, data: Any) -> Iterator[dict[str, str]]:
        for record in self.gather(data) if self.gather else _records(data, self.sign):
            yield {name: self.mend(value) for name, value in record.items()}


EXPORTS = {
    "Telegram": Export("type date text from_id", "text", "from", "from_id"),
    "Slack": Export("type ts text", "text", "user_profile.real_name", "user"),
    "Discord's data package": Export("id timestamp contents", "contents"),
    "DiscordChatExporter": Export(
        "type timestamp content author.isbot", "content", "author.name", "author.nickname"
    ),
    "DiscordChatExporter's CSV": Export("authorid author content", "content", "author"),
    "Messenger, Instagram": Export("sender_name timestamp_ms", "content", "sender_name", mend=_meta),
    "Messenger, encrypted": Export("sendername text", "text", "sendername"),
    "ChatGPT": Export("author.role content.content_type", "content.parts", "author.role", owner="user"),
    "Twitter": Export("full_text", "full_text", "user.screen_name", chat=False),
    "Twitter's likes": Export("tweetid fulltext", "fulltext"),
    "Reddit": Export("permalink subreddit body", "body", "author", markup=_markdown, chat=False),
    "Ghost": Export(
        "title status html", "html", "author", markup=field_text, gather=_ghost_posts, chat=False
    ),
    "Blogs": Export("feed_kind", "content", "author", markup=_post, chat=False),
}
# In any export, a record is not its author's writing if one of these fields matches.
NOT_OWN = {
    **dict.fromkeys(("forwarded_from", "via_bot", "tweetid", "call_duration"), ".*"),
    **dict.fromkeys(("author.isbot", "is_unsent", "isunsent"), "true"),
    "metadata.is_visually_hidden_from_conversation": "true",
    "type": r"Call|(?:Recipient|Channel|Guild|Thread|Poll)\w+|\d\d|(?:Uns|S)ubscribe|Plan|Payment",
    "bot_id": ".+",
    "subtype": "(?!thread_broadcast|file_share|me_message).+",
    **dict.fromkeys(("feed_kind", "wp_post_type"), "(?!(?:post|page)$).+"),
    "wp_status": "trash",
    "content": rf"{META_NOTICE}|(?:Pinned a message|Joined the server|Started a (?:call.*|thread))\.",
    "full_text": "RT @.*",
    "body": r"\[(?:deleted|removed)\]",
}


def find_export(data: Any, field: str | None) -> Export | None:
    """The export whose records are among the first, unless the user asks for another field than its text."""
    for row in _records(data, most=200):
        for export in EXPORTS.values():
            if row.keys() >= set(export.sign.split()):
                is_text = not field or fold(field).rpartition(".")[2] in export.text.split(".")
                return export if is_text else None
    return None


def why_not_own(row: Mapping[str, str]) -> str | None:
    marks = (name for name in NOT_OWN if name in row and re.fullmatch(NOT_OWN[name], row[name], re.DOTALL))
    return next((f"not the author's own, by its field {name}" for name in marks), None)


def _records(value: Any, sign: str = "", most: int | None = None) -> Iterator[dict[str, str]]:
    """As rows, the outermost objects with the fields of `sign`, or else all. `most` is of each list."""
    if isinstance(value, Mapping):
        row = dict(_fields(value, ""))
        if row.keys() >= set(sign.split()):
            yield row
            if sign:
                return
        value = list(value.values())
    for inner in value[:most] if isinstance(value, list) else ():
        yield from _records(inner, sign, most)


def _fields(record: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        name = prefix + key.lower()
        if not isinstance(value, dict):
            yield name, "".join(map(_piece, value)) if isinstance(value, list) else cell(value)
        elif name.count(".") < 2:
            yield from _fields(value, name + ".")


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
