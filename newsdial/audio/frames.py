"""What passes to and from the sound card."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from newsdial.sound import SPEECH_RATE, Samples, Sound

FRAME = 320  # samples at SPEECH_RATE
FRAME_SECONDS = FRAME / SPEECH_RATE
_SILENCE_DB = -65.0


@dataclass(frozen=True)
class Mark:
    """How far playback has got. Every clip with a lower number is over."""

    clip: int = 0
    seconds: float = 0.0


@dataclass(frozen=True, eq=False)
class Frame:
    microphone: Samples
    heard: Samples  # the microphone, less the loudspeaker's echo
    played: Samples  # what went to the loudspeaker meanwhile
    voice: bool  # someone is speaking
    mark: Mark
    stubborn_echo: float | None = None  # the delay, in seconds, of an echo just found to resist cancelling


class Loudspeaker(Protocol):
    def play(self, clip: int, sound: Sound) -> None:
        """Queues a sound. Each has a higher number than the last."""

    def hush(self) -> None:
        """Drops everything that is playing or queued."""


def decibels(samples: Samples) -> float:
    """The level, relative to full scale."""
    return float(10 * np.log10(samples @ samples / len(samples) + 1e-10))


def audible(samples: Samples) -> bool:
    return decibels(samples) > _SILENCE_DB


def joined(pieces: Iterable[Samples]) -> Samples:
    return np.concatenate(list(pieces))
