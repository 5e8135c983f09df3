"""The audio front end: from two devices' blocks, through resampling, AEC and VAD, to frames."""

from collections import deque
from dataclasses import replace

import numpy as np
import soxr

from newsdial.audio.aec import TAPS, EchoCanceller, ResidualSuppressor
from newsdial.audio.echo_detection import EchoMonitor
from newsdial.audio.frames import FRAME, Frame, audible
from newsdial.audio.playback_buffer import PlaybackPosition
from newsdial.audio.vad import VoiceDetector
from newsdial.sound import SPEECH_RATE, Samples

_MOST_BEHIND = round(0.04 * SPEECH_RATE)  # any further, and an echo could come before its cause
_WATCHED_BLOCKS = 100  # two seconds, which outlasts any burst from a busy machine

_RINGS_FOR = 2 * TAPS  # frames after the last sound; from then on there is no echo to spend time on


class Resampler:
    """soxr's good filters hold sound back for tens of milliseconds, so a short one goes before its quick mode."""

    def __init__(self, rate: int) -> None:
        reach = rate // 1000
        taps = np.sinc(np.arange(-reach, reach + 1) * min(0.92 * SPEECH_RATE / rate, 1)) * np.hanning(2 * reach + 1)
        self._low_pass = (taps / taps.sum()).astype(np.float32)
        self._recent = np.zeros(2 * reach, np.float32)
        self._stream = soxr.ResampleStream(rate, SPEECH_RATE, 1, quality="QQ")

    def resample(self, block: Samples) -> Samples:
        padded = np.concatenate([self._recent, block])
        self._recent = padded[len(block) :]
        resampled: Samples = self._stream.resample_chunk(np.convolve(padded, self._low_pass, "valid"))
        return resampled


class Framer:
    """The microphone sets the pace, so nothing that it hears is lost or left waiting when the loudspeaker stalls.

    The two stay in step for as long as they can, because each slip makes the canceller learn the room again.
    """

    def __init__(self) -> None:
        self._played = np.zeros(0, np.float32)
        self._pairs = np.zeros((2, 0), np.float32)
        self._backlogs: deque[int] = deque(maxlen=_WATCHED_BLOCKS)

    def played(self, samples: Samples) -> None:
        self._played = np.concatenate([self._played, samples])

    def heard(self, samples: Samples) -> list[tuple[Samples, Samples]]:
        pairs = np.concatenate([self._pairs, [samples, self._take(len(samples))]], axis=1)
        whole = pairs.shape[1] - pairs.shape[1] % FRAME
        self._pairs = pairs[:, whole:]
        return [(pairs[0, at : at + FRAME], pairs[1, at : at + FRAME]) for at in range(0, whole, FRAME)]

    def _take(self, count: int) -> Samples:
        taken, self._played = self._played[:count], self._played[count:]
        self._backlogs.append(len(self._played))
        if len(self._played) > _MOST_BEHIND:
            self._drop_lasting_backlog()
        return taken if len(taken) == count else np.pad(taken, (0, count - len(taken)))

    def _drop_lasting_backlog(self) -> None:
        """A backlog that never clears means that the microphone lost samples, or that its clock is slow."""
        least = min(self._backlogs)
        if len(self._backlogs) == _WATCHED_BLOCKS and least > _MOST_BEHIND:
            self._played = self._played[least:]
            self._backlogs.clear()


class AudioFrontEnd:
    """Takes every frame in order. While nothing has been played lately, the microphone passes through untouched."""

    def __init__(self) -> None:
        self._canceller, self._suppressor, self._monitor = EchoCanceller(), ResidualSuppressor(), EchoMonitor()
        self._detector = VoiceDetector()
        self._silent_frames = _RINGS_FOR

    def hear(self, microphone: Samples, played: Samples, position: PlaybackPosition) -> Frame:
        self._silent_frames = 0 if audible(played) else self._silent_frames + 1
        if self._silent_frames > _RINGS_FOR:
            self._canceller.rest()
            return Frame(
                microphone, microphone, played, self._detector.hears_voice(microphone, beyond_echo=True), position
            )
        cancelled = self._canceller.cancel(microphone, played)
        voice = self._detector.hears_voice(*self._suppressor.suppress(cancelled))
        frame = Frame(microphone, cancelled.samples, played, voice, position)
        return replace(frame, stubborn_echo=self._monitor.stubborn_echo(frame))
