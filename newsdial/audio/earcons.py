"""Short sounds that say what words would take too long to."""

from typing import Literal

import numpy as np

from newsdial.audio.frames import joined
from newsdial.sound import SPEECH_RATE, Samples, Sound

Earcon = Literal["listening", "asleep", "story", "error"]

# Notes as (hertz, seconds). They differ in contour and rhythm as well as pitch, which not every ear can place.
_TUNES: dict[Earcon, tuple[tuple[float, float], ...]] = {
    "listening": ((660, 0.07), (990, 0.11)),
    "asleep": ((784, 0.1), (587, 0.1), (392, 0.18)),
    "story": ((1175, 0.08),),
    "error": ((262, 0.12), (0, 0.05), (262, 0.12)),
}


def earcon(name: Earcon) -> Sound:
    return Sound(joined(_note(*note) for note in _TUNES[name]), SPEECH_RATE)


def silence(seconds: float) -> Sound:
    return Sound(np.zeros(round(seconds * SPEECH_RATE), np.float32), SPEECH_RATE)


def _note(hertz: float, seconds: float) -> Samples:
    time = np.arange(round(seconds * SPEECH_RATE)) / SPEECH_RATE
    tone = np.sin(2 * np.pi * hertz * time) + 0.3 * np.sin(4 * np.pi * hertz * time)  # small loudspeakers have no bass
    note: Samples = (0.2 * tone * np.minimum(time / 0.005, 1) * (1 - time / seconds)).astype(np.float32)
    return note
