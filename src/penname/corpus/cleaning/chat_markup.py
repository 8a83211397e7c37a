"""Take a chat program's markup out of a message."""

import html
import re

from penname.corpus.document import Drop, cut

QUOTATION = re.compile(r"^>>> (?s:.*)|^>(?: |(?=\w\w)).*", re.MULTILINE)
CODE = re.compile(r"```(?:[^`]|`(?!``))*+```")
LABELLED_LINK = re.compile(
    r"<(?:#|https?:|mailto:)[^<>|\n]*\|([^<>\n]*)>|\[([^\[\]\n]+)\]\(https?:[^()\s]*\)"
)
# Mentions by id, Discord's emoji and times, links, and emoji by name.
CODES = re.compile(
    r"<(?:[@#!]|a?:\w|t:\d|https?:|mailto:)[^<>\n]*>|\bhttps?://\S+|(?<!\w):(?:[a-z][a-z\d_-]+|[+-]1|100):(?!\w)"
)
EMPHASIS = re.compile(r"(?<![\w*~|])(\*{1,3}|~~?|\|\||__|`)(?=[^\s*~|_`])([^*~|`\n]{1,500}?)(?<=\S)\1(?!\w)")
ENTITY = re.compile(r"&(?:#\d{1,6}|#x[\da-fA-F]{1,5}|[a-zA-Z]{2,8});")


def chat_text(message: str, drop: Drop) -> str:
    message = unescaped(CODES.sub("", LABELLED_LINK.sub(r"\1\2", message)))
    message = cut(QUOTATION, cut(CODE, message, "code", drop), "a block quotation", drop)
    return EMPHASIS.sub(r"\2", message)


def unescaped(text: str) -> str:
    """Only whole entities: `html.unescape` alone would also read the "&not" of "this&nothing"."""
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
