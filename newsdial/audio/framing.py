"""Turns a device's blocks, at its own rate, into frames at SPEECH_RATE."""

import numpy as np
import soxr

from newsdial.audio.frames import FRAME
from newsdial.sound import SPEECH_RATE, Samples


class Framer:
    """soxr's good filters hold sound back for tens of milliseconds, so a short one goes before its quick mode."""

    def __init__(self, rate: int) -> None:
        reach = rate // 1000
        taps = np.sinc(np.arange(-reach, reach + 1) * min(0.92 * SPEECH_RATE / rate, 1)) * np.hanning(2 * reach + 1)
        self._low_pass = (taps / taps.sum()).astype(np.float32)
        self._recent = np.zeros(2 * reach, np.float32)
        self._resampler = soxr.ResampleStream(rate, SPEECH_RATE, 1, quality="QQ")
        self._waiting = np.zeros(0, np.float32)

    def frames(self, block: Samples) -> list[Samples]:
        padded = np.concatenate([self._recent, block])
        self._recent = padded[len(block) :]
        resampled = self._resampler.resample_chunk(np.convolve(padded, self._low_pass, "valid"))
        samples = np.concatenate([self._waiting, resampled])
        whole = len(samples) - len(samples) % FRAME
        self._waiting = samples[whole:]
        return list(samples[:whole].reshape(-1, FRAME))
