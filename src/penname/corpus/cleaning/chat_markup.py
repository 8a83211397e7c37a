"""Take a chat program's markup out of a message."""

import html
import re

from penname.corpus.document import Drop, cut

QUOTATION = re.compile(r"^>>> (?s:.*)|^>(?: |(?=\w\w)).*", re.MULTILINE)
CODE = re.compile(r"```(?:[^`]|`(?!``))*+```")
LABELLED_LINK = re.compile(
    r"<(?:#|https?:|mailto:)[^<>|\n]*\|([^<>\n]*)>|\[([^\[\]\n]+)\]\(https?:[^()\s]*\)"
)
# Mentions by id, Discord's emoji and times, links, emoji by name, and the mark of an edit.
CODES = re.compile(
    r"<(?:[@#!]|a?:\w|t:\d|https?:|mailto:)[^<>\n]*>|\bhttps?://\S+|(?<!\w):(?:[a-z][a-z\d_-]+|[+-]1|100):(?!\w)"
    r"| \(edited\)\s*\Z"
)
EMPHASIS = re.compile(r"(?<![\w*~|])(\*{1,3}|~~?|\|\||__|`)(?=[^\s*~|_`])([^*~|`\n]{1,500}?)(?<=\S)\1(?!\w)")
ENTITY = re.compile(r"&(?:#\d{1,6}|#x[\da-fA-F]{1,5}|[a-zA-Z]{2,8});")
# WhatsApp on iOS sets a left-to-right mark before its own words. Others' must be known by their wording.
NOTICE = re.compile(
    r"\A\u200e?(?:POLL:|\[Forwarded\])(?s:.*)|\u200e.*|\A<[^<>\n]+>$|<[^<>\n]+>\Z(?<![\d/]>)"
    r"|\A\S+\.\w{3,4} \([^()\n]+\)$|^ *+(?=\S*(?:Library|[Aa]ttachments)/).*\.\w{2,5}$"
    r"|^ *+(?:(?:Tapbacks|Reactions):|\{(?:Reactions|Attachments|Embed|Stickers)\})$(?s:.*)"
    r"|^ *+(?:This message (?:responded to an earlier message\.|was deleted from .*!)|Attachment missing!)$"
    r"|\A(?:null|(?:this message was|you) deleted(?: this message)?|missed \w+(?: \w+)? call"
    r"|waiting for this message.*|eliminaste este mensaje"
    r"|(?:image|video|audio|sticker|gif|document|contact card) omitted|location: http.*|live location shared"
    r"|messages and calls are end-to-end.*|diese nachricht wurde gelöscht|du hast diese nachricht gelöscht"
    r"|ce message a été supprimé|vous avez supprimé ce message|se eliminó este mensaje"
    r"|mensagem apagada|questo messaggio è stato eliminato|hai eliminato questo messaggio)\.?\Z",
    re.IGNORECASE | re.MULTILINE,
)


def chat_text(message: str, drop: Drop) -> str:
    message = unescaped(CODES.sub("", LABELLED_LINK.sub(r"\1\2", message)))
    message = cut(QUOTATION, cut(CODE, message, "code", drop), "a block quotation", drop)
    return EMPHASIS.sub(r"\2", message)


def unescaped(text: str) -> str:
    """Only whole entities: `html.unescape` alone would also read the "&not" of "this&nothing"."""
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
