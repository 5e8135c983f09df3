"""The transcript of a spoken conversation, and its log."""

import json
from argparse import Namespace
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO

from newsdial.cli.faults import explained
from newsdial.cli.transcript import Transcript
from newsdial.conversation.conversation import Conversation, Turn
from newsdial.dialogue.reply import Reply
from newsdial.errors import Problem


def open_log(path: Path | None) -> AbstractContextManager[BinaryIO | None]:
    try:
        return path.open("ab", buffering=0) if path else nullcontext()
    except OSError as error:
        raise Problem(f"I cannot write the log {path}: {error.strerror}.") from error


class Screen:
    def __init__(self, args: Namespace, conversation: Conversation, log: BinaryIO | None) -> None:
        self._transcript, self._explains = Transcript(args), args.explain
        self._conversation, self._log = conversation, log

    def turn(self, turn: Turn) -> None:
        self._record(turn)
        if turn.reply.action != "ignore" or self._explains:  # other people's talk is not for the screen
            if turn.understanding.heard:
                self._transcript.user(turn)
            self.reply(turn.reply)

    def reply(self, reply: Reply) -> None:
        self._transcript.reply(reply)

    def notice(self, text: str) -> None:
        self._transcript.line(text)

    def explain(self, error: Exception) -> str:
        return explained(error)

    def _record(self, turn: Turn) -> None:
        try:
            if self._log:
                self._log.write(json.dumps(self._conversation.record(turn)).encode() + b"\n")
        except OSError as error:
            self._log = None
            self.notice(f"I cannot write to the log any more: {error.strerror}.")
