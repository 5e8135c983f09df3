"""How long speech takes, known without speaking it."""

import re

from newsdial.settings import Settings

_PAUSES = {"": 0.3, "paragraph": 0.55, "story": 0.9}  # seconds, at the usual rate
_MARK = re.compile(r"[,;:.?!] ")
_SPELLED = re.compile(r"(?<=[A-Z])\.?(?=[A-Z])")
_LETTERS_A_WORD = 6.0


def pause_before(opens: str, settings: Settings) -> float:
    """Seconds of silence before a line that is not a reply's first. Pauses shrink with speed, but never grow with it."""
    return _PAUSES[opens] * settings.pause * min(1.0, Settings.words_per_minute / settings.words_per_minute)


def seconds_to_say(spoken: str, settings: Settings) -> float:
    """An estimate for text that has been worded."""
    return usual_words(spoken) * 60 / settings.words_per_minute


def usual_words(spoken: str) -> float:
    """The length of worded text, in words of the length usual in news."""
    return (len(spoken) + 3 * len(_MARK.findall(spoken))) / _LETTERS_A_WORD
