"""Subtitles and transcripts in SubRip, WebVTT and SubViewer: the spoken words, once, in paragraphs."""

import re
from collections import Counter

from penname.corpus.cleaning import visible
from penname.corpus.cleaning.chat_markup import unescaped
from penname.corpus.document import Document, Part, Unreadable, cut
from penname.text.sentences import ends_sentence

TIME = r"(?:\d+:)?\d+:\d\d[.,]\d+"
# A cue's times, with the number or the name that may stand above them.
TIMING = re.compile(rf"(?:\n\n.+|\n\d+ *)?\n *{TIME}(?: *--> *|,){TIME}.*")
NOTE = re.compile(r"\n\n(?:NOTE|STYLE|REGION)\b.*(?:\n.+)*")
VOICE = re.compile(r"<v[.\w]* ([^<>]+)>")
LABEL = re.compile(r"([^\W\d][\w.'’-]*(?: [A-ZÀ-Þ\d][\w.'’-]*){0,2}): ")
TAG = re.compile(r"</?[\w:.]+(?: [^<>]*)?>|\{\\[^{}]*\}")
SOUND = re.compile(r"\[[^\[\]\n]*\]|^\([^()\n]*\)|\([A-Z ]+\)|♪[^♪\n]*♪?", re.MULTILINE)
SHORTEST, LONGEST = 300, 900  # characters of a paragraph, which ends with a sentence where it can


def read(document: Document) -> list[Part]:
    cues = TIMING.split("\n\n" + NOTE.sub("", visible(document.text())))[1:]
    if not cues:
        raise Unreadable("it has no cues with times. Export it again as SRT or WebVTT.")
    spoken = VOICE.sub(r"\1: ", "\n".join(cues))
    spoken = cut(SOUND, unescaped(TAG.sub("", spoken)), "a sound, not speech", document.drop)
    lines = [line for each in spoken.split("\n") if (line := " ".join(each.split()).lstrip("->– "))]
    voices = set(VOICE.findall("\n".join(cues)))
    labels = Counter(label[1] for line in lines if (label := LABEL.match(line)))
    voices |= {name for name in labels if name.isupper() or labels.total() > len(cues) / 2}
    parts: list[Part] = []
    speaker = "" if voices and labels.total() > len(cues) / 10 else None
    for above, line in zip(["", *lines], lines, strict=False):
        if line == above:  # rolling captions show each line again
            continue
        name, _, rest = line.partition(": ")
        if name in voices:
            speaker, line = (None if speaker is None else name), rest
        last = parts[-1].text if parts and parts[-1].author == speaker else ""
        if last and len(last) < (SHORTEST if ends_sentence(last) else LONGEST):
            parts[-1] = Part(f"{last} {line}", speaker)
        else:
            parts.append(Part(line, speaker))
    return parts
