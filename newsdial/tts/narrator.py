"""Turns a line of text into sound, with the best voice that works."""

import re
import textwrap
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Self

import numpy as np

from newsdial import models
from newsdial.errors import Problem
from newsdial.settings import Settings
from newsdial.sound import SPEECH_RATE, Sound
from newsdial.tts.shaping import at_volume, joined, levelled
from newsdial.tts.system import SystemVoice
from newsdial.tts.voices import SYSTEM, Voice, voice_names
from newsdial.tts.wording import Wording

_CACHE_BYTES = 16_000_000
_LONGEST_PIECE = 240  # characters; Piper's memory grows with the length of what it is given
_CLAUSE_END = re.compile(r"(?<=[,;:.?!]) ")
_CLAUSE_GAP, _LETTER_GAP = 0.15, 0.3  # seconds, at the usual rate
_FASTEST_SPELLING = 175


def open_voice(name: str) -> Voice:
    if name == SYSTEM:
        return SystemVoice()
    if not (model := models.voice(name)):
        raise Problem(f"I could not download the voice {name}.")
    from newsdial.tts.neural import NeuralVoice

    return NeuralVoice(name, model)


class Narrator:
    def __init__(self, home: Path, opener: Callable[[str], Voice] = open_voice) -> None:
        self._wording = Wording(home)
        self._notices = list(self._wording.faults)
        self._open = opener
        self._voices: dict[str, Voice] = {}
        self._failed: set[str] = set()
        self._cache: OrderedDict[tuple[str, str, int], Sound] = OrderedDict()
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            for name in list(self._voices):
                self._voices.pop(name).close()

    def render(self, text: str, settings: Settings, letters: bool = False) -> Sound:
        """Raises Problem only when no voice works."""
        with self._lock:
            sounds = [
                self._say(piece, settings.voice, settings.words_per_minute)
                for piece in _pieces(self._wording.spoken(text))
            ]
        if not sounds:
            return Sound(np.zeros(0, np.float32), SPEECH_RATE)
        return at_volume(joined(sounds, _CLAUSE_GAP), settings.volume)

    def notices(self) -> list[str]:
        notices, self._notices = self._notices, []
        return notices

    def _say(self, words: str, wanted: str, rate: int) -> Sound:
        key = (words, wanted, rate)
        if key not in self._cache:
            for name in dict.fromkeys((wanted, *voice_names())):
                if name in voice_names() and name not in self._failed:
                    try:
                        if name not in self._voices:
                            self._voices[name] = self._open(name)
                        self._cache[key] = levelled(self._voices[name].say(words, rate))
                        break
                    except Problem:
                        if name == SYSTEM:
                            raise
                        self._failed.add(name)
        return self._cache[key]


def _pieces(spoken: str) -> Iterator[str]:
    yield from textwrap.wrap(spoken, _LONGEST_PIECE)
