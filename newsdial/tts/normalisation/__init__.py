"""Text normalisation: text as a newsreader says it."""

from functools import lru_cache
from pathlib import Path

from newsdial.language import ONTOLOGY
from newsdial.text import words
from newsdial.tts.normalisation import abbreviations, capitals, dates, figures, homographs, marks
from newsdial.tts.normalisation.pronunciations import Pronunciations

FILE_NAME = "pronunciations.txt"
_SPELLED_MARKS = {"-": "hyphen", "'": "apostrophe", "’": "apostrophe"}


class Normaliser:
    """The pronunciation files are read once, when it is made."""

    def __init__(self, home: Path) -> None:
        self._pronunciations = Pronunciations([ONTOLOGY / FILE_NAME, home / FILE_NAME])
        self.spoken = lru_cache(maxsize=512)(self._spoken)  # a line is timed, recorded and voiced

    @property
    def faults(self) -> list[str]:
        """What is wrong in the listener's own pronunciations. The good lines work regardless."""
        return self._pronunciations.faults

    def _spoken(self, text: str) -> str:
        """Words and plain punctuation: no digit, no symbol, and nothing that a voice engine would obey."""
        text = self._pronunciations.applied(marks.plain(text))
        text = abbreviations.worded(homographs.worded(marks.without_addresses(text)))
        if any(map(str.isdigit, text)):
            text = figures.worded(dates.worded(text))
        return marks.worded(capitals.worded(text))

    def letter(self, character: str) -> str:
        """What to say for one character of a name that is being spelled; nothing for a space or a comma."""
        return _SPELLED_MARKS.get(character) or self.spoken("".join(words(character)).upper() or character)
