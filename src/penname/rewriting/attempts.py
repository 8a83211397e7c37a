"""Write each paragraph, check it, try again, and fall back to the spelling stage."""

from collections.abc import Iterator
from dataclasses import replace

from penname import writing
from penname.engines.base import Engine
from penname.errors import SettingError
from penname.rewriting.checks import Checker
from penname.rewriting.prompt import messages
from penname.rewriting.result import Paragraph
from penname.rewriting.structure import Block, split_draft
from penname.style import leading
from penname.writing import Request, Span

TEMPERATURE = 0.5


def rewrite(engine: Engine, request: Request) -> Iterator[Paragraph]:
    """Rewrite `request.prompt`. The parts come in order, and their texts join to the whole result."""
    if not isinstance(request.prompt, str) or not request.prompt.strip():
        raise SettingError("The draft is empty, or is not text. Pass the text to rewrite.")
    return (_one(engine, request, block) for block in split_draft(request.prompt))


def _one(engine: Engine, request: Request, block: Block) -> Paragraph:
    if not block.prose:
        return Paragraph(block.text, "kept", [Span(block.text)])
    lead = leading(request.style)
    sampling = replace(request.sampling, max_tokens=len(block.prose) // 2 + 16)
    [out] = writing.write_all(engine, [replace(request, prompt=messages(block.prose), sampling=sampling)])
    if problem := Checker.of(lead).problem(block.prose, out._trace.plain_text):
        return Paragraph(
            block.text, "fallback", [Span(lead.respell(block.text) if lead else block.text)], 1, problem
        )
    return Paragraph(block.text, "rewritten", out.spans, 1)
