"""The conversation, typed."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from typing import TYPE_CHECKING

from newsdial.asr.hypotheses import Recognition
from newsdial.cli import inputs
from newsdial.cli.faults import explained
from newsdial.cli.keyboard import typed_lines
from newsdial.cli.options import add_conversation_options, open_from
from newsdial.cli.transcript import PROMPT, Transcript
from newsdial.dialogue.reply import Progress, Reply
from newsdial.errors import Problem

if TYPE_CHECKING:
    from newsdial.conversation.conversation import Conversation, Turn
    from newsdial.conversation.talk.aloud import Aloud


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--speak", action="store_true", help="read the replies aloud too; typing silences them")
    add_conversation_options(parser)
    parser.set_defaults(or_sample=True)


def run(args: Namespace) -> int:
    with open_from(args) as conversation, ExitStack() as stack:
        chat = _chat(conversation, args.speak, stack)
        transcript = Transcript(args)
        transcript.reply(chat.opening())
        for line in typed_lines(args.plain, on_key=chat.hush):
            if line.strip() and _take_turn(line, chat, transcript).ends:
                break
        chat.finish()
    return 0


def _take_turn(line: str, chat: "Silent", transcript: Transcript) -> Reply:
    if not sys.stdin.isatty():
        chat.finish()
        transcript.line(PROMPT + line.strip()[: inputs.LONGEST_LINE])
    try:
        turn = chat.answer(inputs.typed(line))
    except Exception as error:  # one bad turn must not end the conversation
        transcript.line(explained(error))
        return Reply("error")
    transcript.reasoning(turn)
    transcript.reply(turn.reply)
    for notice in chat.notices():
        transcript.line(notice)
    return turn.reply


def _chat(conversation: "Conversation", speak: bool, stack: ExitStack) -> "Silent":
    if speak:
        from newsdial.conversation.talk.aloud import Aloud

        try:
            return Speaking(conversation, stack.enter_context(Aloud(conversation.home, conversation.settings)))
        except Problem as problem:
            print(explained(problem), "I will only print my replies.", file=sys.stderr)
    return Silent(conversation)


class Silent:
    """A reply that is only printed counts as heard to its end."""

    def __init__(self, conversation: "Conversation") -> None:
        self._conversation = conversation

    def opening(self) -> Reply:
        return self._conversation.opening()

    def answer(self, recognition: Recognition) -> "Turn":
        return self._conversation.answer(recognition)

    def notices(self) -> list[str]:
        """Faults that the reply did not mention."""
        return []

    def hush(self) -> None:
        """Falls silent at once."""

    def finish(self) -> None:
        """Waits for the end of the reply."""


class Speaking(Silent):
    """A reply that is spoken counts as heard as far as it was played, so "carry on" goes on from there."""

    def __init__(self, conversation: "Conversation", aloud: "Aloud") -> None:
        super().__init__(conversation)
        self._aloud = aloud
        self._playing = self._counts = False

    def opening(self) -> Reply:
        return self._say(super().opening())

    def answer(self, recognition: Recognition) -> "Turn":
        self.hush()
        turn = self._conversation.commit(self._conversation.prepare(recognition))
        self._say(turn.reply)
        return turn

    def notices(self) -> list[str]:
        return [*(line.text for line in self._conversation.notices()), *self._aloud.notices()]

    def hush(self) -> None:
        if self._playing:
            self._ended(self._aloud.hush())

    def finish(self) -> None:
        if self._playing:
            self._ended(self._aloud.wait())

    def _say(self, reply: Reply) -> Reply:
        self._playing, self._counts = bool(reply.lines), reply.action != "ignore"
        if self._playing:
            self._aloud.say(reply, self._conversation.settings)
        return reply

    def _ended(self, progress: Progress) -> None:
        self._playing = False
        if self._counts:
            self._conversation.played(progress)
