"""The conversation, typed."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING

from newsdial.asr.hypotheses import Recognition
from newsdial.cli import inputs
from newsdial.cli.inputs import LONGEST_LINE, lines
from newsdial.cli.options import add_conversation_options, open_from, print_aside
from newsdial.cli.transcript import PROMPT, Transcript
from newsdial.dialogue.reply import Action, Progress, Reply
from newsdial.errors import Problem, explained

if TYPE_CHECKING:
    from newsdial.conversation.conversation import Conversation
    from newsdial.conversation.turn import Turn
    from newsdial.voice.output_only import OutputOnly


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


def _take_turn(line: str, chat: Silent, transcript: Transcript) -> Reply:
    if not sys.stdin.isatty():
        chat.finish()
        transcript.line(PROMPT + line.strip()[: inputs.LONGEST_LINE])
    try:
        turn = chat.answer(inputs.typed(line))
    except Exception as error:  # one bad turn must not end the conversation
        transcript.line(explained(error))
        return Reply(Action.ERROR)
    transcript.reasoning(turn)
    transcript.reply(turn.reply)
    for notice in chat.notices():
        transcript.line(notice)
    return turn.reply


def _chat(conversation: Conversation, speak: bool, stack: ExitStack) -> Silent:
    if speak:
        from newsdial.voice.output_only import OutputOnly

        try:
            output = OutputOnly(conversation.home, conversation.settings, conversation.newsroom.recordings, print_aside)
            return Speaking(conversation, stack.enter_context(output))
        except Problem as problem:
            print(explained(problem), "I will only print my replies.", file=sys.stderr)
    return Silent(conversation)


class Silent:
    """A reply that is only printed counts as heard to its end."""

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation

    def opening(self) -> Reply:
        reply = self._conversation.opening()
        self._conversation.played(reply, Progress(len(reply.lines)))
        return reply

    def answer(self, recognition: Recognition) -> Turn:
        return self._conversation.answer(recognition, self._explain_wait)

    def notices(self) -> list[str]:
        """Faults that the reply did not mention."""
        return []

    def hush(self) -> None:
        """Falls silent at once."""

    def finish(self) -> None:
        """Waits for the end of the reply."""

    def _explain_wait(self, reply: Reply) -> None:
        print_aside(reply.lines[-1].text)


class Speaking(Silent):
    """A reply that is spoken counts as heard as far as it was played, so "carry on" goes on from there."""

    def __init__(self, conversation: Conversation, output: OutputOnly) -> None:
        super().__init__(conversation)
        self._output = output
        self._playing: Reply | None = None

    def opening(self) -> Reply:
        return self._say(self._conversation.opening())

    def answer(self, recognition: Recognition) -> Turn:
        self.hush()
        turn = self._conversation.take(recognition, self._explain_wait)
        self._say(turn.reply)
        return turn

    def notices(self) -> list[str]:
        return self._output.notices()

    def hush(self) -> None:
        if self._playing:
            self._ended(self._output.hush())

    def finish(self) -> None:
        if self._playing:
            self._ended(self._output.wait())

    def _say(self, reply: Reply) -> Reply:
        self.hush()
        self._playing = reply if reply.lines else None
        if self._playing:
            self._output.say(reply, self._conversation.settings)
        return reply

    def _ended(self, progress: Progress) -> None:
        reply, self._playing = self._playing, None
        assert reply
        self._conversation.played(reply, progress)

    def _explain_wait(self, reply: Reply) -> None:
        super()._explain_wait(reply)
        self._say(Reply(reply.action, reply.lines[-1:]))


def typed_lines(plain: bool, on_key: Callable[[], None]) -> Iterator[str]:
    if not sys.stdin:  # closed, as under some schedulers
        return iter(())
    if not sys.stdin.isatty():
        return lines(sys.stdin, LONGEST_LINE)
    if plain or not sys.stdout.isatty() or os.environ.get("TERM") == "dumb":
        return _bare(on_key)
    return _edited(on_key)


def _bare(on_enter: Callable[[], None]) -> Iterator[str]:
    with suppress(ImportError):  # Windows has none, and its console keeps a history itself
        import readline  # noqa: F401 - importing it gives input() editing and history
    try:
        while True:
            line = input(PROMPT)
            on_enter()
            yield line
    except EOFError:
        print()


def _edited(on_key: Callable[[], None]) -> Iterator[str]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.patch_stdout import patch_stdout

    session: PromptSession[str] = PromptSession([("bold ansicyan", PROMPT)], enable_suspend=True)
    session.app.key_processor.before_key_press += lambda _: on_key()
    with suppress(EOFError):
        while True:
            with patch_stdout():
                line = session.prompt()
            yield line
