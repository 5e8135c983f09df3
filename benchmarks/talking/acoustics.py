"""What a room and a cheap loudspeaker do to sound on its way back to the microphone."""

from dataclasses import dataclass, field

import numpy as np

from newsdial.audio.frames import FRAME
from newsdial.sound import SPEECH_RATE, Samples

_REACH = 16  # taps on each side, for delays of part of a sample
_LONGEST_DELAY = 2 * SPEECH_RATE


def direct() -> Samples:
    return np.ones(1, np.float32)


def reverberant(seconds: float = 0.3) -> Samples:
    """A made-up room response: the direct sound, then as much again that dies away by 60 dB in `seconds`."""
    time = np.arange(round(seconds * SPEECH_RATE)) / SPEECH_RATE
    tail = np.random.default_rng(0).normal(size=len(time)) * 10 ** (-3 * time / seconds) * (time > 0.003)
    tail /= np.linalg.norm(tail)
    tail[0] = 1
    return np.asarray(tail, np.float32)


@dataclass(frozen=True, eq=False)
class Acoustics:
    echo_db: float = -200.0
    response: Samples = field(default_factory=direct)
    delay: float = 0.075  # seconds from playing a sample to hearing it, buffers included
    clipping: float = 1.0  # the loudspeaker's limit
    drift: float = 0.0  # parts in a million by which the loudspeaker's clock is slow
    noise: Samples = field(default_factory=lambda: np.random.default_rng(0).normal(0, 3e-4, 99_999).astype(np.float32))


class Air:
    """Carries one frame at a time."""

    def __init__(self, acoustics: Acoustics) -> None:
        self._acoustics = acoustics
        response = acoustics.response[max(int(np.argmax(np.abs(acoustics.response))) - _REACH, 0) :]
        self._size = 2 ** int(np.ceil(np.log2(len(response) + FRAME)))
        spectrum = np.fft.rfft(response, self._size)
        speech_band = spectrum[self._size // 80 : self._size // 8]  # 200 Hz to 2 kHz
        self._response = spectrum / np.sqrt(np.mean(np.abs(speech_band) ** 2)) * 10 ** (acoustics.echo_db / 20)
        self._sent = np.zeros(_LONGEST_DELAY, np.float32)
        self._ringing = np.zeros(self._size)
        self._elapsed = 0

    def microphone(self, played: Samples) -> Samples:
        limit = self._acoustics.clipping
        self._sent = np.concatenate([self._sent[FRAME:], np.clip(played, -limit, limit)])
        self._ringing = np.pad(self._ringing[FRAME:], (0, FRAME))
        self._ringing += np.fft.irfft(np.fft.rfft(self._arriving(), self._size) * self._response)
        noise = self._acoustics.noise.take(np.arange(FRAME) + self._elapsed, mode="wrap")
        self._elapsed += FRAME
        return np.asarray(self._ringing[:FRAME] + noise, np.float32)

    def _arriving(self) -> Samples:
        whole, part = divmod(self._acoustics.delay * SPEECH_RATE + self._elapsed * self._acoustics.drift / 1e6, 1)
        taps = np.sinc(np.arange(-_REACH, _REACH + 1) - part) * np.hanning(2 * _REACH + 1)
        end = len(self._sent) - int(whole) + _REACH
        return np.convolve(self._sent[end - FRAME - 2 * _REACH : end], taps, "valid").astype(np.float32)
