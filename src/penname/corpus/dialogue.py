"""Take the quoted speech out of a story, each speech with the speaker that its tag names."""

import re
from dataclasses import dataclass

from penname.corpus.document import Drop, Part
from penname.text.quotations import quoted_spans
from penname.text.sentences import split_sentences

SAYS = (
    r"(?:said|says|(?:ask|answer|add|exclaim|whisper|shout|call|mutter|murmur|remark|explain|insist|demand"
    r"|repeat|respond|protest|suggest|snapp|yell|admitt|interrupt|return)(?:ed|s)|(?:repl|cr)ie[ds]"
    r"|(?:continue|observe|announce|inquire|agree|declare)[ds]|began|told|went on|put in|spoke)\b"
)
NOT_NAMES = (
    r"(?:He|She|They|We|You|It|The|A|An|Then|But|And|This|That|There|His|Her|My|No|So|As|When|\w+one)\b"
)
WORD = rf"(?!{NOT_NAMES})[A-ZÀ-Þ](?:['’][A-Z])?[\w-]++"
NAME = rf"(?P<name>I\b|(?:(?:Mrs?|Ms|Dr|St|Capt)\. )?{WORD}(?: {WORD}){{0,2}}+)(?![.'’]\w)"
# After a speech: `said Ann`, `sighed old Ann`, `Ann said`; and after its comma, `Ann` with any verb.
TAG = re.compile(rf"(?:{SAYS}|[a-z]+ed) (?:(?:poor|old|little|young) )*{NAME}")
TAG_NAME_FIRST = re.compile(rf"{NAME} (?:\w+ly |had )?(?:(?P<says>{SAYS})|[a-z])")
TAG_BEFORE = re.compile(rf"(?:(?:Then|And|But|So) )?{NAME} (?:[a-z]+,? ){{0,8}}?{SAYS}[^.!?]{{0,60}}[,:]\Z")
MARKS = '"“”„«»‹›「」『』'
LONGEST_TAG = 300  # characters


@dataclass
class Speech:
    text: str
    before: str  # the narration since the last speech, and until the next
    after: str
    speaker: str = ""


def speeches(parts: list[Part], drop: Drop) -> list[Part]:
    """A play's speeches stay as they are. A speech with no named speaker has the author ""."""
    text = "\n\n".join(part.text for part in parts if not part.speaks)
    spans = [(start, end) for start, end in quoted_spans(text) if _is_speech(text, start, end)]
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    narration = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    for stretch in narration:
        drop(stretch, "narration")
    turns: list[Speech] = []
    for index, (start, end) in enumerate(spans):
        speech = Speech(_unquoted(text[start:end]), narration[index], narration[index + 1])
        speech.speaker = _speaker(speech)
        last = turns[-1] if turns else None
        if last and _goes_on(last, speech):
            ending = last.text if speech.before.rstrip()[-1] in ",;:—" else _closed(last.text)
            last.text, last.speaker = f"{ending} {speech.text}", last.speaker or speech.speaker
        else:
            turns.append(speech)
    return [part for part in parts if part.speaks and part.author] + [
        Part(paragraph.strip().lstrip(MARKS), turn.speaker, speaks=True)
        for turn in turns
        for paragraph in _closed(turn.text).split("\n\n")
    ]


def _is_speech(text: str, start: int, end: int) -> bool:
    """A title or a word in quotation marks has no punctuation of its own, and is part of its sentence."""
    inner, lead = _unquoted(text[start:end]), text[max(0, start - 3) : start]
    punctuated = not inner[-1:].isalnum() or text[end : end + 1] in ",.\n"
    runs_on = lead.rstrip(" ")[-1:].isalpha() and inner[:1].islower()
    return punctuated and any(map(str.isalpha, inner)) and not runs_on


def _unquoted(quotation: str) -> str:
    closed = quotation[-1] in (MARKS if quotation[0] in MARKS else "'‘’")
    return quotation[1:-1].strip() if closed else quotation[1:]


def _closed(text: str) -> str:
    """The comma before a tag stands for a full stop."""
    return text[:-1] + "." if text.endswith(",") else text


def _speaker(speech: Speech) -> str:
    comma = speech.text.endswith(",") or speech.after.startswith(",")
    after = speech.after[:LONGEST_TAG].lstrip(", ")
    if found := TAG.match(after.lstrip()):
        return found["name"]
    found = TAG_NAME_FIRST.match(after.lstrip() if comma else after)
    # After a full stop, `Ann said` opens a sentence of its own.
    if found and (comma or (found["says"] and not speech.text.endswith("."))):
        return found["name"]
    lead_in = split_sentences(speech.before[-LONGEST_TAG:].rstrip().rpartition("\n\n")[2])
    found = TAG_BEFORE.match(lead_in[-1].lstrip()) if lead_in else None
    return found["name"] if found else ""


def _goes_on(last: Speech, speech: Speech) -> bool:
    """Whether only a tag stands between two speeches, so that they are one."""
    between = speech.before.strip(", ")
    tag = between.strip()
    if not tag or len(tag) > LONGEST_TAG or len({last.speaker, speech.speaker} - {""}) > 1:
        return False
    is_tag = (
        last.text.endswith(",") or tag[0].islower() or bool(last.speaker and tag.startswith(last.speaker))
    )
    # A new paragraph is a new speaker, unless the tag runs on or has a paragraph to itself.
    if "\n\n" in between and tag[-1] not in ",;" and not (between[0] == "\n" and tag[0].islower()):
        return False
    return is_tag and "\n\n" not in tag and len(split_sentences(tag)) == 1
