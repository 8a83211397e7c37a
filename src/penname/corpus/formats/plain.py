"""Plain text. Code, and markup that no other format reads, are refused."""

import re

from penname.corpus.document import Document, Unreadable

MARKUP = re.compile(
    r"^[ \t]*+(?:\.\. [\w|_[]|#\+\w|:[\w-]+:(?: |$)|={2,} ?\S.*==$|#(?:set|let|import|include) "
    r"|\\[a-z]+\{|\.[A-Z]{2}\b"
    r"|(?:def|class) \w+.*:$|import [\w.]+$|Dialogue: \d|<[a-zA-Z][\w:]*[ >].*>$|.*(?:\);|\) ?\{)$|\}$)",
    re.MULTILINE,
)
# A comment, an assignment, a call, a variable or a command's option. Prose may quote some such lines.
STATEMENT = re.compile(
    r"(?m)^[ \t]*+(?:/[/*]|[\w.$\[\]-]++ ?[+:?~<>=]?= ?\S|[\w.]++\(.*[(),]$|.*(?:\$[({]|\w --?[a-z]+\b))"
)
MARKUP_SUFFIXES = (".rst", ".org", ".adoc", ".typ", ".wiki", ".textile")
LIGHT_MARKUP = re.compile(r"^(?:[*=]+|h\d\.) \S|^[=~^-]{4,}$|``|\[\[|\*\*|'''|`_", re.MULTILINE)
MOST_MARKUP, MOST_STATEMENTS = 0.15, 0.4  # of the lines


def read(document: Document) -> str:
    text = document.text()
    marked = len(MARKUP.findall(text))
    lines = sum(map(bool, text.split("\n")))
    announced = document.suffix in MARKUP_SUFFIXES and (marked or LIGHT_MARKUP.search(text))
    is_code = text.startswith("#!/") or len(STATEMENT.findall(text)) >= max(2, MOST_STATEMENTS * lines)
    if announced or is_code or marked > max(2, MOST_MARKUP * lines):
        raise Unreadable("it holds code, or markup that penname cannot parse. Convert it to Markdown.")
    return text
