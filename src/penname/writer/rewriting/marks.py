"""Set aside what must not change. The model sees a mark such as [A] in its place."""

import re
from collections.abc import Sequence

from penname.text.spans import Span as Place
from penname.text.spans import split_at
from penname.writer.explanation import Span
from penname.writer.rewriting.editing import edited, written
from penname.writer.rewriting.result import Kept

MARK = re.compile(r"\[([A-Z]+)\]")
# A quotation may hold the mark that ends its sentence or clause. The model is shown that one too.
_LAST_STOP = re.compile(r"""([.,;:!?])["”’'»«›」』]{1,2}\Z""")


def set_aside(text: str, places: Sequence[Place]) -> tuple[str, dict[str, str]]:
    """The text with marks in those places, and what each mark stands for."""
    parts, held = [], dict[str, str]()
    for part, exact in split_at(text, places):
        if exact:
            mark = "[" + "".join(chr(65 + int(digit)) for digit in str(len(held))) + "]"
            held[mark], part = part, mark + _last_stop(part)
        parts.append(part)
    return "".join(parts), held


def fits(text: str, held: dict[str, str], draft: str) -> bool:
    """Whether `text` has the draft's marks in their order, and no quotation's full stop in mid-sentence."""
    marks = list(MARK.finditer(text))
    stops = [(_last_stop(held.get(mark[0], "")), text[mark.end() : mark.end() + 1]) for mark in marks]
    return [mark[1] for mark in marks] == MARK.findall(draft) and all(a in ("", b) for a, b in stops)


def put_back(spans: list[Span], held: dict[str, str], filled: dict[str, list[Span]]) -> list[Span]:
    """Replace each mark with what `filled` has for it."""
    marks = [mark for mark in MARK.finditer(written(spans)) if mark[0] in held]
    return edited(
        spans,
        [(each.start(), each.end() + len(_last_stop(held[each[0]])), filled[each[0]]) for each in marks],
    )


def filled(kept: Kept, held: dict[str, str]) -> Kept:
    texts = {mark: [Span(text)] for mark, text in held.items()}
    draft, take = (written(put_back([Span(each)], held, texts)) for each in (kept.draft, kept.take))
    return Kept(draft, take, kept.reason)


def _last_stop(text: str) -> str:
    found = _LAST_STOP.search(text[-3:])
    return found[1] if found else ""
