"""Plays a script against the real conversation."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from newsdial.cli.inputs import wordless
from newsdial.cli.options import open_from
from newsdial.cli.scripting.expectations import Expectation, holds, unmet
from newsdial.cli.scripting.reading import Run, Step
from newsdial.cli.scripting.speaker import Speaker
from newsdial.cli.transcript import Transcript
from newsdial.conversation.conversation import Conversation, Turn
from newsdial.dialogue.reply import Progress, Reply

Fault = tuple[int, str]  # a line of the script, and what was amiss there


@dataclass(frozen=True)
class Player:
    transcript: Transcript
    speaker: Speaker | None  # None when the turns are typed

    def play(self, runs: Sequence[Run], args: Namespace) -> Iterator[Fault]:
        for run in runs:
            args = _arguments(run, args)
            with open_from(args) as conversation:
                yield from self._judge(run.steps[0], wordless(conversation.opening()), conversation)
                for step in run.steps[1:]:
                    yield from self._judge(step, self._turn(step, conversation), conversation)
                args.now = conversation.now()

    def _turn(self, step: Step, conversation: Conversation) -> Turn:
        if not step.recognition:
            return wordless(conversation.aside() or Reply("ignore"))
        heard = self.speaker.heard(step.voiced, conversation) if self.speaker and step.voiced else step.recognition
        turn = conversation.commit(conversation.prepare(heard)) if step.interruption else conversation.answer(heard)
        self.transcript.user(turn)
        return turn

    def _judge(self, step: Step, turn: Turn, conversation: Conversation) -> Iterator[Fault]:
        """Expectations are about the whole reply, even if the listener cut it short."""
        yield from unmet(step.expectations, conversation.record(turn))
        played = _lines_played(turn.reply, step.interruption)
        if step.interruption and played is None:
            yield step.interruption.line, f"the reply has no such sentence to interrupt. It was: {turn.reply.text}"
        elif played is not None and turn.reply.action != "ignore" and (step.interruption or not step.recognition):
            conversation.played(Progress(played))
        self.transcript.reply(replace(turn.reply, lines=turn.reply.lines[:played]))


def _arguments(run: Run, before: Namespace) -> Namespace:
    news = {"sample": run.sample, "feed": list(run.feeds)} if run.sample or run.feeds else {}
    now = run.now or (before.now or datetime.now().astimezone()) + run.delay
    return Namespace(**vars(before) | news | {"now": now})


def _lines_played(reply: Reply, interruption: Expectation | None) -> int | None:
    if not interruption:
        return len(reply.lines)
    for number, line in enumerate(reply.lines, 1):
        if interruption.text == str(number) if interruption.text.isdigit() else holds(line.text, interruption.text):
            return number if interruption.keyword == "interrupted after" else number - 1
    return None
