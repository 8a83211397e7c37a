"""A prompt in, styled text out, over any engine."""

from penname.writer.pipeline import BATCH_SIZE
from penname.writer.reply import Output, Reply
from penname.writer.request import Request
from penname.writer.spans import Span
from penname.writer.writer import Writer, load

__all__ = ["BATCH_SIZE", "Output", "Reply", "Request", "Span", "Writer", "load"]
