"""Recognises its own voice in the microphone, however late or distorted, by the shape of its spectrogram."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from newsdial.audio.frames import FRAME_SECONDS, Frame, decibels, joined
from newsdial.sound import SPEECH_RATE, Samples

# Set by hand; benchmarks.barge_in shows the effect.
LATEST_ECHO = 1.2  # seconds
_WINDOW, _HOP = np.hanning(512).astype(np.float32), 160
_VOICE_BINS = slice(4, 128)  # 125 Hz to 4 kHz
_STRETCH = round(4 / FRAME_SECONDS)  # frames that the watch judges at a time
CANCELLED_DB = 6.0
_HARMLESS_DB = -50.0


@dataclass(frozen=True)
class EchoMatch:
    score: float  # the correlation, less the most that other speech reaches by chance
    delay: float  # seconds


def echo_match(heard: Samples, played: Samples) -> EchoMatch:
    """How well `heard` matches some stretch of `played`, which is longer and ends at the same moment."""
    wanted, source = _spectrogram(heard), _spectrogram(played)
    wanted -= wanted.mean(axis=0)
    scores = [_correlation(wanted, source[end - len(wanted) : end]) for end in range(len(source), len(wanted) - 1, -1)]
    by_chance = 0.38 + 0.32 * min(1.0, 0.4 * SPEECH_RATE / len(heard))  # one word resembles much; a sentence, little
    return EchoMatch(max(scores) - by_chance, int(np.argmax(scores)) * _HOP / SPEECH_RATE)


class EchoMonitor:
    """Notices when the canceller removes next to nothing, and what it leaves is the loudspeaker."""

    def __init__(self) -> None:
        self._frames: list[Frame] = []
        self._failed_before = False

    def stubborn_echo(self, frame: Frame) -> float | None:
        """The echo's delay, on the second failure in a row: the first may be the canceller learning the room."""
        self._frames.append(frame)
        if len(self._frames) < _STRETCH:
            return None
        delay, self._frames = uncancelled_echo(self._frames), []
        failed_before, self._failed_before = self._failed_before, delay is not None
        return delay if failed_before else None


def uncancelled_echo(frames: Sequence[Frame]) -> float | None:
    """The delay of an echo that is as loud after cancelling as before, in the later half of some seconds of frames."""
    later = frames[len(frames) // 2 :]
    microphone, heard = joined(frame.microphone for frame in later), joined(frame.cleaned for frame in later)
    if decibels(microphone) - decibels(heard) > CANCELLED_DB or decibels(heard) < _HARMLESS_DB:
        return None
    match = echo_match(heard, joined(frame.reference for frame in frames))
    return match.delay if match.score > 0 else None


def _spectrogram(samples: Samples) -> Samples:
    windows = sliding_window_view(samples, len(_WINDOW))[::_HOP]
    return (np.abs(np.fft.rfft(windows * _WINDOW)[:, _VOICE_BINS]) ** 0.6).astype(np.float32)


def _correlation(centred: Samples, other: Samples) -> float:
    other = other - other.mean(axis=0)
    return float(np.vdot(centred, other) / (np.linalg.norm(centred) * np.linalg.norm(other) + 1e-6))
