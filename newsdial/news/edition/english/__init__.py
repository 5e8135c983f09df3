"""A spelling dictionary. It keeps letter case, so it tells common words from names."""

import gzip
from functools import cache
from importlib.resources import files


def is_common(word: str) -> bool:
    return word.lower() in _entries()


def is_proper(word: str) -> bool:
    return word.capitalize() in _entries()


def is_word(word: str) -> bool:
    return is_common(word) or is_proper(word) or word.upper() in _entries()


@cache
def starting_with(letter: str) -> tuple[str, ...]:
    return tuple(entry.lower() for entry in _entries() if entry.startswith((letter, letter.upper())))


@cache
def _entries() -> frozenset[str]:
    return frozenset(gzip.decompress((files(__name__) / "words.txt.gz").read_bytes()).decode().split())
