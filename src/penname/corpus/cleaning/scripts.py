"""Read the speakers' labels of a play, a transcript or a pasted chat."""

import re

Block = list[str]  # the lines between two blank lines

# A speaker's name: on a line of its own, or at the start of the speech.
LABEL_LINE = re.compile(r"[^\W\d_][\w .'’-]{0,30}:|[A-ZÀ-Þ][A-ZÀ-Þ .'’-]{1,30}\.")
INLINE_LABEL = re.compile(
    r"((?:(?:MRS?|MS|DR|ST)\. )?[A-ZÀ-Þ][A-ZÀ-Þ '’-]{1,30}(?=[:.] )"
    r"|[A-ZÀ-Þ][\w.'’-]*(?: [A-ZÀ-Þ\d][\w.'’-]*){0,2}(?=: )). (?=\S)"
)
DIRECTION = re.compile(r"\s*(?:[\[(]|(?i:enter|exit|exeunt|act|scene)\b)")


def label_blocks(blocks: list[Block]) -> list[tuple[Block, str | None]]:
    """Each block without its label, and its speaker: None in a text that is no script, "" for a direction."""
    labels = [block[0] for block in blocks if len(block) > 1 and LABEL_LINE.fullmatch(block[0])]
    if _are_speakers(labels, len(blocks)):
        return _attributed([(b[1:], b[0][:-1]) if LABEL_LINE.fullmatch(b[0]) else (b, "") for b in blocks])
    split: list[tuple[Block, str]] = []
    for block in blocks:
        for index, line in enumerate(block):
            if label := INLINE_LABEL.match(line.lstrip()):
                split.append(([label.string[label.end() :]], label[1]))
            elif index:
                split[-1][0].append(line)
            else:
                split.append(([line], ""))
    labels = [speaker for _, speaker in split if speaker]
    # Lines with nothing between them are not one speech each: there, most must have a label.
    if _are_speakers(labels, len(split) if len(blocks) > 2 else sum(map(len, blocks)) // 2):
        return _attributed(split)
    return [(block, None) for block in blocks]


def _are_speakers(labels: list[str], speeches: int) -> bool:
    """In a script, most speeches open with one of a few names."""
    return len(labels) > max(5, speeches / 2, 2 * len(set(labels)) - 1)


def _attributed(blocks: list[tuple[Block, str]]) -> list[tuple[Block, str | None]]:
    """A block with no label goes on with the speech before it, unless it is a stage direction."""
    attributed: list[tuple[Block, str | None]] = []
    speaker = ""
    for block, label in blocks:
        speaker = label or speaker
        if block:
            attributed.append((block, "" if not label and DIRECTION.match(block[0]) else speaker))
    return attributed
