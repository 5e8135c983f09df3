"""Lexical classes. A class emits its own name, and P(words | class) does the rest."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from newsdial.text import Words


class LexiconEntry(NamedTuple):
    kind: str
    form: Words
    value: str
    probability: float = 1  # P(form | kind)


class Span(NamedTuple):
    """One way to take the words from `start` up to `end`: as a plain word, or as a value of a class."""

    start: int
    end: int
    symbol: str
    value: str = ""
    probability: float = 1


class Lexicon:
    """A fixed table from word sequences to class members. One form may be in several classes."""

    def __init__(self, entries: Iterable[LexiconEntry]) -> None:
        self._entries: dict[Words, list[LexiconEntry]] = defaultdict(list)
        for entry in entries:
            self._entries[entry.form].append(entry)
        self._longest = max(map(len, self._entries), default=0)

    def spans(self, words: Words) -> list[Span]:
        """The values that end with the last word, in every class that has them, longest first."""
        end = len(words)
        return [
            Span(start, end, entry.kind, entry.value, entry.probability)
            for start in range(max(end - self._longest, 0), end)
            for entry in self._entries.get(words[start:], ())
        ]
