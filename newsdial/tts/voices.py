"""Which voices there are, and how long their speech takes."""

import re
from importlib.util import find_spec
from typing import TYPE_CHECKING, Protocol

from newsdial import models
from newsdial.settings import Settings

if TYPE_CHECKING:
    from newsdial.sound import Sound

SYSTEM = "system"

# Set by hand.
_PAUSES = {"": 0.3, "paragraph": 0.5, "story": 0.7}  # seconds, at the usual rate
_MARK = re.compile(r"[,;:.?!] ")
_WORD_LENGTH = 6.2  # characters in news text, with the space and a share of the slowing
_SLOWING = 3  # the time that a voice adds at the end of a clause, in characters


class Voice(Protocol):
    def say(self, words: str, words_per_minute: int) -> Sound:
        """Speaks a piece of worded text at that rate. Raises Problem if it cannot."""

    def spell(self, letter: str) -> Sound:
        """Speaks the name of one letter or digit, as clearly as it can."""

    def close(self) -> None: ...


def voice_names() -> tuple[str, ...]:
    """Best first."""
    return (*models.VOICES, SYSTEM) if find_spec("piper_tts") else (SYSTEM,)


def pause_before(opens: str, settings: Settings) -> float:
    """Seconds of silence before any line but a reply's first. Fast speech has shorter pauses."""
    return _PAUSES[opens] * settings.pause * min(1.0, Settings.words_per_minute / settings.words_per_minute)


def seconds_to_say(spoken: str, settings: Settings) -> float:
    """An estimate for text that has been worded."""
    return usual_words(spoken) * 60 / settings.words_per_minute


def usual_words(spoken: str) -> float:
    """The length of worded text, in words of the length usual in news."""
    clauses = len(_MARK.findall(spoken)) + bool(spoken)
    return (len(spoken) + _SLOWING * clauses) / _WORD_LENGTH
