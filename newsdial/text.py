"""Text as every stage reads it."""

import re
import unicodedata

Words = tuple[str, ...]

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_ACCENT = re.compile("[\u0300-\u036f]")
_ESCAPE = re.compile(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")
_CONTROL = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)


def words(text: str) -> Words:
    """Lower-case words without accents or punctuation, as a recogniser writes them."""
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text.replace("’", "'")))
    return tuple(_WORD.findall(text.casefold()))


def printable(text: str) -> str:
    """One line with nothing in it that a terminal would obey."""
    return " ".join(_CONTROL.sub("", _ESCAPE.sub("", text)).split())


def holds(text: str, part: str) -> bool:
    """Whole words in a row, whatever their case and punctuation."""
    return f" {' '.join(words(part))} " in f" {' '.join(words(text))} "
