"""What passes to and from the sound card."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from newsdial.audio.playback_buffer import PlaybackPosition
from newsdial.sound import SPEECH_RATE, Samples

FRAME = 320  # samples at SPEECH_RATE
FRAME_SECONDS = FRAME / SPEECH_RATE
_SILENCE_DB = -65.0


@dataclass(frozen=True, eq=False)
class Frame:
    microphone: Samples
    cleaned: Samples  # the microphone, less the loudspeaker's echo
    reference: Samples  # what went to the loudspeaker meanwhile
    voice: bool  # someone is speaking
    position: PlaybackPosition
    stubborn_echo: float | None = None  # the delay, in seconds, of an echo just found to resist cancelling


def decibels(samples: Samples) -> float:
    """The level, relative to full scale."""
    return float(10 * np.log10(samples @ samples / len(samples) + 1e-10))


def audible(samples: Samples) -> bool:
    return decibels(samples) > _SILENCE_DB


def joined(pieces: Iterable[Samples]) -> Samples:
    return np.concatenate(list(pieces))
