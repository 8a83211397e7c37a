"""A chat that remembers as much of itself as fits in the model."""

from collections.abc import Generator
from dataclasses import replace

from penname.engines.base import Message
from penname.writer.output import Output
from penname.writer.request import Request
from penname.writer.writer import Writer

_SPARE_TOKENS = 250  # left free for priming and the chat template
_TURN_TOKENS = 8  # what a template adds to each message


class Chat:
    """`settings` may be replaced between turns. Its prompt holds the messages that open every request."""

    def __init__(self, writer: Writer, settings: Request) -> None:
        self.settings = settings
        self.history: list[Message] = []
        self.last: Output | None = None  # the latest reply, unless it was interrupted
        self._secrets: list[str] = []
        self._writer = writer
        self._opening = [dict(each) for each in settings.prompt if not isinstance(each, str)]

    def answer(self, text: str) -> Generator[str, None, None]:
        """Yield the reply as it comes. One that is interrupted is remembered as far as it got."""
        question = {"role": "user", "content": text}
        recent = self._recent(question)
        request = replace(self.settings, prompt=[*self._opening, *recent, question])
        if len(recent) < len(self.history):  # a secret outlives the turn that told it
            request = replace(request, keep_out=[*request.keep_out, *self._secrets])
        writing, shown = self._writer.start([request]), ""
        try:
            for _, piece in writing:
                shown += piece
                yield piece
        except (KeyboardInterrupt, GeneratorExit):
            writing.cancel()
        # The model is shown its own words, not their respelling, since the style may change.
        (self.last,) = writing.outputs
        said = self.last.plain_text if self.last else shown
        self._secrets = self.last.brief.keep_out if self.last else self._secrets
        self.history += [question, {"role": "assistant", "content": said.strip()}]
        sampling = self.settings.sampling
        self.settings = replace(self.settings, sampling=replace(sampling, seed=sampling.seed + 1))

    def _recent(self, question: Message) -> list[Message]:
        """The latest whole exchanges that leave room for the reply."""
        limit = self._writer.engine.context_length
        room = limit - min(self.settings.sampling.max_tokens + _SPARE_TOKENS, limit // 2)
        room -= self._size([*self._opening, question])
        start = len(self.history)
        while start and (room := room - self._size(self.history[start - 2 : start])) >= 0:
            start -= 2
        return self.history[start:]

    def _size(self, messages: list[Message]) -> int:
        texts = [each["content"].encode(errors="replace").decode() for each in messages]
        return sum(len(tokens) + _TURN_TOKENS for tokens in self._writer.engine.vocabulary.encode(texts))
