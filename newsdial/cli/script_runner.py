"""Plays a script against the real conversation, typed or voiced."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from newsdial import models
from newsdial.asr.hypotheses import Recognition
from newsdial.cli.inputs import SoundInput
from newsdial.cli.options import open_from
from newsdial.cli.script_format import Expectation, Run, Step, unmet
from newsdial.cli.transcript import Transcript
from newsdial.conversation.conversation import Conversation
from newsdial.conversation.turn import Turn
from newsdial.dialogue.reply import Action, Progress, Reply
from newsdial.settings import Settings
from newsdial.sound import Sound
from newsdial.text import holds
from newsdial.tts.synthesiser import Synthesiser, open_voice
from newsdial.tts.voices import SYSTEM, Voice

_MANNER = Settings(words_per_minute=160)
_LEAD_IN = 0.3  # seconds of silence round a turn, as talk gives the recogniser

Fault = tuple[int, str]  # a line of the script, and what was amiss there


@dataclass(frozen=True)
class SyntheticUser:
    synthesiser: Synthesiser
    sound_input: SoundInput

    def say(self, text: str) -> Sound:
        said = self.synthesiser.render(text, _MANNER)
        return Sound(np.pad(said.samples, round(_LEAD_IN * said.rate)), said.rate)

    def heard(self, text: str, conversation: Conversation) -> Recognition:
        return self.sound_input.of_sound(self.say(text), conversation)


@contextmanager
def open_synthetic_user(sound_input: SoundInput) -> Iterator[SyntheticUser]:
    with TemporaryDirectory() as home, Synthesiser(Path(home), _open_steady) as synthesiser:
        yield SyntheticUser(synthesiser, sound_input)


def _open_steady(name: str) -> Voice:
    if name == SYSTEM or not (model := models.voice(name)):
        return open_voice(name)
    from newsdial.tts.piper_voice import NeuralVoice

    return NeuralVoice(model, repeatable=True)


@dataclass(frozen=True)
class ScriptRunner:
    transcript: Transcript
    user: SyntheticUser | None  # None when the turns are typed

    def play(self, runs: Sequence[Run], args: Namespace) -> Iterator[Fault]:
        for run in runs:
            args = _arguments(run, args)
            with open_from(args) as conversation:
                yield from self._judge(run.steps[0], Turn.wordless(conversation.opening()), conversation)
                for step in run.steps[1:]:
                    yield from self._judge(step, self._turn(step, conversation), conversation)
                args.now = conversation.now()

    def _turn(self, step: Step, conversation: Conversation) -> Turn:
        if not step.recognition:
            conversation.catch_up()
            return Turn.wordless(conversation.aside() or Reply(Action.IGNORE))
        heard = self.user.heard(step.voiced, conversation) if self.user and step.voiced else step.recognition
        turn = conversation.take(heard) if step.interruption else conversation.answer(heard)
        self.transcript.user(turn)
        return turn

    def _judge(self, step: Step, turn: Turn, conversation: Conversation) -> Iterator[Fault]:
        """Expectations are about the whole reply, even if the listener cut it short."""
        yield from unmet(step.expectations, conversation.record(turn))
        played = _lines_played(turn.reply, step.interruption)
        if step.interruption and played is None:
            yield step.interruption.line, f"the reply has no such sentence to interrupt. It was: {turn.reply.text}"
        elif played is not None and (step.interruption or not step.recognition):
            conversation.played(turn.reply, Progress(played))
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
