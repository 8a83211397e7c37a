"""Cut a draft into the prose to rewrite and the structure to keep."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

from markdown_it import MarkdownIt

from penname.text.spans import Span, clipped, split_at

_WRAP_WIDTHS = range(40, 121)
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_MARGIN = re.compile(r"(?:\s|>|(?:[-*+•]|\d{1,3}[.)]|\[[ xX]\]|\[\^\w+\]:|\\item)(?=[ \t]))*+")
_FRONT_MATTER = re.compile(r"(---|\+\+\+)\r?\n(?=[\w-]+ ?[:=]).*?\n\1(?=\r?\n|\Z)", re.DOTALL)
_NOT_PROSE = re.compile(
    r"""(?x) \| | .*\S\t+\S  # a table's row
    | (?:!!!|\?\?\?\+?|///|===)[ ]+\S | ::: | \[![\w-]+\] | \.\.[ ] | \#\+\w  # an admonition's opening line
    | (?:[\w*/ -]{1,60}::|:[\w -]+:)(?:\s|$)  # a field"""
)
_ENDS_SENTENCE = re.compile(r"[.!?…。！？][\"'”’»«)*_]*\s*$")
_CODE = re.compile(r"[={}<>\\#]|//|\w[(\[]")


@dataclass(frozen=True)
class Block:
    """A stretch of the draft. Blocks join to the whole of it."""

    text: str
    start: int
    prose: bool = False
    width: int = 0  # of its lines, if they were wrapped
    newline: str = ""  # what stood between them, margin included
    column: int = 0  # where it starts in its first line


def split_draft(draft: str, exact: list[Span]) -> list[Block]:
    """`exact` is the draft's `exact_spans`. A line that has no words outside them is not prose."""
    lines = _LINE.findall(draft)
    starts = [0, *accumulate(map(len, lines))]
    texts = [
        _text_of(line, clipped(exact, start, start + len(line)))
        for line, start in zip(lines, starts, strict=False)
    ]
    blocks, done = [], 0
    for run in _prose_runs(draft, lines, texts):
        first, column = lines[run[0]], _margin(lines[run[0]])
        start, end = starts[run[0]] + column, starts[run[-1]] + _margin(lines[run[-1]]) + len(texts[run[-1]])
        block = Block(draft[start:end], start, prose=True)
        if len(run) > 1:
            newline = first[len(first.rstrip("\r\n")) :] + lines[run[1]][: _margin(lines[run[1]])]
            width = max(len(lines[number].rstrip()) for number in run)
            block = replace(block, width=width, newline=newline, column=column)
        blocks += [Block(draft[done:start], done), block]
        done = end
    return [block for block in [*blocks, Block(draft[done:], done)] if block.text]


def _text_of(line: str, exact: list[Span]) -> str:
    """What stands between its margin and any comment that ends it; nothing if that is not prose."""
    margin = _margin(line)
    end = next((start for start, _ in exact if line.startswith("% ", start)), len(line))
    text = line[margin:end].rstrip()
    own = "".join(part for part, held in split_at(line, exact) if not held)
    return text if any(map(str.isalpha, own)) and not _NOT_PROSE.match(text) else ""


def _margin(line: str) -> int:
    """The length of the indent, list marker and quote marks that open a line."""
    found = _MARGIN.match(line)
    return found.end() if found else 0


def _prose_runs(draft: str, lines: list[str], texts: list[str]) -> Iterator[list[int]]:
    """The line numbers of each paragraph. Lines that were broken on purpose, as in verse, stand alone."""
    front = _FRONT_MATTER.match(draft)
    skipped = len(_LINE.findall(front[0])) if front else 0
    for numbers in _markdown_paragraphs(lines, skipped):
        width = max(len(lines[number].rstrip()) for number in numbers)
        wrapped = width in _WRAP_WIDTHS and not _broken_on_purpose([lines[number] for number in numbers])
        run: list[int] = []
        for number in numbers:
            prose = texts[number] and not (len(numbers) == 1 and _is_title(texts[number]))
            joins = run and prose and wrapped and lines[run[-1]].rstrip().endswith(texts[run[-1]])
            if run and not (joins and _runs_on(lines[run[-1]], lines[number], width)):
                yield run
                run = []
            if prose:
                run.append(number)
        if run:
            yield run


def _markdown_paragraphs(lines: list[str], skipped: int) -> Iterator[list[int]]:
    parser = MarkdownIt("commonmark").enable("table").disable("inline")
    paragraph: list[int] = []
    for token in parser.parse("".join(lines[skipped:])):
        if token.type not in ("paragraph_open", "code_block") or not token.map:
            continue
        numbers = list(range(token.map[0] + skipped, token.map[1] + skipped))
        # Manuscripts indent a paragraph's first line, which Markdown takes for code.
        if token.type == "code_block" and (_CODE.search(token.content) or not _reads_as_prose(token.content)):
            continue
        if paragraph and paragraph[-1] + 1 != numbers[0]:
            yield paragraph
            paragraph = []
        paragraph += numbers
    if paragraph:
        yield paragraph


def _reads_as_prose(text: str) -> bool:
    words = text.split()
    plain = sum(word.strip(".,;:!?\"'“”‘’").isalpha() for word in words)
    return text.lstrip("\"'“‘ \t")[:1].isupper() and plain > 0.7 * len(words) and len(words) > 3


def _is_title(text: str) -> bool:
    """A heading in plain text, such as "Chapter 3: The Road to the Sea"."""
    long_words = re.findall(r"[^\W\d_]{4,}", text)
    return bool(long_words) and all(word[0].isupper() for word in long_words) and text[-1].isalnum()


def _broken_on_purpose(lines: list[str]) -> bool:
    """Whether each line is a sentence of its own, or opens with a capital as verse does."""
    texts = [line[_margin(line) :].lstrip("\"'“‘") for line in lines]
    verse = len(texts) > 3 and all(text[:1].isupper() for text in texts)
    return verse or all(_ENDS_SENTENCE.search(text) for text in texts)


def _runs_on(line: str, following: str, width: int) -> bool:
    """Whether `line` ended only because it was full."""
    margin = _margin(following)
    opens_item = following[:margin].strip(" \t>") or (
        margin > _margin(line) and not line[: _margin(line)].strip()
    )
    if opens_item or line.rstrip("\r\n").endswith(("  ", "\\")):
        return False
    text = following[margin:]
    return text[0].islower() or len(line.rstrip()) + 1 + len(text.split()[0]) > 0.85 * width
