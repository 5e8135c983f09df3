"""Where the listener's own files and the models live, and reading a file that a person wrote."""

import math
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TextIO

import platformdirs
from charset_normalizer import from_bytes

from newsdial.errors import Problem
from newsdial.language import phrase


def default_home() -> Path:
    return Path(os.environ.get("NEWSDIAL_HOME") or platformdirs.user_data_path("newsdial", appauthor=False))


def cache() -> Path:
    return platformdirs.user_cache_path("newsdial", appauthor=False)


def make_private(folder: Path) -> None:
    """Makes the folder, and any that are missing above it, for this user alone. One that exists is left as it is."""
    for missing in reversed([path for path in (folder, *folder.parents) if not path.exists()]):
        missing.mkdir(mode=0o700, exist_ok=True)


def open_log(path: Path) -> TextIO:
    """For appending whole lines. A new file can be read by this user alone."""
    try:
        return open(path, "a", buffering=1, encoding="utf-8", opener=partial(os.open, mode=0o600))
    except OSError as error:
        raise Problem(phrase("log.cannot_open", path=path, cause=error.strerror)) from error


def read_text(path: Path) -> str:
    """A file that a person wrote, in whichever encoding their editor chose."""
    try:
        readings = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf)
    except OSError as error:
        raise Problem(phrase("file.unreadable", path=path, cause=error.strerror)) from error
    if not readings:
        raise Problem(phrase("file.not_text", path=path))
    return str(max(readings, key=lambda reading: "utf_8" in reading.could_be_from_charset))


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines of a data file that are neither blank nor comments."""
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if (line := line.strip()) and not line.startswith("#"):
            yield number, line
