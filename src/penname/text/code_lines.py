"""Find the lines of a text that are code or data, though no fence marks them."""

import re
from collections.abc import Iterator

from penname.text.spans import Span

HEAD = 160  # characters; a line is judged by no more than these
_WRAPPED = range(45, 100)  # prose this long that stops in mid-sentence goes on in the next line

_LINE = re.compile(r"[^\r\n]*(?:\r?\n|\r|\Z)")
_LIST_MARK = r"(?:[-*+•>]|\d+[.)]) "
# A capital and then a second word. No line of code opens so, but for a declaration such as "String name;".
_SENTENCE = re.compile(
    r"\s*[^\x00-\u2e7f]|"
    rf"""\s*(?:{_LIST_MARK})?[*_"“‘'(]*(?:[A-Z][a-z'’]*|[^\x00-\x7f]\w*)[*_,.!?"”’']*(?: [\w"“‘']|$)"""
)
_ENDS_AS_PROSE = re.compile(r"""[^\W\d][.!?…]["”’')*_]*(?:$| [^\W\d])""")
_SURE = re.compile(
    r"""(?:\t|[ ]{4})\s*(?![-*+•][ ]|\d+[.)][ ])\S  # indented
    |\s*(?:
        (?:\$|>>>|--|;;)[ ][^\W\d] | //|\#! | %(?![sd]\b) | \#[ ][a-z] | \#(?:include|define|ifn?def|pragma)\b
      | \[[^\]]+\]:[ ]  # a link's definition
      | (?:-[ ])?(?:[a-z_][\w.-]*|[A-Z][a-z]*[A-Z_][a-z]\w*|"[^"]+"):(?:[ ]|$)  # a key
      | (?:FROM|WHERE|HAVING|VALUES|SET|JOIN|LIMIT|(?:GROUP|ORDER)[ ]BY|RUN|COPY|CMD|ENV
        |WORKDIR)[ ](?![A-Z]+\b)
      | [\w.\[\]]+[ ]?[-+*/:]?=[^=]
      | [)\]}]+[;,]?$
    )""",
    re.VERBOSE,
)
# These are code in a line that is not punctuated as prose.
_LIKELY = re.compile(
    rf"""\s*(?:{_LIST_MARK.replace(" ", "[ ]")})?(?:
        (?:for|while|if|elif|else|try|except|finally|with|class|def|case|match|async)\b.*(?::|;[ ](?:do
        |then))$
      | (?:import|package|use|using|return|raise|yield|assert|del|require)[ ]\S+(?:(?:,|[ ]as)[ ]\S+)*$
      | (?:import|export)[ ].*["';{{]$
      | (?:echo|printf|cd|cat|touch|make|man|which|source|export|ping|kill|python3?|node|ruby|bash|sh|vim|nano
          |go[ ](?:run|build|test|get))[ ](?:\S+[ ]?){{1,3}}+$
      | echo[ ] | select[ ](?:\S+(?:,|$)|.*[ ]from[ ]\S+$)
      | [a-z./~].*(?:[ ]--?[a-z]|[ ](?:[|<>=]|&&|>>|[-+!<>=:]=)[ ]|\w\(\S*\)[;:]?$|[ ]\\$|\{{$)
      | \w+(?:[ ]\w+){{0,2}};$
      | [^\s,][^,]*(?:,[^\s,\d][^,]*){{2}}  # a row of values
    )""",
    re.VERBOSE,
)
_STRING = re.compile(r"""(?<!\w)("[^"]*"|'[^']*')|[ ](?:\#|//)[ ].*""")


def code_lines(text: str) -> Iterator[Span]:
    """Each line that is code. So is what continues such a line, and a comment that stands right above one."""
    in_code, wrapped, comment = False, False, None
    for line in _LINE.finditer(text):
        whole = line[0].rstrip()
        head = whole[:HEAD]
        in_code = bool(head) and ((not wrapped and _is_code(head)) or (in_code and _continues(head)))
        wrapped = not in_code and len(head) in _WRAPPED and (head[-1].isalpha() or head[-1] == ",")
        if in_code:
            yield line.start() if comment is None else comment, line.start() + len(whole)
        if in_code or not head.startswith("# "):
            comment = None
        elif comment is None:
            comment = line.start()


def undecided_from(text: str) -> int:
    """Where the lines start that more text could still turn into code; `len(text)` if there are none."""
    start = text.rfind("\n") + 1
    line = text[start:]
    sentence = _SENTENCE.match(line)
    if not line.startswith("# ") and (len(line) > HEAD or (sentence and sentence.end() < len(line))):
        return len(text)
    while start and text.startswith("# ", above := text.rfind("\n", 0, start - 1) + 1):
        start = above
    return start


def _is_code(head: str) -> bool:
    if _SENTENCE.match(head):
        return False
    return bool(_SURE.match(head) or (_LIKELY.match(head) and not _is_punctuated(head)))


def _continues(head: str) -> bool:
    return head.startswith(("  ", "\t", "- ", "#")) or not (_SENTENCE.match(head) or _is_punctuated(head))


def _is_punctuated(head: str) -> bool:
    return bool(_ENDS_AS_PROSE.search(_STRING.sub("0", head)))
