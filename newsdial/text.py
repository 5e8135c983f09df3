"""Text as every stage reads it."""

import math
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_bytes

from newsdial.errors import Problem

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_ACCENT = re.compile("[\u0300-\u036f]")
_ESCAPE = re.compile(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")
_CONTROL = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)


def words(text: str) -> tuple[str, ...]:
    """Lower-case words without accents or punctuation, as a recogniser writes them."""
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text.replace("’", "'")))
    return tuple(_WORD.findall(text.casefold()))


def printable(text: str) -> str:
    """One line with nothing in it that a terminal would obey."""
    return " ".join(_CONTROL.sub("", _ESCAPE.sub("", text)).split())


def read_text(path: Path) -> str:
    """A file that a person wrote, in whichever encoding their editor chose."""
    try:
        readings = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf)
    except OSError as error:
        raise Problem(f"I cannot read {path}: {error.strerror}.") from error
    if not readings:
        raise Problem(f"{path} is not text that I can read. Save it as UTF-8.")
    return str(max(readings, key=lambda reading: "utf_8" in reading.could_be_from_charset))


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines of a data file that are neither blank nor comments."""
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if (line := line.strip()) and not line.startswith("#"):
            yield number, line
