"""Trimming, speed and loudness."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from newsdial.sound import SPEECH_RATE, Samples, Sound

# Set by hand; benchmarks.voices shows the effect.
_SILENCE = 0.01  # of the peak: low enough to keep a faint "f" or "h"
_MARGIN = 0.01  # seconds kept on each side
_SPEECH_LEVEL = 0.1  # RMS at the usual volume
_USUAL_VOLUME = 7
_DECIBELS_A_STEP = 3
_KNEE, _CEILING = 0.7, 0.98
_HOP = 0.010  # seconds; a frame is two hops
_SEARCH = 0.007  # seconds each way, which spans the pitch period of a low voice


def trimmed(sound: Sound) -> Sound:
    size = np.abs(sound.samples)
    loud = np.flatnonzero(size > _SILENCE * size.max(initial=0))
    margin = round(_MARGIN * sound.rate)
    start, end = (max(0, loud[0] - margin), loud[-1] + margin) if len(loud) else (0, 0)
    return Sound(sound.samples[start:end], sound.rate)


def levelled(sound: Sound) -> Sound:
    """At the loudness that every voice shares. Peaks may pass 1 until `at_volume` has been applied."""
    level = float(np.sqrt(np.mean(np.square(sound.samples)))) if len(sound.samples) else 0.0
    return Sound(sound.samples * np.float32(_SPEECH_LEVEL / level), sound.rate) if level else sound


def at_volume(sound: Sound, volume: int) -> Sound:
    """Unchanged at the usual volume. Peaks are rounded off rather than clipped."""
    samples = sound.samples * np.float32(10 ** ((volume - _USUAL_VOLUME) * _DECIBELS_A_STEP / 20))
    peaks = np.abs(samples) > _KNEE
    room = _CEILING - _KNEE
    samples[peaks] = np.sign(samples[peaks]) * (_KNEE + room * np.tanh((np.abs(samples[peaks]) - _KNEE) / room))
    return Sound(samples, sound.rate)


def time_stretched(sound: Sound, speed: float) -> Sound:
    """`speed` times as fast at the same pitch, by waveform-similarity overlap-add (WSOLA)."""
    if abs(speed - 1) < 0.02 or not len(sound.samples):
        return sound
    hop, search = round(_HOP * sound.rate), round(_SEARCH * sound.rate)
    count = int(len(sound.samples) / speed / hop) + 2
    padded = np.pad(sound.samples, (hop + search, round(2 * hop * speed) + 4 * hop + 2 * search))
    starts = [search]
    for frame in range(1, count):
        earliest = round(frame * hop * speed)
        natural = padded[starts[-1] + hop :][: 2 * hop]
        starts.append(earliest + _most_alike(padded[earliest:][: 2 * (hop + search)], natural))
    frames = sliding_window_view(padded, 2 * hop)[starts]
    rise = np.sin(np.linspace(0, np.pi / 2, hop, endpoint=False, dtype=np.float32)) ** 2
    return Sound((frames[:-1, hop:] * (1 - rise) + frames[1:, :hop] * rise).ravel(), sound.rate)


def _most_alike(region: Samples, wanted: Samples) -> int:
    energy = np.cumsum(np.square(region), dtype=np.float64)
    energy = energy[len(wanted) - 1 :] - np.append(0, energy[: -len(wanted)])
    return int(np.argmax(np.correlate(region, wanted) / np.sqrt(energy + 1e-6)))


def with_gaps(sounds: list[Sound], gap: float) -> Sound:
    """One after another, with `gap` seconds of silence between them."""
    if not sounds:
        return Sound(np.zeros(0, np.float32), SPEECH_RATE)
    rate = sounds[0].rate
    silence = np.zeros(round(gap * rate), np.float32)
    return Sound(np.concatenate([part for sound in sounds for part in (silence, sound.at(rate))][1:]), rate)
