"""Which voices there are."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Protocol

from newsdial import models

if TYPE_CHECKING:
    from newsdial.sound import Sound

SYSTEM = "system"


class Voice(Protocol):
    def say(self, words: str, words_per_minute: int) -> "Sound":
        """Speaks a piece of worded text at that rate. Raises Problem if it cannot."""

    def spell(self, letter: str) -> "Sound":
        """Speaks the name of one letter or digit, as clearly as it can."""

    def close(self) -> None: ...


def voice_names() -> tuple[str, ...]:
    """Best first."""
    return (*models.VOICES, SYSTEM) if find_spec("piper") else (SYSTEM,)
