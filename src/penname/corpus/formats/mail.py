"""Read mbox and .eml files, and keep the mails of one sender."""

import codecs
import email
import email.utils
import re
from collections import Counter
from collections.abc import Iterator
from email.message import Message

from penname.corpus.cleaning import clean_records
from penname.corpus.cleaning.replies import own_words
from penname.corpus.document import (
    Document,
    Extract,
    NoMatch,
    Selection,
    Unreadable,
    listing,
    log,
)
from penname.text.words import count_words

# `mailbox` needs a path, and splits at any line that starts with "From ". This asks for a sender or a date
# on that line, and for a header after it.
SEPARATOR = re.compile(
    rb"^From (?:\S* *|[^\s@]*@.*|(?=.*\d:\d\d)(?=.*\b\d{4}\b).*)\n(?=[\w-]+:)", re.MULTILINE
)
BRACKETED_ADDRESS = re.compile(r"<([^\s<>@]+@[^\s<>]+)>")
ESCAPED_FROM = re.compile(r"^>(?=From )", re.MULTILINE)


def read(document: Document, selection: Selection) -> Extract:
    senders: Counter[str] = Counter()
    texts = []
    words = 0
    for message in _messages(document):
        sender = _sender(message)
        if not sender or str(message.get("Auto-Submitted", "no")).lower() != "no":
            continue
        senders[sender] += 0
        if selection.senders and sender not in selection.senders:
            continue
        try:
            text, count = _body(document.name, message)
        except Unreadable:
            log.warning("Left out a mail in %s whose body is not text.", document.name)
            continue
        texts.append(own_words(text))
        senders[sender] += count_words(texts[-1])
        words += count
    if not senders:
        raise Unreadable("it holds no mail with a From line. Export the mail again as mbox or .eml.")
    if selection.senders:
        found = listing(sender for sender, _ in senders.most_common())
        senders = Counter({sender: count for sender, count in senders.items() if sender in selection.senders})
        if not senders:
            raise NoMatch(
                f"no mail is from {listing(sorted(selection.senders))}. Pass --from with one of: {found}."
            )
    return Extract(clean_records(texts), words, senders=senders)


def _messages(document: Document) -> Iterator[Message]:
    content = document.text().encode() if b"\0" in document.content[:4] else document.content
    content = content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n").lstrip()
    for raw in SEPARATOR.split(content):
        try:
            message = email.message_from_bytes(raw)
        except RecursionError as error:
            raise Unreadable("a mail's parts are nested without end. Remove that mail.") from error
        yield message


def _sender(message: Message) -> str:
    """The address, also after a name with a bare comma, or written "ann at example.org" by a list archive."""
    header = str(message.get("From", ""))
    if bracketed := BRACKETED_ADDRESS.findall(header):
        return bracketed[-1].lower()
    return email.utils.parseaddr(re.sub(r"^(\S+) at (?=\S+\.\w)", r"\1@", header))[1].lower()


def _text_parts(part: Message) -> list[Message]:
    """The parts that make up the body: no attachments, no forwarded mails, and plain text before HTML."""
    if part.get_content_disposition() == "attachment":
        return []
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        return (
            [part]
            if part.get_content_type() in ("text/plain", "text/html") and not part.get_filename()
            else []
        )
    found = [_text_parts(child) for child in part.get_payload() if isinstance(child, Message)]
    parts = [text for texts in found for text in texts if str(text.get_payload()).strip()]
    return [text for text in parts if text.get_content_subtype() == "plain"] or parts


def _body(name: str, message: Message) -> tuple[str, int]:
    texts = []
    words = 0
    for part in _text_parts(message):
        payload = part.get_payload(decode=True)
        text = Document(
            name, payload if isinstance(payload, bytes) else b"", "", part.get_content_charset()
        ).text()
        count = count_words(text)
        if part.get_content_subtype() == "html":
            from penname.corpus.formats.webpage import html_to_text

            text, count = html_to_text(text, mail=True)
        elif str(part.get_param("format", "")).lower() == "flowed":
            text = _unflow(text, delete_space=str(part.get_param("delsp", "")).lower() == "yes")
        texts.append(ESCAPED_FROM.sub("", text))
        words += count
    return "\n\n".join(texts), words


def _unflow(text: str, *, delete_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next."""
    pieces = []
    for line in text.split("\n"):
        flows = line.endswith(" ") and line != "-- " and not line.startswith(">")
        line = line.removeprefix(" ")
        pieces.append((line[:-1] if delete_space else line) if flows else line + "\n")
    return "".join(pieces)
