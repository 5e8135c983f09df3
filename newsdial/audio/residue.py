"""Hides from the voice detector the echo that cancelling leaves, which is faint but still sounds like speech."""

import numpy as np

from newsdial.audio.echo import BINS, Cancelled, Powers, latest_frame, power, spectrum
from newsdial.audio.frames import FRAME
from newsdial.sound import Samples

_MARGIN = 4.0  # a sound must have this many times the power of the residue
_ENOUGH = 0.6  # of a frame's power must be left, for it to be more than echo
_RISE_DB, _FALL_DB = 1.0, 0.25  # steps in this ratio settle where a fifth of the frames leak more


class Suppressor:
    def __init__(self) -> None:
        self._last = np.zeros(FRAME, np.float32)
        self._ringing: Powers = np.zeros(BINS, np.float32)
        self._usual: Powers = np.zeros(BINS, np.float32)
        self._leak_db: Powers = np.zeros(BINS, np.float32)  # the residue, relative to the echo

    def suppress(self, cancelled: Cancelled) -> tuple[Samples, bool]:
        """What is not echo, and whether that is most of the frame."""
        heard = power(spectrum(np.zeros(FRAME, np.float32), cancelled.samples)) + 1e-9
        kept = np.clip(1 - _MARGIN * self._residue(cancelled.echo, heard) / heard, 0, 1)
        samples = latest_frame(kept * spectrum(self._last, cancelled.samples))
        self._last = cancelled.samples
        return samples, bool(kept @ heard > _ENOUGH * heard.sum())

    def _residue(self, echo: Powers, heard: Powers) -> Powers:
        self._ringing = np.maximum(echo, 0.7 * self._ringing)
        spread = self._ringing + 0.02 * self._ringing.mean()  # a loudspeaker that distorts fills every frequency
        residue: Powers = spread * 10 ** (self._leak_db / 10)
        if echo.sum() > 0.1:
            self._usual += (spread - self._usual) / 50
            telling = spread / (spread + self._usual / 4)  # beside a faint echo, what is heard is the room's own noise
            self._leak_db = np.clip(self._leak_db + telling * np.where(heard > residue, _RISE_DB, -_FALL_DB), -40, 20)
        return residue
