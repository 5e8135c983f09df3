"""Turns a line of text into sound, with the best voice that works."""

import threading
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Self

from newsdial import models
from newsdial.errors import Problem
from newsdial.language import phrase
from newsdial.sentences import in_pieces
from newsdial.settings import Settings
from newsdial.sound import Sound
from newsdial.tts.normalisation import Normaliser
from newsdial.tts.shaping import at_volume, levelled, with_gaps
from newsdial.tts.system_voice import SystemVoice
from newsdial.tts.voices import SYSTEM, Voice, pause_before, voice_names

_LONGEST_PIECE = 320  # characters; this bounds the time and memory that one piece can take
_LONGEST_PHRASE = 40  # phrases are kept apart from sentences, so that an article does not push them out


def open_voice(name: str) -> Voice:
    if name == SYSTEM:
        return SystemVoice()
    if name not in voice_names():
        raise Problem(phrase("tts.unknown", names=", ".join(voice_names())))
    try:
        from newsdial.tts.piper_voice import NeuralVoice
    except ImportError as error:
        raise Problem(phrase("tts.no_piper")) from error
    if not (model := models.voice(name)):
        raise Problem(phrase("tts.not_downloaded"))
    return NeuralVoice(model)


class Synthesiser:
    """Safe on several threads. With Piper, a short reply does not wait for a long sentence to be rendered."""

    def __init__(self, home: Path, opener: Callable[[str], Voice] = open_voice) -> None:
        self._normaliser = Normaliser(home)
        self._notices = list(self._normaliser.faults)
        self._opener = opener
        self._loaded: dict[str, Voice] = {}  # one at most
        self._failed: dict[str, Problem] = {}
        self._lock = threading.RLock()
        self._phrase = lru_cache(maxsize=96)(self._say)
        self._sentence = lru_cache(maxsize=8)(self._say)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._unload()

    def render(self, text: str, settings: Settings, letters: bool = False) -> Sound:
        """Raises Problem only when no voice works."""
        wanted = settings.voice.strip().casefold()
        for name in dict.fromkeys(filter(None, (wanted, *voice_names()))):
            if name not in self._failed:
                try:
                    return at_volume((self._spelled if letters else self._read)(text, name, settings), settings.volume)
                except Problem as problem:
                    self._give_up(name, problem)
        raise self._failed.pop(SYSTEM, Problem(phrase("tts.none")))  # so that the next line tries it again

    def notices(self) -> list[str]:
        return [self._notices.pop(0) for _ in range(len(self._notices))]

    def _read(self, text: str, name: str, settings: Settings) -> Sound:
        spoken = self._normaliser.spoken(text)
        cut = in_pieces(f"{spoken}." if spoken[-1:].isalpha() else spoken, _LONGEST_PIECE)
        pieces = (f"{piece}," if piece[-1].isalpha() else piece for piece in cut)  # the marks set the intonation
        say = self._phrase if len(spoken) <= _LONGEST_PHRASE else self._sentence
        return with_gaps(
            [say(name, piece, settings.words_per_minute) for piece in pieces], pause_before("", settings) / 2
        )

    def _spelled(self, text: str, name: str, settings: Settings) -> Sound:
        """Letters keep their length at any speed. Only the gaps between them shrink."""
        letters = filter(None, map(self._normaliser.letter, text))
        return with_gaps([self._phrase(name, letter, None) for letter in letters], pause_before("", settings))

    def _say(self, name: str, words: str, words_per_minute: int | None) -> Sound:
        voice = self._voice(name)
        return levelled(voice.say(words, words_per_minute) if words_per_minute else voice.spell(words))

    def _voice(self, name: str) -> Voice:
        with self._lock:
            if name not in self._loaded:
                self._unload()
                self._loaded[name] = self._opener(name)
            return self._loaded[name]

    def _unload(self) -> None:
        with self._lock:
            while self._loaded:
                self._loaded.popitem()[1].close()

    def _give_up(self, name: str, problem: Problem) -> None:
        with self._lock:
            self._failed[name] = problem
            is_last = all(other in self._failed for other in voice_names())
            # When both of Piper's voices fail for one cause, it is said once.
            if not is_last and [str(known) for known in self._failed.values()].count(str(problem)) == 1:
                self._notices.append(phrase("tts.giving_up", name=name, problem=problem))
