"""Text as a newsreader says it."""

from pathlib import Path

from newsdial.paths import ONTOLOGY
from newsdial.tts.wording import abbreviations, capitals, dates, figures, marks
from newsdial.tts.wording.pronunciations import Pronunciations

FILE_NAME = "pronunciations.txt"


class Wording:
    def __init__(self, home: Path) -> None:
        self._pronunciations = Pronunciations([ONTOLOGY / FILE_NAME, home / FILE_NAME])

    @property
    def faults(self) -> list[str]:
        """What is wrong in the listener's own pronunciations. The good lines work regardless."""
        return self._pronunciations.faults

    def spoken(self, text: str) -> str:
        """Words and plain punctuation: no digit, no symbol, and nothing that a voice engine would obey."""
        text = self._pronunciations.applied(marks.plain(text))
        text = abbreviations.worded(marks.without_addresses(text))
        if any(map(str.isdigit, text)):
            text = figures.worded(dates.worded(text))
        return marks.worded(capitals.worded(text))
