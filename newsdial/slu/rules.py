"""Named templates that phrasings share, and the checks that make any phrasing safe to sample."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from newsdial.errors import Problem
from newsdial.slu.classes import CLOSED_CLASSES, OPEN_CLASSES
from newsdial.slu.hvs.annotation import MAX_DEPTH
from newsdial.slu.templates import MAX_NESTING, Choice, Part

RARE = "RARE"  # <rare> is a word that no phrasing has
MAX_WORDS, MAX_WAYS = 200, 1e9
OPEN_WAYS = 4  # what an open class counts for


class Extent(NamedTuple):
    ways: float  # to say it
    words: int  # at most
    depth: int  # of its concepts


class Rules:
    def __init__(self) -> None:
        self.templates: dict[str, Choice] = {}
        self._extents: dict[str, Extent] = {}

    def add(self, name: str, template: Choice) -> None:
        """A second definition adds to the first."""
        self.templates[name] = self.templates[name] | template if name in self.templates else template

    def check(self, template: Choice) -> Extent:
        extent = self._measure(template, ())
        if extent.depth >= MAX_DEPTH:
            raise Problem(f"concepts go more than {MAX_DEPTH} deep, counting the act")
        if extent.words > MAX_WORDS:
            raise Problem(f"it can run to more than {MAX_WORDS} words")
        return extent

    def _measure(self, part: Part, within: tuple[str, ...]) -> Extent:
        if isinstance(part, str):
            return Extent(1, 1, 0)
        if not isinstance(part, Choice):
            return self._measure_rule(part.name, within)
        options = [[self._measure(inner, within) for inner in option] for option in part.options]
        return Extent(
            min(sum(math.prod(extent.ways for extent in option) for option in options), MAX_WAYS),
            max(sum(extent.words for extent in option) for option in options),
            max((extent.depth for option in options for extent in option), default=0) + bool(part.concept),
        )

    def _measure_rule(self, name: str, within: tuple[str, ...]) -> Extent:
        if name == RARE or name in CLOSED_CLASSES or name in OPEN_CLASSES:
            return Extent(OPEN_WAYS if name in OPEN_CLASSES else 1, 1, name != RARE)
        if name not in self.templates:
            raise Problem(f"<{name.lower()}> is neither a rule nor a class")
        if name in within or len(within) > MAX_NESTING:
            raise Problem(f"<{name.lower()}> is made of itself, or of too long a chain of rules")
        if name not in self._extents:
            self._extents[name] = self._measure(self.templates[name], (*within, name))
        return self._extents[name]


@contextmanager
def blaming(place: str) -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        raise Problem(f"{place}: {problem}.") from None
