"""Find what must stay byte for byte: code, data, addresses, links, maths, and strings given to be repeated.

What is in doubt counts as exact. What is opened and not closed runs to the end of its line or block, so a
text that is still being written is judged as the finished one will be.
"""

import re
from collections.abc import Iterator, Sequence

from penname.text.code_lines import code_lines, undecided_from
from penname.text.spans import Span, merged
from penname.text.words import UNSPACED

_BLOCK = re.compile(
    r"""(?=[`~\\$</%"-])(?:
      (?P<fence>```+|~~~+).*?(?:(?P=fence)[`~]*|\Z)
    | \\begin\{(?P<name>(?i:verbatim|lstlisting|minted|alltt|comment|equation|align|gather|multline|eqnarray
        |displaymath|math|tabular|tikzpicture|algorithm|thebibliography)\w*\*?)\}.*?(?:\\end\{(?P=name)\}|\Z)
    | <(?P<tag>pre|code|script|style)\b.*?(?:</(?P=tag)>|\Z)
    | <!--.*?(?:-->|\Z)
    | \A---\r?\n(?=[\w-]+:).*?(?:\n---|\Z)
    | (?<!\S)/\*.*?(?:\*/|\n\n|\Z) | \\\[.*?(?:\\\]|\n\n|\Z) | \\\(.*?(?:\\\)|\n|\Z)
    | (?P<twice>\$\$(?!\$)|%%).*?(?:(?P=twice)|\n\n|\Z)
    | "{3}.*?(?:"{3}|\Z)
    )""",
    re.VERBOSE | re.DOTALL,
)
_OPENING_BRACKET = re.compile(r"[\[{]|\((?<=[\w\]]\()(?!e?s\))")
_BRACKET = re.compile(r""""(?:[^"\\\n]|\\.){0,2000}+"|[()\[\]{}]|\n[ \t\r]*(?=\n(?![ \t]))""")

_STRING = r"""(?:"[^"\n]*"?|'[^'\n]*'?)"""
_TERM = rf"""(?:{_STRING}|[^\s"']*[^\s"'.,;:!?](?:{_STRING})?|\.(?=[ ]))"""
_OPERATOR = r"(?:[-+*/%:!<>=]?=|===|=>|&&|\|\|)"
# The words with which a sentence takes up again after a command.
_RESUMES = r"""(?:and|then|to|in|into|on|at|of|for|from|with|or|but|so|if|when|which|that|before|after
        |as|is|are
    |was|has|can|will|would|does|now|first|again|instead|[-—–])(?![\w./-])"""
_ARGUMENTS = rf"(?:[ ](?:-[a-z][ ](?!-){_TERM}|(?!{_RESUMES}){_TERM}))"
_COMMAND = r"""(?:sudo|mkdir|rmdir|chmod|chown|grep|rm|mv|cp|ls|wget|ssh|scp|rsync|npx|systemctl|kubectl
        |pytest
    |(?:git|npm|yarn|pip3?|apt(?:-get)?|brew|cargo|docker|conda|uv)(?=[ ](?:add|branch|build|checkout|clone
        |commit|compose|config|create|diff|exec|fetch|init|(?:un)?install|log|merge|new|pull|push|rebase
        |remove
        |reset|restore|run|start|stash|status|switch|tag|test|update|upgrade)\b))"""
_SQL = r"""(?:SELECT[ ]|INSERT[ ]INTO|DELETE[ ]FROM|(?:CREATE|ALTER|DROP)[ ](?:TABLE|INDEX|VIEW)
    |WHERE[ ]\S+[ ](?:[<>=!]|I[NS]\b|LIKE|BETWEEN|NOT)
    |(?i:select[ ](?:\*|(?:distinct[ ])?\S+(?:,[ ]\S+){0,8}[ ]from[ ]\w+(?:;|[ ](?:where|join|limit
        |\w+[ ]by)\b))
        |update[ ]\S+[ ]set[ ]\S+[ ]?=|insert[ ]into[ ]\w+[ ]?(?:\(|values)|delete[ ]from[ ]\w+(?:;|[ ]where)
        |create[ ]table[ ]\w+[ ]?\())"""
_PHRASE = re.compile(
    rf"""(?<!\w)(?=\w)(?:
      {_SQL}(?:{_STRING}|[^;.\n]|\.(?=\S))*+;?
    | {_COMMAND}{_ARGUMENTS}++
    | from[ ][\w.]+[ ]import[ ]{_TERM}(?:(?:,|[ ]as)[ ]{_TERM})*+ | import[ ][\w.]+[ ]as[ ]\w+
    | for[ ]\w+(?:,[ ]\w+)?[ ]in[ ](?:[\w.]++[(\[]|[\w.]++:(?![ ]\w+[ ]))
    | (?!(?:the|a|an|use|pass|add|{_RESUMES})[ ]-)\w++(?:
        (?:[ ]{_OPERATOR}[ ]|{_OPERATOR}){_TERM}(?:[ ](?:and|or|not|in|if|else|[-+*/<>]
        |{_OPERATOR})[ ]{_TERM})*+
      | (?=[ ]--?[a-z]){_ARGUMENTS}++
      | :[ ](?:true|false|null)\b(?![ ](?!{_RESUMES})\w)
    ))""",
    re.VERBOSE,
)
_MARKED = re.compile(
    r"""(?=[`$<\\("%])(?:
      ``(?![ ])[^\n]*?(?:``|''|(?=\n)|\Z) | `` | `[^`\n]*`?
    | \$[a-z\\({][^$\n]{0,150}\$? | \$[^\s$][^$\n]{0,150}(?<![\s(-])\$(?!\d)
    | </?[A-Za-z][^<>\n]{0,300}>?
    | \\verb(?P<bar>[|+!]).*?(?:(?P=bar)|(?=\n)|\Z) | \\(?:[A-Za-z]+\*?|\S)
    | \((?:see[ ]|e\.g\.,?[ ])?[A-Z][^()\n]{0,100}?[ ](?:1[5-9]|20)\d\d[a-z]?(?:[,;:][^()\n]{0,60})?\)
    | "[\w-]+":[ ]?(?:"[^"\n]*"?|\d|true|false|null)
    | (?<=[^\d\s][ ])%[ ][^\n]*
    )""",
    re.VERBOSE,
)
# A run with no spaces that holds more than a word and the marks around it.
_ODD_RUN = re.compile(r"""(?<![^\s"“”—(])(?![A-Za-z]+[,.]?\s)[^\s"“”—(\u2e80-\uffef]++""")
_TECHNICAL = re.compile(
    r"""://|\w@\w|[^\W_]_+[^\W_]|__\w+__|::\w|->\w|[^\W\d]\w\.[a-z]\w|\w\.[a-z]{2}|\w\w\.[ch]\b
    |^[@#$.][^\W\d]|^--?[a-z][\w-]*(?:=|\W*$)|^%[-.\d]*[sdfr(]|^&\w+;|^[A-Z]:\\|^[~.]*/\w|\w\\\w|\*\.\w
    |(?<![\w/])(?!(?:and/or|s?he/s?he|his/her|him/her|yes/no|w/o|n/a|km/h)\b)[\w.-]*[A-Za-z][\w.-]*+/[\w*]""",
    re.VERBOSE,
)
_LONGEST_RUN = 200  # characters that are searched; a longer run is no word
# The ends of a text at which a pattern above may have begun to match.
_BEGUN = re.compile(
    r"""(?:\b(?:for|from|import|WHERE|(?i:update|insert|delete|create))[ ](?:\S+[ ]){0,4}
    |\b(?i:select)[ ](?:\S+,[ ]){0,8}(?:\S+[ ]){0,6}
    |\$[^$\n]{0,152}|\((?:see|e\.g|[A-Z])[^()\n]{0,180}|\S+:[ ](?:true|false|null)[ ]|\S+[ ]=\S*[ ]
        |\S+[ ]|\A---\s+|)\S*\Z""".replace(r"\S", rf"[^\s{UNSPACED}]"),
    re.VERBOSE,
)
_TAIL = 400  # characters at the end of a text that decide what is still open
_LONGEST_BLOCK = 30_000
_BLOCK_OPENERS = ("```", "~~~", "\\begin{", "<!--")


def exact_spans(text: str, *, given: Sequence[str] = ()) -> list[Span]:
    """The (start, end) of all that must not change, in order and apart. `given`: strings to be repeated."""
    blocks = [found.span() for found in _BLOCK.finditer(text)]
    rest = _blanked(text, blocks)
    lines = list(code_lines(rest))
    marked = [found.span() for found in _MARKED.finditer(rest)]
    phrases = [found.span() for found in _PHRASE.finditer(rest)]
    brackets = _brackets(_blanked(rest, [span for span in marked if text[span[0]] == "`"]))
    return merged([*blocks, *lines, *marked, *phrases, *brackets, *_technical(rest), *_repeated(text, given)])


def ends_in_exact(text: str, *, given: Sequence[str] = ()) -> bool:
    """Whether a text that is still being written ends inside something exact. Only its end is read."""
    if _begun_given(text, given, surely=True) < len(text) or _in_block(text[-_LONGEST_BLOCK:]):
        return True
    tail = text[-_TAIL:]
    if len(text) > _TAIL:
        # Start at a line. Within a long one, a stand-in for its opening keeps it prose or code.
        line = max(text.rfind("\n", -_LONGEST_BLOCK, -_TAIL), len(text) - _LONGEST_BLOCK, -1) + 1
        tail = text[line:] if len(text) - line < 1.5 * _TAIL else f"{text[line : line + 40]} {tail}"
    for closer in ("```", "~~~"):
        tail = tail.rpartition(closer)[2]
    # A letter stands for what comes next: whatever is open takes it in.
    goes_on = tail.endswith(tuple(" \n/_=\\")) or (tail.endswith("-") and tail[-2:-1].isalnum())
    probe = tail + ("" if tail[-1:].isalnum() else "x" if goes_on else " X")
    spans = exact_spans(probe)
    return bool(spans) and spans[-1][1] == len(probe)


def settled_length(text: str, *, given: Sequence[str] = ()) -> int:
    """How much of a text that is still being written has the exact spans that it will keep."""
    begun = _BEGUN.search(text, max(len(text) - _TAIL, 0))
    return min(undecided_from(text), begun.start() if begun else len(text), _begun_given(text, given))


def _in_block(text: str) -> bool:
    """A fence that names a language always opens, so the count can start there."""
    if not any(opener[0] in text for opener in _BLOCK_OPENERS):
        return False
    for fence in ("```", "~~~"):
        inside = False
        for after in text.split(fence)[1:]:
            inside = not inside or after[:1].isalpha()
        if inside:
            return True
    starts = [text.rfind(opener) for opener in _BLOCK_OPENERS[2:]]
    blocks = [_BLOCK.match(text[start:][:2000] + " ") for start in starts if start >= 0]
    return any(block and block[0].endswith(" ") for block in blocks)


def _blanked(text: str, spans: list[Span]) -> str:
    """The text with a filler in each span, so that no mark inside one opens anything."""
    parts, at = [], 0
    for start, end in spans:
        parts += [text[at:start], "\1" * (end - start)]
        at = end
    return "".join([*parts, text[at:]])


def _brackets(text: str) -> Iterator[Span]:
    """Links, labels, placeholders, data and calls: from a bracket to its partner, or its paragraph's end."""
    end = 0
    while opening := _OPENING_BRACKET.search(text, end):
        start, depth, after = opening.start(), 0, end
        end = len(text)
        for found in _BRACKET.finditer(text, start):
            depth += (found[0] in "([{") - (found[0] in ")]}")
            if not depth or found[0][0] == "\n":
                end = found.start() if depth else found.end()
                break
        while start > after and (text[start - 1].isalnum() or text[start - 1] in "_.!$"):
            start -= 1
        yield start, end


def _technical(text: str) -> Iterator[Span]:
    """Addresses, paths, file names, identifiers, options, handles and placeholders."""
    for run in _ODD_RUN.finditer(text):
        bare = run[0].rstrip(".,;:!?)'’*")
        if _TECHNICAL.search(bare[:_LONGEST_RUN].lstrip("'‘")):
            yield run.start(), run.start() + len(bare)


def _repeated(text: str, given: Sequence[str]) -> Iterator[Span]:
    for string in filter(None, given):
        for found in re.finditer(rf"(?<![A-Za-z]){re.escape(string)}(?![A-Za-z])", text, re.IGNORECASE):
            yield found.span()


def _begun_given(text: str, given: Sequence[str], *, surely: bool = False) -> int:
    """Where the text has begun a given string and not finished it; `len(text)` if nowhere.

    With `surely`, a word or two that any sentence may hold count only after a quotation mark or a colon.
    """
    earliest = len(text)
    for string in filter(None, map(str.lower, given)):
        tail = text[-len(string) :].lower()
        starts = [found for found in range(max(len(tail) - 8, 0), len(tail)) if tail[found] == string[0]]
        for at in [*_places(tail, string[:8]), *starts]:
            part, start = tail[at:], len(text) - len(tail) + at
            before = text[max(start - 2, 0) : start]
            if string.startswith(part) and not before[-1:].isalpha():
                announced = before.rstrip(" ")[-1:] in "\"“'‘:"
                if not surely or (part != string and (announced or part.count(" ") >= 2)):
                    earliest = min(earliest, start)
    return earliest


def _places(text: str, string: str) -> Iterator[int]:
    at = -1
    while (at := text.find(string, at + 1)) >= 0:
        yield at
