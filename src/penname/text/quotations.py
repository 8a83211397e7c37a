"""Find what stands inside quotation marks."""

import re

from penname.text.spans import Span, merged

_DOUBLE = ('"', "”")
_SINGLE = ("'", "’")
_CLOSERS = {
    **dict.fromkeys(('"', "“", "”"), _DOUBLE),
    **dict.fromkeys(("'", "‘"), _SINGLE),
    "``": ("''", '"'),
    "„": ("“", *_DOUBLE),
    "‚": ("‘", *_SINGLE),
    **{pair[0]: (pair[1],) for pair in ("«»", "»«", "‹›", "›‹", "「」", "『』")},
}
_MARK = re.compile(r"""(?<!`)``(?!`)|''|["“”„«»‹›「」『』‚‘]|(?<!\w)['’]|['’](?!\w)|\n[ \t\r]*\n""")
_BEFORE_OPENING = "([{—–-*_:>\"“'‘"
# An apostrophe stands for dropped letters in these, at the start of a word and at its end.
_DROPPED_START = re.compile(
    r"(?i)(?:t|tis|tw(?:as|uz|ere|ill|ould|on|a|ar|ixt|een)n?|t?ai?nt?|till?|e[mrde]?|i[ms]|n|un|uns|ere"
    r"|[ck](?:ause|os|uz)|course|bout|round|fore|cept|deed|pon|neath|gainst|nuff|nother|mongst|s|spect"
    r"|s[pc](?:ose|use)|specially|kay|alf|ave|ad|ow|o[mu]s?e|appen\w*|orrible|pears?|low(?:ed)?|\d+s?)\b"
)
_DROPPED_END = re.compile(r"(?i)(?:[a-z]{2}in|\b(?:an|o|th|wi|ol|t|n|i|ha|jes|mo|fo|po|sho|yo|em))\Z")
_MENTION = re.compile(r"(?<![^\s(\[—])['‘](?=[^\W_])(?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,200}(?<!\s)['’](?!\w)")
# After "boys'", the rest of a sentence that a later mark closes.
_REST_OF_SPEECH = re.compile(r"(?<=s['’]) [a-z](?:(?! ['‘](?!em))[^\n.!?]){1,80}[.,!?]['’]")
_LONGEST_PARAGRAPH = 4000  # characters that `ends_in_quotation` reads


def quoted_spans(text: str, *, unfinished: bool = False) -> list[Span]:
    """The (start, end) of each outermost quotation, with its marks, in order.

    A speech whose paragraphs each open with a mark is one quotation. One that is never closed ends with its
    paragraph. With `unfinished`, no mark is judged by more than its own word, so more text changes nothing.
    """
    spans, opened = _read(text, look_ahead=not unfinished)
    if opened is not None:
        spans.append((opened, len(text)))
    if unfinished:
        return spans
    mentions = [
        found.span()
        for found in _MENTION.finditer(text)
        if not (
            _DROPPED_START.match(text, found.start() + 1)
            or (" " in found[0] and _is_clipped(text, found.end() - 1))
        )
    ]
    return merged(spans + mentions, touching=False)


def ends_in_quotation(text: str) -> bool:
    """Whether the next word of a text that is still being written would stand inside quotation marks."""
    return _read(text[-_LONGEST_PARAGRAPH:].rpartition("\n\n")[2], look_ahead=False)[1] is not None


def _read(text: str, *, look_ahead: bool) -> tuple[list[Span], int | None]:
    """The quotations that have ended, and the start of the one that is open at the end."""
    spans: list[Span] = []
    start, opener = 0, ""
    unclosed = ""  # the opener of the last span, if a paragraph's end cut that short
    interrupted = False  # as in 'Come in,' said she, 'and sit.'
    for found in _MARK.finditer(text):
        mark, (at, end) = found[0], found.span()
        if mark[0] == "\n":
            if opener:
                spans.append((start, at))
                unclosed = opener
            opener, interrupted = "", False
        elif opener:
            if mark in _CLOSERS[opener] and _closes(text, at, mark, look_ahead):
                spans.append((start, end))
                opener, interrupted = "", text[at - 1] in ",;!?—"
        elif mark in _CLOSERS and _opens(text, at, mark, interrupted):
            goes_on = look_ahead and mark == unclosed and text[spans[-1][1] : at].isspace()
            start, opener, unclosed = spans.pop()[0] if goes_on else at, mark, ""
        elif look_ahead and unclosed and mark in _CLOSERS[unclosed] and mark not in _SINGLE:
            spans[-1], unclosed = (spans[-1][0], end), ""
    return spans, start if opener else None


def _opens(text: str, at: int, mark: str, interrupted: bool) -> bool:
    before, after = text[at - 1 : at].strip(), text[at + 1 : at + 2]
    if mark in "“„«‹「『":
        return True
    if before not in _BEFORE_OPENING or (after.isspace() and (before or mark not in ('"', "``"))):
        return False
    if mark not in "'‘":
        return True
    may_be_speech = not after or after.isupper() or (after.isalpha() and (interrupted or mark == "‘"))
    return may_be_speech and not _DROPPED_START.match(text, at + 1)


def _closes(text: str, at: int, mark: str, look_ahead: bool) -> bool:
    before, after = text[at - 1], text[at + 1 : at + 2]
    if mark not in _SINGLE:
        return not (mark == '"' and before.isspace() and after.isalnum())
    possessive = look_ahead and _REST_OF_SPEECH.match(text, at + 1)
    return not (before.isspace() or after.isalnum() or possessive or _is_clipped(text, at))


def _is_clipped(text: str, at: int) -> bool:
    return bool(_DROPPED_END.search(text, max(at - 5, 0), at))
