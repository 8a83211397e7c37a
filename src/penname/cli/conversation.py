"""The commands of `penname chat`, and the settings that they change."""

import os
import shlex
from dataclasses import replace

from penname.cli.options import Selection
from penname.cli.replies import print_findings, print_pieces
from penname.errors import SettingError
from penname.steering import check_strength
from penname.support.terminal import notice
from penname.writer import Request, Writer
from penname.writer.chat import Chat

_HELP = """\
/style S[=WEIGHT] ...  change the style, or blend several; /style none turns it off
/strength N            0 is off, and at 1 the voice is full
/clear                 forget the conversation
/help                  list these commands
/quit                  leave; so does Ctrl-D. Ctrl-C stops a reply."""


class Conversation:
    def __init__(self, writer: Writer, settings: Request, *, style_names: list[str]) -> None:
        self._chat = Chat(writer, settings)
        self._style_names = style_names

    def take(self, line: str) -> None:
        """Obey a command or answer a message. One that fails changes nothing."""
        command, _, argument = line.partition(" ")
        if command == "/style":
            self._set_style(argument.strip())
        elif command == "/strength":
            self._set_strength(argument.strip())
        elif command == "/clear":
            self._chat.history = []
            notice("The conversation is forgotten.")
        elif command == "/help":
            notice(_HELP)
        elif command[:1] == "/" and command[1:].isalpha():
            raise SettingError(f"There is no command {command}. /help lists them.")
        elif line:
            self._answer(line)

    def _set_style(self, argument: str) -> None:
        if argument:
            try:
                names = [argument] if os.path.exists(argument) else shlex.split(argument)
            except ValueError:
                raise SettingError(f"Cannot read {argument}: a quote is not closed. Close it.") from None
            names = [] if names in (["none"], ["off"]) else names
            self._chat.settings = replace(self._chat.settings, style=Selection().open_blend(names))
            self._style_names = names
        notice(f"Style: {' '.join(self._style_names) or 'none'}")

    def _set_strength(self, argument: str) -> None:
        if argument:
            try:
                strength = float(argument)
            except ValueError:
                raise SettingError(f"Cannot use {argument!r} as the strength. Try /strength 1.5.") from None
            self._chat.settings = replace(self._chat.settings, strength=check_strength(strength))
        chosen = self._chat.settings.strength
        notice(f"Strength: {'the tuned one, or 1' if chosen is None else format(chosen, 'g')}")

    def _answer(self, line: str) -> None:
        pieces = self._chat.answer(line)
        try:
            print_pieces(pieces)
        finally:
            pieces.close()
        if self._chat.last:
            print_findings(self._chat.last)
