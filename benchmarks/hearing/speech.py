"""Synthetic speakers in a real room, with real noise. Each sentence is synthesised once and kept."""

import hashlib
import subprocess
import wave
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.signal import fftconvolve

from benchmarks import SHARED
from newsdial import files
from newsdial.hub import download
from newsdial.sound import SPEECH_RATE, Samples, Sound

TUNING_VOICES = ("ljspeech", "rms", "awb", "slt")
HELD_OUT_VOICE = "john"
VOICES = (*TUNING_VOICES, HELD_OUT_VOICE)
_PIPER_VOICES = ("ljspeech", "john")
_MARGIN = int(0.3 * SPEECH_RATE)  # before and after the speech


@dataclass(frozen=True)
class Room:
    name: str
    snr: float | None  # decibels above the dishes, in the living room; None is a quiet room, close to the microphone

    def carry(self, speech: Samples, seed: int) -> Sound:
        heard = np.pad(speech, _MARGIN)
        if self.snr is not None:
            heard = fftconvolve(heard, _recording("rooms/mit_living_room.flac"))[: len(heard)]
            dishes = _recording("noise/doing_the_dishes.flac")
            noise = dishes[seed % (len(dishes) - len(heard)) :][: len(heard)]
            heard = heard + noise * heard.std() / noise.std() / 10 ** (self.snr / 20)
        return Sound((0.5 * heard / np.abs(heard).max()).astype(np.float32), SPEECH_RATE)


ROOMS = {room.name: room for room in (Room("quiet", None), Room("30dB", 30), Room("10dB", 10))}


def spoken(text: str, voice: str, room: Room, attempt: int = 0) -> Sound:
    """Each attempt is a little slower or faster than the last, and meets another stretch of the noise."""
    stretch = (1.0, 1.15, 0.95)[attempt % 3]
    key = hashlib.sha256(f"{voice} {stretch} {text}".encode()).hexdigest()[:20]
    path = files.cache() / "benchmark-speech" / f"{key}.wav"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        (_piper if voice in _PIPER_VOICES else _flite)(text, voice, stretch, path.with_suffix(".part"))
        path.with_suffix(".part").replace(path)
    return room.carry(Sound.read(path, 60).at(SPEECH_RATE), int(key, 16))


def _flite(text: str, voice: str, stretch: float, path: Path) -> None:
    pace = [] if stretch == 1 else ["--setf", f"duration_stretch={stretch}"]
    subprocess.run(["flite", "-voice", voice, *pace, "-t", text, "-o", str(path)], check=True)


def _piper(text: str, voice: str, stretch: float, path: Path) -> None:
    from piper_tts import SynthesisConfig

    with wave.open(str(path), "wb") as file:
        _piper_voice(voice).synthesize_wav(text, file, SynthesisConfig(length_scale=stretch))


@cache
def _piper_voice(name: str) -> Any:
    from piper_tts import PiperVoice

    file = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    folder = files.cache() / "benchmark-voices"
    network, settings = (download("rhasspy/piper-voices", file + end, folder, name, False) for end in ("", ".json"))
    return PiperVoice.load(network, settings)


@cache
def _recording(name: str) -> Samples:
    return Sound.read(SHARED / "speech" / name, 600).at(SPEECH_RATE)
