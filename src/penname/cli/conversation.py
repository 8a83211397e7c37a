"""The state of `penname chat`: its history, and the settings that its commands change."""

import os
import shlex
from dataclasses import replace

from penname import writing
from penname.cli.options import open_blend
from penname.engines.base import Engine, Message
from penname.errors import SettingError
from penname.steering import check_strength
from penname.terminal import notice, say

_HELP = """\
/style S[=WEIGHT] ...  change the style, or blend several; /style none turns it off
/strength N            0 is off, 1 is recommended, 2 is strong
/clear                 forget the conversation
/help                  list these commands
/quit                  leave; so does Ctrl-D. Ctrl-C stops a reply."""
_SPARE_TOKENS = 250  # left free for priming and the chat template
_TURN_TOKENS = 8  # what a template adds to each message


class Conversation:
    def __init__(self, engine: Engine, settings: writing.Request, *, style_names: list[str]) -> None:
        """`settings.prompt` holds the messages that open every request."""
        self._engine = engine
        self._settings = settings
        self._opening = [dict(each) for each in settings.prompt if not isinstance(each, str)]
        self._style_names = style_names
        self._history: list[Message] = []

    def take(self, line: str) -> None:
        """Obey a command or answer a message. One that fails changes nothing."""
        command, _, argument = line.partition(" ")
        if command == "/style":
            self._set_style(argument.strip())
        elif command == "/strength":
            self._set_strength(argument.strip())
        elif command == "/clear":
            self._history = []
            notice("The conversation is forgotten.")
        elif command == "/help":
            notice(_HELP)
        elif command[:1] == "/" and command[1:].isalpha():
            raise SettingError(f"There is no command {command}. /help lists them.")
        elif line:
            self._answer({"role": "user", "content": line})

    def _set_style(self, argument: str) -> None:
        if argument:
            try:
                names = [argument] if os.path.exists(argument) else shlex.split(argument)
            except ValueError:
                raise SettingError(f"Cannot read {argument}: a quote is not closed. Close it.") from None
            names = [] if names in (["none"], ["off"]) else names
            self._settings = replace(self._settings, style=open_blend(names))
            self._style_names = names
        notice(f"Style: {' '.join(self._style_names) or 'none'}")

    def _set_strength(self, argument: str) -> None:
        if argument:
            try:
                strength = float(argument)
            except ValueError:
                raise SettingError(f"Cannot use {argument!r} as the strength. Try /strength 1.5.") from None
            self._settings = replace(self._settings, strength=check_strength(strength))
        chosen = self._settings.strength
        notice(f"Strength: {'the tuned one, or 1' if chosen is None else format(chosen, 'g')}")

    def _answer(self, question: Message) -> None:
        prompt = [*self._opening, *self._recent(question), question]
        reply = writing.prepare(self._engine, replace(self._settings, prompt=prompt))
        try:
            for _, text in writing.run(self._engine, [reply]):
                say(text, end="")
        except KeyboardInterrupt:
            reply.cancel()
        finally:
            say()
        # The model is shown its own words, not their respelling, since the style may change.
        self._history += [question, {"role": "assistant", "content": reply._trace.plain_text.strip()}]
        sampling = self._settings.sampling
        self._settings = replace(self._settings, sampling=replace(sampling, seed=sampling.seed + 1))

    def _recent(self, question: Message) -> list[Message]:
        """The latest whole exchanges that leave room for the reply."""
        limit = self._engine.context_length
        room = limit - min(self._settings.sampling.max_tokens + _SPARE_TOKENS, limit // 2)
        room -= self._size([*self._opening, question])
        start = len(self._history)
        while start and (room := room - self._size(self._history[start - 2 : start])) >= 0:
            start -= 2
        return self._history[start:]

    def _size(self, messages: list[Message]) -> int:
        texts = [each["content"].encode(errors="replace").decode() for each in messages]
        return sum(len(tokens) + _TURN_TOKENS for tokens in self._engine.vocabulary.encode(texts))
