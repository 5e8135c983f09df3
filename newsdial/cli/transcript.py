"""The conversation as it is printed. Lines are only ever appended, which is what a screen reader can follow."""

import shutil
import sys
import textwrap
from argparse import Namespace
from typing import TYPE_CHECKING, TextIO

from newsdial.text import printable

if TYPE_CHECKING:
    from newsdial.conversation.turn import Turn
    from newsdial.dialogue.reply import Reply

PROMPT = "You: "
_MEASURE = 100  # longer lines are hard to read


class Transcript:
    """Prints only what is safe for a terminal. Lines are wrapped there, and left whole in a pipe or with --plain."""

    def __init__(self, args: Namespace, out: TextIO | None = None) -> None:
        self._out = out or sys.stdout
        self._explains = args.explain
        self._plain = args.plain
        self._typeset = self._out.isatty() and not args.plain

    def user(self, turn: Turn) -> None:
        self.line(PROMPT + turn.slu.transcript)
        self.reasoning(turn)

    def reasoning(self, turn: Turn) -> None:
        if self._explains and self._plain:
            from newsdial.cli.explain import describe_plainly

            self.line("\n".join(describe_plainly(turn)))
        elif self._explains:
            from newsdial.cli.explain import draw

            draw(turn, self._out)

    def reply(self, reply: Reply) -> None:
        if reply.lines:
            self.line(reply.text + ("\n" if self._typeset else ""))

    def line(self, text: str) -> None:
        print("\n".join(self._fitted(printable(line)) for line in text.split("\n")), file=self._out, flush=True)

    def _fitted(self, line: str) -> str:
        if not self._typeset:
            return line
        return textwrap.fill(line, max(20, min(shutil.get_terminal_size().columns - 1, _MEASURE)))
