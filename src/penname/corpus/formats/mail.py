"""Read mbox and .eml files."""

import codecs
import contextlib
import email
import email.errors
import email.header
import email.utils
import re
from collections.abc import Iterator
from email.message import Message

from penname.corpus.cleaning.replies import own_words
from penname.corpus.document import Document, Part, Unreadable, log, parsing
from penname.corpus.formats.html_blocks import QUOTATION, Block, html_blocks, join_blocks

# `mailbox` needs a path, and splits at any line that starts with "From ". This asks for a sender or a date
# on that line, and for a header after it.
SEPARATOR = re.compile(
    rb"^From (?:\S* *|[^\s@]*@.*|(?=.*\d:\d\d)(?=.*\b\d{4}\b).*)\n(?=[\w-]+:)", re.MULTILINE
)
BRACKETED_ADDRESS = re.compile(r"<([^\s<>@]+@[^\s<>]+)>")
FLOWING = re.compile(r"^(?!>|-- $)(.*) \n", re.MULTILINE)  # RFC 3676: such a line goes on in the next
ESCAPED_FROM = re.compile(r"^>(?=From )", re.MULTILINE)


def read(document: Document) -> list[Part]:
    parts = []
    for message in filter(_sender, _messages(document)):
        try:
            body = _body(document, message)
        except Unreadable:
            log.warning("Left out a mail in %s whose body is not text.", document.name)
            continue
        if str(message.get("Auto-Submitted", "no")).lower() != "no":
            document.drop(body, "an automatic mail")
        else:
            parts.append(Part(own_words(body, document.drop), _sender(message), _display_name(message)))
    if not (parts or document.dropped):
        raise Unreadable("it holds no mail with a From line. Export the mail again as mbox or .eml.")
    return parts


def _messages(document: Document) -> Iterator[Message]:
    content = document.text().encode() if b"\0" in document.content[:4] else document.content
    content = content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n").lstrip()
    with parsing("a mail", "Remove that mail."):
        yield from map(email.message_from_bytes, SEPARATOR.split(content))


def _sender(message: Message) -> str:
    """The address, also after a name with a bare comma, or written "ann at example.org" by a list archive."""
    header = str(message.get("From", ""))
    if bracketed := BRACKETED_ADDRESS.findall(header):
        return bracketed[-1].lower()
    return email.utils.parseaddr(re.sub(r"^(\S+) at (?=\S+\.\w)", r"\1@", header))[1].lower()


def _display_name(message: Message) -> str:
    name = str(message.get("From", "")).rpartition("<")[0].strip(' "')
    with contextlib.suppress(LookupError, ValueError, email.errors.HeaderParseError):
        return str(email.header.make_header(email.header.decode_header(name)))
    return name


def _text_parts(part: Message) -> list[Message]:
    """The parts that make up the body: no attachments, no forwarded mails, and plain text before HTML."""
    if part.get_content_disposition() == "attachment":
        return []
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        is_text = part.get_content_type() in ("text/plain", "text/html")
        return [part] if is_text and not part.get_filename() else []
    found = [_text_parts(child) for child in part.get_payload() if isinstance(child, Message)]
    parts = [text for texts in found for text in texts if str(text.get_payload()).strip()]
    return [text for text in parts if text.get_content_subtype() == "plain"] or parts


def _body(document: Document, message: Message) -> str:
    texts = []
    for part in _text_parts(message):
        payload = part.get_payload(decode=True)
        content = payload if isinstance(payload, bytes) else b""
        text = Document(document.name, content, "", part.get_content_charset()).text()
        if part.get_content_subtype() == "html":
            # Quotations are marked as in plain mail, so that the answers between them are told apart.
            blocks = [
                Block(re.sub("(?m)^", "> ", block.text)) if block.why == QUOTATION else block
                for block in html_blocks(text)
            ]
            text = join_blocks(blocks, document)
        elif str(part.get_param("format", "")).lower() == "flowed":
            kept_space = "" if str(part.get_param("delsp", "")).lower() == "yes" else " "
            text = FLOWING.sub(rf"\1{kept_space}", re.sub("(?m)^ ", "", text))
        texts.append(ESCAPED_FROM.sub("", text))
    return "\n\n".join(texts)
