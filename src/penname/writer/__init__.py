"""A prompt in, styled text out, over any engine. docs/architecture.md follows a request through the files."""

from penname.writer.explanation import Span
from penname.writer.output import Output
from penname.writer.request import Request
from penname.writer.writer import Writer, load
from penname.writer.writing import BATCH_SIZE, Writing

__all__ = ["BATCH_SIZE", "Output", "Request", "Span", "Writer", "Writing", "load"]
