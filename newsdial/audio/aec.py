"""Subtracts the loudspeaker's echo from the microphone, and leaves the listener's voice untouched.

The cancellers made for calls mute the microphone while both sides speak, which costs the first word of an
interruption. This one only subtracts. It is a Kalman filter for each frequency and each frame of delay, and it is
slow to believe the microphone while someone speaks into it.
"""

from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from newsdial.audio.frames import FRAME, decibels
from newsdial.sound import Samples

Spectrum = NDArray[np.complex64]
Powers = NDArray[np.float32]

# The tuned numbers in this file were set by hand, and checked in the simulated rooms of benchmarks.barge_in.
TAPS = 24  # frames: the delay and the reverberation together may last about half a second
BINS = FRAME + 1
_RADIANS = np.linspace(0, np.pi, BINS, dtype=np.float32)  # that each bin turns through in one sample
_PRIOR = np.outer(0.3 * 0.85 ** np.arange(TAPS), np.ones(BINS)).astype(np.float32)  # early echoes are likelier
_VOICE_BINS = slice(8, 100)
_CHANGE = 0.005  # of the echo path, each frame
_MOST_DRIFT = 0.1  # samples a frame, or 300 parts in a million
_REALIGNS_FOR = 30  # frames after a rest
_MOST_SLIDE, _FINE = 40, 16  # samples to each side, in steps of a sixteenth
_BETTER_DB, _FOUND_DB = 2.0, 6.0  # a slide must beat staying put, and explain most of what is heard
_ZEROS = np.zeros(FRAME, np.float32)

_MARGIN = 4.0  # a sound must have this many times the power of the residue
_ENOUGH_LEFT = 0.6  # of a frame's power must be left, for it to be more than echo
_RISE_DB, _FALL_DB = 1.0, 0.25  # steps in this ratio settle where a fifth of the frames leak more
_BEST_CANCELLING_DB, _LINGERS = 30.0, 30  # a sound so far below the echo of so many frames is what is left of it


@dataclass(frozen=True, eq=False)
class Cancelled:
    samples: Samples
    echo: Powers  # how much echo was expected at each frequency
    echo_db: float  # the level of what was subtracted


class EchoCanceller:
    """Takes every frame in order, through `cancel` or `rest`. What it has learned of the room outlasts a silence."""

    def __init__(self) -> None:
        self._last_played = _ZEROS
        self._played: Spectrum = np.zeros((TAPS, BINS), np.complex64)  # newest first
        self._path: Spectrum = np.zeros((TAPS, BINS), np.complex64)
        self._doubt: Powers = _PRIOR  # the variance of the path
        self._room: Powers = np.zeros(BINS, np.float32)  # whatever is heard besides the echo
        self._energies = np.zeros(2)  # lately, before and after subtracting
        self._drift = 0.0
        self._rested = 0  # frames
        self._realigning = 0  # frames to go

    def rest(self) -> None:
        """Lets a frame pass in which there can be no echo."""
        self._rested += 1

    def cancel(self, microphone: Samples, played: Samples) -> Cancelled:
        if self._rested:
            self._catch_up()
        self._played = np.vstack([spectrum(self._last_played, played), self._played[:-1]])
        self._last_played = played
        if self._realigning:
            self._realign(microphone)
        echo = self._echo(self._path)
        rest, loudness = microphone - echo, power(self._played)
        expected = ((power(self._path) + self._doubt) * loudness).sum(axis=0)
        self._learn(spectrum(_ZEROS, rest), spectrum(_ZEROS, echo), loudness)
        self._watch_for_a_jump(microphone, rest)
        return Cancelled(rest, expected, decibels(echo))

    def _catch_up(self) -> None:
        """The clocks went on drifting, and the laptop may have been moved."""
        self._path = _advanced(self._path, self._drift * self._rested)
        self._doubt = self._doubt + min(self._rested / 2000, 1.0) * power(self._path)
        self._rested, self._realigning = 0, _REALIGNS_FOR

    def _realign(self, microphone: Samples) -> None:
        """The drift is only roughly known, so after a rest the echo is looked for a little to each side."""
        self._realigning -= 1
        echo = self._echo(self._path)
        correlation = np.fft.irfft(spectrum(_ZEROS, echo) * spectrum(_ZEROS, microphone).conj(), 2 * FRAME * _FINE)
        slides = np.arange(-_MOST_SLIDE * _FINE, _MOST_SLIDE * _FINE + 1)
        path = _advanced(self._path, slides[np.argmax(correlation[slides])] / _FINE)
        left = decibels(microphone - self._echo(path))
        if left < decibels(microphone - echo) - _BETTER_DB and left < decibels(microphone) - _FOUND_DB:
            self._path = path

    def _echo(self, path: Spectrum) -> Samples:
        return latest_frame((self._played * path).sum(axis=0))

    def _learn(self, error: Spectrum, echo: Spectrum, loudness: Powers) -> None:
        self._room = (self._room + power(error)) / 2
        variance = (self._doubt * loudness).sum(axis=0) + self._room / 2 + 1e-6
        gain = self._doubt / variance
        path = (self._path + gain * self._played.conj() * error) * self._follow_clocks(error, echo, variance)
        # No tap may be longer than a frame.
        self._path = np.fft.rfft(np.fft.irfft(path)[:, :FRAME], 2 * FRAME).astype(np.complex64)
        # Successive frames of speech are much alike, so each teaches less than an independent one would.
        self._doubt = (1 - _CHANGE) * (1 - gain * loudness / 8) * self._doubt + _CHANGE * self._likely_change()

    def _likely_change(self) -> Powers:
        """An echo changes most where it is strong, but it may also move to another delay, or appear from nothing."""
        strength = power(self._path)
        at_that_delay = strength[:, _VOICE_BINS].mean(axis=1, keepdims=True)
        change: Powers = (strength + at_that_delay) / 2 + 0.1 * strength.mean(axis=0) + 0.002 * _PRIOR
        return change

    def _watch_for_a_jump(self, microphone: Samples, rest: Samples) -> None:
        """A dropout shifts the whole echo. Subtracting then adds noise, and it is quicker to start again."""
        self._energies = 0.9 * self._energies + (microphone @ microphone, rest @ rest)
        if self._energies[1] > 1.5 * self._energies[0] + 1e-3:
            self._doubt = np.maximum(self._doubt, _PRIOR * power(self._path).sum(axis=0)[_VOICE_BINS].mean())
            self._path, self._energies = np.zeros_like(self._path), np.zeros(2)

    def _follow_clocks(self, error: Spectrum, echo: Spectrum, variance: Powers) -> Spectrum:
        """Two devices' clocks drift apart, so the whole echo slides. A phase-locked loop slides the path with it."""
        slope = _RADIANS * echo
        early = float(((slope.conj() * error).imag / variance).sum() / ((power(slope) / variance).sum() + 100))
        self._drift = min(max(self._drift + 0.01 * early, -_MOST_DRIFT), _MOST_DRIFT)
        return _advance(self._drift + 0.2 * early)


def _advance(samples: float) -> Spectrum:
    return np.exp(1j * _RADIANS * samples).astype(np.complex64, copy=False)


def _advanced(path: Spectrum, samples: float) -> Spectrum:
    """The whole impulse response is moved, so that an echo can pass from one tap to the next."""
    response = np.fft.irfft(path)[:, :FRAME].ravel()
    whole = np.fft.rfft(response, 2 * len(response))
    moved = np.fft.irfft(whole * np.exp(1j * np.linspace(0, np.pi, len(whole)) * samples))[: len(response)]
    return np.fft.rfft(moved.reshape(TAPS, FRAME), 2 * FRAME).astype(np.complex64)


def spectrum(earlier: Samples, later: Samples) -> Spectrum:
    return np.fft.rfft(np.concatenate([earlier, later])).astype(np.complex64, copy=False)


def latest_frame(both: Spectrum) -> Samples:
    return np.fft.irfft(both)[FRAME:].astype(np.float32, copy=False)


def power(values: Spectrum) -> Powers:
    powers: Powers = values.real**2 + values.imag**2
    return powers


class ResidualSuppressor:
    """Mutes what the canceller left. That damages speech, so only the VAD hears the result."""

    def __init__(self) -> None:
        self._last = np.zeros(FRAME, np.float32)
        self._ringing: Powers = np.zeros(BINS, np.float32)
        self._usual: Powers = np.zeros(BINS, np.float32)
        self._leak_db: Powers = np.zeros(BINS, np.float32)  # the residue, relative to the echo
        self._echo_levels: deque[float] = deque(maxlen=_LINGERS)

    def suppress(self, cancelled: Cancelled) -> tuple[Samples, bool]:
        """What is not echo, and whether that is most of the frame and too loud to be residue."""
        heard = power(spectrum(np.zeros(FRAME, np.float32), cancelled.samples)) + 1e-9
        kept = np.clip(1 - _MARGIN * self._residue(cancelled.echo, heard) / heard, 0, 1)
        samples = latest_frame(kept * spectrum(self._last, cancelled.samples))
        self._last = cancelled.samples
        self._echo_levels.append(cancelled.echo_db)
        is_loud = decibels(cancelled.samples) > max(self._echo_levels) - _BEST_CANCELLING_DB
        return samples, is_loud and bool(kept @ heard > _ENOUGH_LEFT * heard.sum())

    def _residue(self, echo: Powers, heard: Powers) -> Powers:
        self._ringing = np.maximum(echo, 0.7 * self._ringing)
        spread = self._ringing + 0.02 * self._ringing.mean()  # a loudspeaker that distorts fills every frequency
        residue: Powers = spread * 10 ** (self._leak_db / 10)
        if echo.sum() > 0.1:
            self._usual += (spread - self._usual) / 50
            telling = spread / (spread + self._usual / 4)  # beside a faint echo, what is heard is the room's own noise
            self._leak_db = np.clip(self._leak_db + telling * np.where(heard > residue, _RISE_DB, -_FALL_DB), -40, 20)
        return residue
