"""From the microphone's samples to frames: echo cancelling, then voice detection."""

from dataclasses import replace

from newsdial.audio.detector import VoiceDetector
from newsdial.audio.echo import TAPS, Canceller
from newsdial.audio.frames import Frame, Mark, audible
from newsdial.audio.own_voice import EchoWatch
from newsdial.audio.residue import Suppressor
from newsdial.sound import Samples

_RINGS_FOR = 2 * TAPS  # frames after the last sound; from then on there is no echo to spend time on


class Hearing:
    def __init__(self) -> None:
        self._canceller, self._suppressor, self._watch = Canceller(), Suppressor(), EchoWatch()
        self._detector = VoiceDetector()
        self._silent_frames = _RINGS_FOR

    def hear(self, microphone: Samples, played: Samples, mark: Mark) -> Frame:
        self._silent_frames = 0 if audible(played) else self._silent_frames + 1
        if self._silent_frames > _RINGS_FOR:
            self._canceller.rest()
            return Frame(microphone, microphone, played, self._detector.hears_voice(microphone, beyond_echo=True), mark)
        cancelled = self._canceller.cancel(microphone, played)
        voice = self._detector.hears_voice(*self._suppressor.suppress(cancelled))
        frame = Frame(microphone, cancelled.samples, played, voice, mark)
        return replace(frame, stubborn_echo=self._watch.stubborn_echo(frame))
