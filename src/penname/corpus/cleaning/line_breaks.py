"""Lines to passages: rejoin wrapped prose, keep the lines of verse, and split one-a-line lists."""

import re
from collections import Counter
from itertools import groupby, pairwise

from penname.corpus.document import Part
from penname.text.sentences import ends_sentence
from penname.text.words import UNSPACED

Block = list[str]  # the lines between two blank lines
Break = tuple[str, str]  # a line and the next

# Left after a hyphen that ended a line, until the whole text can say whether the author wrote it.
LINE_END = "\u00ad"

BULLET = re.compile(r"\s*(?:[-*•◦▪‣]|\d{1,2}[.)])\s+\S")
UNSPACED_SCRIPT = re.compile(f"[{UNSPACED}]")
OPENERS = " \t\"'“‘’„»«([_*—–-¿¡"

# Wrap widths, in characters. Below VERSE_WIDTH even lines may well be verse, so more proof is needed.
NARROWEST, VERSE_WIDTH, WIDEST = 18, 56, 200
LONGEST_VERSE_LINE = 80  # on average
LONGEST_STANZA = 40  # lines, for verse with no commas to tell it from a list
LONG_PARAGRAPH = 12  # lines; a longer block may be several paragraphs
SAMPLE = 3000  # line breaks: enough to see how a text is laid out


def split_passages(texts: list[Part], *, records: bool = False) -> list[Part]:
    """Paragraphs, stanzas and entries, of texts laid out alike. In `records`, short lines stay together."""
    labelled = [
        (list(block), text)
        for text in texts
        for filled, block in groupby(map(str.rstrip, text.text.split("\n")), bool)
        if filled
    ]
    blocks = [block for block, _ in labelled]
    breaks = [pair for block in blocks for pair in pairwise(block)]
    breaks = breaks[:: len(breaks) // SAMPLE + 1]
    running = _running(breaks)
    width = _wrap_width(running)
    mostly_prose = len(running) > len(breaks) / 3
    # Where nearly every line closes a sentence, or nothing divides the text, short lines are not verse.
    closed = sum(ends_sentence(line) for line, _ in breaks)
    listed = not records and (len(blocks) == 1 or closed >= max(8, 0.9 * len(breaks)))
    found: list[Part] = []
    for block, text in labelled:
        passages = []
        for part in _list_items(block):
            if len(part) == 1:
                passages += part
            elif _is_prose(part, width, mostly_prose):
                undivided = not records and (len(blocks) == 1 or len(part) > LONG_PARAGRAPH)
                passages += map(_join, _paragraphs(part) if undivided else [part])
            elif _is_verse(part, listed):
                passages.append("\n".join(part))
            else:
                passages += part
        found += (Part(passage, *text[1:]) for passage in passages)
    return found


def runs_on(line: str) -> bool:
    """Whether a line starts as no sentence does: with a small letter, or in a script without capitals."""
    first = line.lstrip(OPENERS)[:1]
    return first.isalpha() and not first.isupper()


def without_double_spacing(text: str) -> str:
    """Wrapped prose may have a blank line after every line, as a typescript does."""
    lines = [line.rstrip() for line in text.split("\n")]
    if any(line and following for line, following in pairwise(lines)):
        return text
    filled = [line for line in lines[: 2 * SAMPLE] if line]
    running = _running(list(pairwise(filled)))
    wrapped = len(running) >= max(6, len(filled) / 2) and _wrap_width(running)
    return (
        "\n".join(lines).replace("\n\n", "\n") if wrapped and any(". " in line for line in filled) else text
    )


def _list_items(block: Block) -> list[Block]:
    """Split at bullets. A dash or a number that wrapping put at the start of a line is not one."""
    if len(list(filter(BULLET.match, block))) < 2:
        return [block]
    items = [[block[0]]]
    for line, following in pairwise(block):
        if (len(items) > 1 or line.endswith(":") or BULLET.match(block[0])) and BULLET.match(following):
            items.append([])
        items[-1].append(following)
    return items


def _running(breaks: list[Break]) -> list[Break]:
    return [pair for pair in breaks if runs_on(pair[1]) or (pair[0][-1] == "-" and pair[0][-2:-1].isalpha())]


def reach(line: str, following: str) -> int:
    """How long the line would be with the next word on it. Wrapping breaks only when that is too long."""
    return len(line) + 1 + len(following.split(None, 1)[0])


def _wrap_width(breaks: list[Break]) -> int:
    """The width at which these lines were wrapped, or 0 if they look broken on purpose."""
    if not breaks:
        return 0
    width = sorted(len(line) for line, _ in breaks)[int(0.9 * len(breaks))]
    narrow = width < VERSE_WIDTH
    if not NARROWEST <= width <= WIDEST or (narrow and len(breaks) < 6):
        return 0
    # Wide text gets some slack, for hand edits and proportional type.
    full = sum(reach(*pair) > (width - 2 if narrow else 0.88 * width) for pair in breaks)
    stops = sum(ends_sentence(line) or (narrow and line[-1] in ",;") for line, _ in breaks)
    return width if full >= 0.8 * len(breaks) and stops < 0.45 * len(breaks) else 0


def _is_prose(block: Block, width: int, mostly_prose: bool) -> bool:
    breaks = list(pairwise(block))
    running = _running(breaks)
    if len(running) < len(breaks) * (0.25 if mostly_prose else 0.5):
        return mostly_prose and _fills(breaks, width)
    full = (len(line) > 0.85 * width or reach(line, following) > 0.85 * width for line, following in running)
    if width and sum(full) >= len(running) / 2:
        return max(map(len, block)) < 3 * width
    return bool(_wrap_width(running)) or _is_ragged_prose(block, running)


def _fills(breaks: list[Break], width: int) -> bool:
    """Whether lines that start with capitals, as verse does, were wrapped there by chance."""
    if len(breaks) > (1 if width < VERSE_WIDTH else 2) and all(line[-1] in ",;:.!?" for line, _ in breaks):
        return False
    return all(
        len(line) < 1.15 * width and reach(line, following) > 0.9 * width for line, following in breaks
    )


def _is_ragged_prose(block: Block, running: list[Break]) -> bool:
    """Sentences broken at no fixed width, as editing leaves them."""
    return (
        not runs_on(block[0])
        and ends_sentence(block[-1])
        and max(map(len, block)) > VERSE_WIDTH + 8
        and sum(not ends_sentence(line) for line, _ in running) >= (len(block) - 1) / 2
    )


def _paragraphs(block: Block) -> list[Block]:
    """Wrapped prose without blank lines shows a new paragraph by an indent, or by a line left short."""
    indents = [len(line) - len(line.lstrip()) for line in block]
    margin = Counter(indents[1:]).most_common(1)[0][0]
    width = sorted(map(len, block))[int(0.9 * len(block))]
    paragraphs = [[block[0]]]
    for (line, following), indent in zip(pairwise(block), indents[1:], strict=True):
        if (indent > margin or len(line) < 0.8 * width) and not runs_on(following):
            room = 1 - reach(line, following) / width
            if room > 0.5 or (ends_sentence(line) and (indent > margin or room > 0.2)):
                paragraphs.append([])
        paragraphs[-1].append(following)
    return paragraphs


def _join(lines: Block) -> str:
    pieces = [lines[0]]
    for line, following in pairwise(lines):
        following = following.lstrip()
        pieces += _glue(line, following), following
    return "".join(pieces)


def _glue(line: str, following: str) -> str:
    """What the line break stood for."""
    if line[-1] in "-—–":
        attached = line.rstrip("-—–")[-1:].strip()
        if not attached:
            return " "
        return LINE_END if line[-1] == "-" and line[-2].isalpha() else ""
    if following[0] in "-—":
        return "" if following.startswith(("--", "—")) and following.lstrip("-—")[:1].strip() else " "
    if line[-1] > "\u0e00" and UNSPACED_SCRIPT.match(line[-1]) and UNSPACED_SCRIPT.match(following):
        return ""
    return " "


def _is_verse(block: Block, listed: bool) -> bool:
    lengths = [len(line.strip()) for line in block]
    if sum(lengths) > LONGEST_VERSE_LINE * len(block) or max(lengths) > WIDEST:
        return False
    if max(lengths) > LONGEST_VERSE_LINE and all(map(ends_sentence, block)):
        return False
    pauses = sum(line.endswith((",", ";", ":", "，")) for line in block)
    return pauses >= 0.15 * len(block) or (not listed and len(block) <= LONGEST_STANZA)
