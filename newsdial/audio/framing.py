"""Turns two devices' blocks, each at its own rate, into frames of what was heard and what was played meanwhile."""

from collections import deque

import numpy as np
import soxr

from newsdial.audio.frames import FRAME
from newsdial.sound import SPEECH_RATE, Samples

_MOST_BEHIND = round(0.04 * SPEECH_RATE)  # any further, and an echo could come before its cause
_WATCHED_BLOCKS = 200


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
        if len(self._backlogs) == _WATCHED_BLOCKS and len(self._played) > _MOST_BEHIND < min(self._backlogs):
            self._played = self._played[min(self._backlogs) :]  # the microphone lost samples, or its clock is slow
            self._backlogs.clear()
        return taken if len(taken) == count else np.pad(taken, (0, count - len(taken)))
