"""WhatsApp's exported chats, from Android and iOS, with the dates and times of any country."""

import re

from penname.corpus.cleaning import visible
from penname.corpus.cleaning.chat_markup import chat_text
from penname.corpus.document import Document, Part, cut
from penname.corpus.formats.table import WHATSAPP_STAMP

MESSAGE = re.compile(rf"^{WHATSAPP_STAMP}", re.MULTILINE)
AUTHOR = re.compile(r'[~\s\u200e]*([^:"“”\n]{1,60}?)\u200e*:(?: |$)(.*)', re.DOTALL)
# iOS sets a left-to-right mark before its own words. Android's must be known by their wording.
NOTICE = re.compile(
    r"\A\u200e?(?:POLL:|\[Forwarded\])(?s:.*)|\u200e.*|\A<[^<>\n]+>$|<[^<>\n]+>\Z(?<![\d/]>)"
    r"|\A\S+\.\w{3,4} \([^()\n]+\)$"
    r"|\A(?:null|(?:this message was|you) deleted(?: this message)?|missed \w+(?: \w+)? call"
    r"|waiting for this message.*"
    r"|(?:image|video|audio|sticker|gif|document|contact card) omitted|location: http.*|live location shared"
    r"|messages and calls are end-to-end.*|diese nachricht wurde gelöscht|du hast diese nachricht gelöscht"
    r"|ce message a été supprimé|vous avez supprimé ce message|se eliminó este mensaje"
    r"|eliminaste este mensaje"
    r"|mensagem apagada|questo messaggio è stato eliminato|hai eliminato questo messaggio)\.?\Z",
    re.IGNORECASE | re.MULTILINE,
)


def read(document: Document) -> str | list[Part]:
    text = visible(document.text()).replace("\u00a0", " ")
    messages = [message.strip() for message in MESSAGE.split(text)[1:]]
    found = [AUTHOR.match(message) for message in messages]
    if sum(map(bool, found)) < len(found) / 3:  # a diary, whose entries open with the time
        return text
    parts = []
    for message, signed in zip(messages, found, strict=True):
        if signed:
            own = cut(NOTICE, signed[2], "a system message", document.drop)
            parts.append(Part(chat_text(own, document.drop), " ".join(signed[1].split())))
        else:
            document.drop(message, "a system message")
    return parts
