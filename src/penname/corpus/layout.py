"""Lines to passages: rejoin wrapped prose, keep the lines of verse, and split one-a-line lists."""

import re
from itertools import pairwise

BLANK_LINES = re.compile(r"\n{2,}")
SENTENCE_END = re.compile(r"[.!?…:。！？][\"'”’»«)\]_*]*$")
SPEAKER = re.compile(r"[^\W\d_][\w .'’-]{0,30}:")
OPENERS = " \t\"'“‘„»«([_*—-"
NARROWEST_WRAP = 28
LONGEST_VERSE_LINE = 80
LONGEST_STANZA = 24


def split_passages(text: str) -> list[str]:
    lines = "\n".join(line.rstrip() for line in text.split("\n")).strip("\n")
    blocks = [block.split("\n") for block in BLANK_LINES.split(lines) if block]
    speeches = [len(block) > 1 and bool(SPEAKER.fullmatch(block[0])) for block in blocks]
    if sum(speeches) > max(5, len(blocks) / 2):
        blocks = [block[1:] if SPEAKER.fullmatch(block[0]) else block for block in blocks]
    breaks = [pair for block in blocks for pair in pairwise(block)]
    running = [pair for pair in breaks if not _capital(pair[1])]
    width = _width(running)
    mostly_prose = len(running) > len(breaks) / 3
    passages = []
    for block in blocks:
        if len(block) < 2:
            passages += block
        elif own := _prose_width(block, width, mostly_prose):
            passages += _rejoin(block, own)
        elif _is_verse(block, alone=len(blocks) == 1):
            passages.append("\n".join(block))
        else:
            passages += block
    return passages


def _capital(line: str) -> bool:
    return line.lstrip(OPENERS)[:1].isupper()


def _full(line: str, following: str, width: int) -> bool:
    return len(line) + 1 + len(following.split(None, 1)[0]) > 0.9 * width


def _width(breaks: list[tuple[str, str]]) -> int:
    if not breaks:
        return 0
    width = sorted(len(line) for line, _ in breaks)[int(0.9 * len(breaks))]
    full = sum(_full(line, following, width) for line, following in breaks)
    return width if width >= NARROWEST_WRAP and full >= 0.8 * len(breaks) else 0


def _prose_width(block: list[str], width: int, mostly_prose: bool) -> int:
    breaks = list(pairwise(block))
    running = [pair for pair in breaks if not _capital(pair[1])]
    if len(running) >= len(breaks) / 4:
        if width and sum(_full(*pair, width) for pair in running) >= len(running) / 2:
            return width
        return _width(running) if len(running) > 1 else 0
    return width if width and mostly_prose and all(_full(*pair, width) for pair in breaks) else 0


def _rejoin(block: list[str], width: int) -> list[str]:
    paragraphs = [[block[0]]]
    for line, following in pairwise(block):
        if _capital(following) and not _full(line, following, int(0.8 * width)) and SENTENCE_END.search(line[-6:]):
            paragraphs.append([])
        elif line.endswith(("-", "—")) and line[-3:].lstrip("-—")[-3:].replace("-", "").replace("—", "")[-1:].strip():
            paragraphs[-1][-1] += following.lstrip()
            continue
        paragraphs[-1].append(following)
    return [" ".join(lines) for lines in paragraphs]


def _is_verse(block: list[str], *, alone: bool) -> bool:
    if sum(len(line.strip()) for line in block) > LONGEST_VERSE_LINE * len(block):
        return False
    pauses = sum(line.endswith((",", ";", ":")) for line in block)
    return pauses >= 0.15 * len(block) or (not alone and len(block) <= LONGEST_STANZA)
