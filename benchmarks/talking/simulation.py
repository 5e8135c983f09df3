"""newsdial talk in a simulated room, on the clock of its samples.

The canceller, the detector, the recogniser, the floor and the voice are the real ones. Work takes no time, so a run is
faster than life and the same on a busy machine, but it cannot measure the gap before a reply.
"""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from benchmarks.talking.acoustics import Acoustics, Air
from newsdial.audio.frames import FRAME, FRAME_SECONDS, audible
from newsdial.audio.frontend import AudioFrontEnd
from newsdial.audio.playback_buffer import PlaybackBuffer
from newsdial.conversation.conversation import Conversation
from newsdial.conversation.news_recogniser import NewsRecogniser
from newsdial.conversation.turn import Turn
from newsdial.dialogue.reply import Reply
from newsdial.errors import Problem
from newsdial.sound import SPEECH_RATE, Samples, Sound
from newsdial.tts.synthesiser import Synthesiser
from newsdial.voice.events import Typed
from newsdial.voice.loop import Loop, Stages, Threads

LOUD = 0.01  # -40 dBFS, as scripts/reply-gap has it


class AtOnce(Executor):
    def submit(self, job: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future.set_result(job(*args, **kwargs))
        except Problem as problem:
            future.set_exception(problem)
        return future


@dataclass
class Notes:
    """A display that remembers."""

    turns: list[Turn] = field(default_factory=list)
    latest: Reply | None = None
    notices: list[str] = field(default_factory=list)

    def turn(self, turn: Turn) -> None:
        self.turns.append(turn)
        self.latest = turn.reply if turn.reply.lines else self.latest

    def reply(self, reply: Reply) -> None:
        self.latest = reply

    def notice(self, text: str) -> None:
        self.notices.append(text)

    resumed = reply

    @property
    def obeyed(self) -> list[Turn]:
        return [turn for turn in self.turns if turn.kind == "request"]


class CountingBuffer(PlaybackBuffer):
    hushes = 0

    def hush(self) -> None:
        self.hushes += len(self._clips) > 1
        super().hush()


class Simulation:
    def __init__(
        self, conversation: Conversation, recogniser: NewsRecogniser, synthesiser: Synthesiser, acoustics: Acoustics
    ) -> None:
        self.conversation, self.notes, self.buffer = conversation, Notes(), CountingBuffer(SPEECH_RATE)
        self.air, self._frontend = Air(acoustics), AudioFrontEnd()
        stages = Stages(conversation, recogniser, synthesiser, self.buffer)
        self.loop = Loop(stages, Threads(AtOnce(), AtOnce(), AtOnce(), AtOnce()), self.notes)
        self.now = 0.0
        self.sounds: list[float] = []  # when the loudspeaker was not silent
        self.loop.begin()

    def say(self, sound: Sound) -> tuple[float, float]:
        """Speaks into the microphone, and gives the times of the first and the last loud sample."""
        samples = sound.at(SPEECH_RATE)
        loud = self.now + np.flatnonzero(np.abs(samples) > LOUD) / SPEECH_RATE
        for frame in np.pad(samples, (0, -len(samples) % FRAME)).reshape(-1, FRAME):
            self._step(frame)
        return float(loud[0]), float(loud[-1])

    def type(self, line: str) -> None:
        self.loop.handle(Typed(line))

    def wait(self, seconds: float) -> None:
        for _ in range(round(seconds / FRAME_SECONDS)):
            self._step(np.zeros(FRAME, np.float32))

    def settle(self, silence: float = 2.0, at_most: float = 120.0) -> None:
        began = self.now
        while self.now < began + at_most and self.now - max([began, *self.sounds[-1:]]) < silence:
            self.wait(0.1)

    def sounded(self, since: float) -> list[float]:
        return [time for time in self.sounds if time > since]

    def _step(self, mouth: Samples) -> None:
        while not self.loop.inbox.empty():
            self.loop.inbox.get()()
        played, position = self.buffer.draw(FRAME)
        self.now += FRAME_SECONDS
        if audible(played):
            self.sounds.append(self.now)
        self.loop.report(self._frontend.hear(np.clip(self.air.microphone(played) + mouth, -1, 1), played, position))
