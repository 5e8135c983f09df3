"""Sound as it passes between the stages."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from newsdial.errors import Problem
from newsdial.language import phrase

Samples = NDArray[np.float32]  # one channel, from -1 to 1
SPEECH_RATE = 16_000  # what the recogniser and the voice detector take


@dataclass(frozen=True, eq=False)
class Sound:
    samples: Samples
    rate: int

    @classmethod
    def read(cls, path: Path, longest: float) -> Self:
        """Reads a WAV, FLAC, AIFF, Ogg or MP3 file of at most `longest` seconds."""
        try:
            with path.open("rb") as raw, soundfile.SoundFile(raw) as file:
                if file.frames > longest * file.samplerate:
                    raise Problem(phrase("file.long_sound", name=path.name, longest=longest))
                return cls(file.read(dtype="float32", always_2d=True).mean(axis=1), file.samplerate)
        except OSError as error:
            raise Problem(phrase("file.unreadable", path=path, cause=error.strerror)) from error
        except soundfile.LibsndfileError as error:
            raise Problem(phrase("file.not_sound", name=path.name, cause=error.error_string)) from error

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    def at(self, rate: int) -> Samples:
        resampled: Samples = self.samples if rate == self.rate else soxr.resample(self.samples, self.rate, rate)
        return resampled


def silence(seconds: float) -> Sound:
    return Sound(np.zeros(round(seconds * SPEECH_RATE), np.float32), SPEECH_RATE)
