"""Read mbox and .eml files."""

import codecs
import contextlib
import email.header
import email.utils
import re
from email.errors import HeaderParseError
from email.message import Message as Mail

from penname.corpus.cleaning.footers import without_footers
from penname.corpus.cleaning.replies import quoted_words, split_reply
from penname.corpus.document import Document, Drop, Message, Part, Unreadable, log, parsing
from penname.corpus.formats.html_blocks import QUOTATION, Block, html_blocks, join_blocks

# `mailbox` needs a path, and splits at any line that starts with "From ". This asks for a sender or a date
# on that line, and for a header after it.
SEPARATOR = re.compile(
    rb"^From (?:\S* *|[^\s@]*@.*|(?=.*\d:\d\d)(?=.*\b\d{4}\b).*)\n(?=[\w-]+:)", re.MULTILINE
)
BRACKETED_ADDRESS = re.compile(r"<([^\s<>@]+@[^\s<>]+)>")
FLOWING = re.compile(r"^(?!>|-- $)(.*) \n", re.MULTILINE)  # RFC 3676: such a line goes on in the next
FORWARD = re.compile(r"(?i)\s*(?:fwd?|wg|tr|rv):")
ESCAPED_FROM = re.compile(r"^>(?=From )", re.MULTILINE)


def read(document: Document) -> list[Part]:
    content = document.text().encode() if b"\0" in document.content[:4] else document.content
    content = re.sub(rb"\r\n?", b"\n", content).removeprefix(codecs.BOM_UTF8).lstrip()
    parts = []
    for raw in SEPARATOR.split(content):
        with parsing("a mail", "Remove that mail."):
            message = email.message_from_bytes(raw)
        if not _sender(message):
            continue
        try:
            body = _body(document, message)
        except Unreadable:
            log.warning("Left out a mail in %s whose body is not text.", document.name)
            continue
        if str(message.get("Auto-Submitted", "no")).lower() != "no":
            document.drop(body, "an automatic mail")
        else:
            parts.append(_own_part(message, body, document))
    if not (parts or document.drop):
        raise Unreadable("it holds no mail with a From line. Export the mail again as mbox or .eml.")
    return parts


def _own_part(message: Mail, body: str, document: Document) -> Part:
    own, earlier = split_reply(body)
    document.drop(earlier, "an earlier mail")
    sender = _sender(message)
    # A forward answers nobody, and nor does a mail that follows up the sender's own.
    if FORWARD.match(str(message.get("Subject"))) or sender in "".join(earlier.lower().split("\n", 2)[:2]):
        earlier = ""
    quoted = without_footers(Part(quoted_words(earlier[:10_000]), message=Message(id="quoted")), {}, Drop())
    own_id, parent = (str(message[name]).partition(">")[0].strip() for name in ("Message-ID", "In-Reply-To"))
    thread = Message(quoted.text.strip(), id=own_id, parent=parent if "In-Reply-To" in message else None)
    return Part(own, sender, _display_name(message), message=thread)


def _sender(message: Mail) -> str:
    """The address, also after a name with a bare comma, or written "ann at example.org" by a list archive."""
    header = str(message.get("From", ""))
    if bracketed := BRACKETED_ADDRESS.findall(header):
        return bracketed[-1].lower()
    return email.utils.parseaddr(re.sub(r"^(\S+) at (?=\S+\.\w)", r"\1@", header))[1].lower()


def _display_name(message: Mail) -> str:
    name = str(message.get("From", "")).rpartition("<")[0].strip(' "')
    with contextlib.suppress(LookupError, ValueError, HeaderParseError):
        return str(email.header.make_header(email.header.decode_header(name)))
    return name


def _text_parts(part: Mail) -> list[Mail]:
    """The parts that make up the body: no attachments, no forwarded mails, and plain text before HTML."""
    if part.get_content_disposition() == "attachment":
        return []
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        is_text = part.get_content_type() in ("text/plain", "text/html")
        return [part] if is_text and not part.get_filename() else []
    found = [_text_parts(child) for child in part.get_payload() if isinstance(child, Mail)]
    parts = [text for texts in found for text in texts if str(text.get_payload()).strip()]
    return [text for text in parts if text.get_content_subtype() == "plain"] or parts


def _body(document: Document, message: Mail) -> str:
    texts = []
    for part in _text_parts(message):
        payload = part.get_payload(decode=True)
        content = payload if isinstance(payload, bytes) else b""
        text = Document(document.name, content, "", part.get_content_charset()).text()
        if part.get_content_subtype() == "html":
            # Quotations are marked as in plain mail, so that the answers between them are told apart.
            blocks = html_blocks(text)
            blocks = [Block(re.sub("(?m)^", "> ", b.text)) if b.why == QUOTATION else b for b in blocks]
            text = join_blocks(blocks, document)
        elif str(part.get_param("format", "")).lower() == "flowed":
            kept_space = "" if str(part.get_param("delsp", "")).lower() == "yes" else " "
            text = FLOWING.sub(rf"\1{kept_space}", re.sub("(?m)^ ", "", text))
        texts.append(ESCAPED_FROM.sub("", text))
    return "\n\n".join(texts)
