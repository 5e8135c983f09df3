"""Speech for tests, from flite."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from newsdial.sound import SPEECH_RATE, Sound
from newsdial.tts.shaping import levelled, trimmed


@cache
def said(text, voice="rms"):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "said.wav"
        subprocess.run(["flite", "-voice", voice, "-t", text, "-o", path], check=True)
        return Sound(np.clip(levelled(trimmed(Sound.read(path, 120))).at(SPEECH_RATE), -1, 1), SPEECH_RATE)


def reading(seconds):
    text = (
        "The harbour board met on Tuesday, and agreed to mend the north wall before the winter storms. "
        "Fishing crews welcomed the choice, although several asked who would pay for it."
    )
    return np.resize(said(text, "slt").samples, round(seconds * SPEECH_RATE))
