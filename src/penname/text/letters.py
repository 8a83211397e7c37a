"""Take a message apart by its layout: the greeting, the body, the closing and the name under it."""

import re
from typing import NamedTuple

from penname.text.dictionary import dictionary
from penname.text.facts import fact_spans

SHORT_LINE = 40  # characters; a longer line is no greeting, closing or signature

PLACEHOLDER = re.compile(r"[\[<{]{1,2}[^\W\d_][^\[\]<>{}()\n\"=:@/]{1,38}[\]>}]{1,2}(?!\()")
_SIGNED = re.compile(r"(?P<closing>[^\W\d][^,\n]{0,24},)[ ]+(?P<name>[^,]+)")  # on one line: "Best, Ann"
# The same, or a placeholder alone, run in after the last sentence.
_RUN_IN = re.compile(r"(?<=[.!?]) (?:[^\W\d][^,.!?\n]{0,24}, |(?=[\[<{]))(?P<name>[^,.!?\n]+)\Z")


class Letter(NamedTuple):
    greeting: str
    body: str
    closing: str  # such as "Best,"
    signature: str
    body_end: int  # in the whole text, as is the next
    closing_end: int

    def greeting_to(self, name: str) -> str:
        """The greeting, with `name` for whoever it names."""
        names = fact_spans(self.greeting)
        if not names:
            return self.greeting
        start = names[0][0] or len(re.split(r"(?<= )", self.greeting[: names[0][1]])[0]) * _opens(
            self.greeting
        )
        return self.greeting[:start] + name + self.greeting[len(self.greeting.rstrip(",!:.-– ")) :]


def is_greeting(line: str) -> bool:
    """A short line that names someone, and ends as a greeting does."""
    return (
        len(line) <= SHORT_LINE
        and line.endswith((",", "!", ":"))
        and _is_few(line)
        and bool(fact_spans(line))
    )


def is_closing(line: str) -> bool:
    return len(line) <= SHORT_LINE and line.endswith(",") and _is_few(line)


def parts_of_letter(text: str) -> Letter:
    run_in = _RUN_IN.search(text, max(len(text) - 2 * SHORT_LINE, 0))
    if run_in and _is_name(run_in["name"], ","):
        text = f"{text[: run_in.start()]}\n{text[run_in.start() + 1 :]}"
    lines = list(re.finditer(r"\S(?:.*\S)?", text))
    greeted = len(lines) > 1 and (is_greeting(lines[0][0]) or is_closing(lines[0][0]))
    greeting, lines = (lines[0][0], lines[1:]) if greeted else ("", lines)
    if not lines:
        return Letter("", "", "", "", 0, 0)
    end = len(lines)
    while end > 1 and _is_name(lines[end - 1][0], lines[end - 2][0]) and len(lines) - end < 4:
        end -= 1
    closing, signature, closing_end = "", text[lines[end - 1].end() :].strip(), lines[end - 1].end()
    signed = _SIGNED.fullmatch(lines[end - 1][0])
    if end > 1 and signed and _is_name(signed["name"], signed["closing"]):
        closing, closing_end, end = signed["closing"], lines[end - 1].start() + signed.end(1), end - 1
        signature = text[closing_end:].strip()
    elif end > 1 and is_closing(lines[end - 1][0]):
        closing, end = lines[end - 1][0], end - 1
    body_end = lines[end - 1].end()
    return Letter(greeting, text[lines[0].start() : body_end], closing, signature, body_end, closing_end)


def _is_name(line: str, before: str) -> bool:
    """A placeholder, or a few words that hold a name or stand under a short closing."""
    words = line.lstrip("-–—~ ").removesuffix(".").split()
    if PLACEHOLDER.fullmatch(" ".join(words)):
        return True
    titled = 0 < len(words) <= 3 and all(word[0].isupper() and word[-1] not in ",!?:" for word in words)
    under = (
        is_closing(before) and len(before.split()) <= 2 and len(line) <= SHORT_LINE and line[-1] not in ",!?"
    )
    return under or (titled and (before.endswith(",") or bool(fact_spans(line))))


def _is_few(line: str) -> bool:
    return "\n" not in line and len(line.split()) <= 6 and not any(map(str.isdigit, line))


def _opens(greeting: str) -> bool:
    """Whether a greeting's first word, as in "Hiya Ann", is no name though it may look like one."""
    first, _, rest = greeting.partition(" ")
    return bool(rest) and first.lower() not in dictionary().names
