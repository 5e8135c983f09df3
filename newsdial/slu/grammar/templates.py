"""The notation of a phrasing: (this|that), [optional], <rule>, {concept: words}, and 3* to make a choice likelier."""

import math
import re
from bisect import bisect
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate, chain
from random import Random
from typing import NamedTuple

from newsdial.errors import Problem
from newsdial.language import phrase
from newsdial.slu.hvs.annotation import MAX_DEPTH
from newsdial.slu.lexical_classes import CLOSED_CLASSES, OPEN_CLASSES
from newsdial.text import Words, words

MAX_NESTING = 20
_TOKEN = re.compile(r"<[^<>]*>|\{\s*\w+\s*:|\d{1,3}\s*\*|[][(){}|<>*]|[^][(){}|<>*\s]+")
_CLOSER = {"(": ")", "[": "]", "{": "}"}

RARE = "RARE"  # <rare> is a word that no phrasing has
MAX_PHRASING_WORDS, MAX_WAYS = 200, 1e9
OPEN_WAYS = 4  # what an open class counts for


@dataclass(frozen=True)
class Reference:
    name: str
    example: Words = ()  # of an open class, as in <topic: bus fares>


@dataclass(frozen=True)
class Template:
    options: tuple[tuple[Part, ...], ...]
    weights: tuple[int, ...]  # cumulative
    concept: str = ""

    def pick(self, random: Random) -> tuple[Part, ...]:
        return self.options[bisect(self.weights, random.random() * self.weights[-1])]

    def words(self) -> Iterator[str]:
        for part in chain.from_iterable(self.options):
            if isinstance(part, Template):
                yield from part.words()
            else:
                yield from part.example if isinstance(part, Reference) else (part,)

    def __or__(self, other: Template) -> Template:
        return Template(self.options + other.options, self.weights + tuple(self.weights[-1] + w for w in other.weights))


Part = str | Reference | Template


def parse_template(text: str) -> Template:
    return _choice(_TOKEN.findall(text)[::-1], "", 0)


def _choice(tokens: list[str], opener: str, depth: int) -> Template:
    """Takes tokens off the end of the list, up to the bracket that closes `opener`."""
    if depth > MAX_NESTING:
        raise Problem(phrase("grammar.brackets", limit=MAX_NESTING))
    options: list[list[Part]] = [[]]
    weights, closer = [1], _CLOSER.get(opener[:1], "")
    while (token := tokens.pop() if tokens else "") != closer:
        if not token:
            raise Problem(phrase("grammar.missing", closer=closer))
        if token == "|":
            options.append([])
            weights.append(1)
        elif token[0].isdigit() and token[-1] == "*":
            weights[-1] = max(int(token[:-1]), 1)
        else:
            options[-1] += _parts(token, tokens, depth)
    if opener == "[":
        options.append([])
        weights.append(sum(weights))
    return Template(tuple(map(tuple, options)), tuple(accumulate(weights)), opener[1:-1].strip().upper())


def _parts(token: str, tokens: list[str], depth: int) -> tuple[Part, ...]:
    if token in ")]}{<>*":
        raise Problem(phrase("grammar.stray", token=token))
    if token[0] in _CLOSER:
        return (_choice(tokens, token, depth + 1),)
    if token[0] == "<":
        name, _, example = token[1:-1].partition(":")
        return (Reference(name.strip().upper(), words(example)),)
    return words(token)


class Extent(NamedTuple):
    ways: float  # to say it
    words: int  # at most
    depth: int  # of its concepts


class RuleSet:
    """The named templates. `check` raises Problem for one that is undefined, circular, or too large to sample."""

    def __init__(self) -> None:
        self.templates: dict[str, Template] = {}
        self._extents: dict[str, Extent] = {}

    def add(self, name: str, template: Template) -> None:
        """A second definition adds to the first."""
        self.templates[name] = self.templates[name] | template if name in self.templates else template

    def check(self, template: Template) -> Extent:
        extent = self._measure(template, ())
        if extent.depth >= MAX_DEPTH:
            raise Problem(phrase("grammar.concepts", limit=MAX_DEPTH))
        if extent.words > MAX_PHRASING_WORDS:
            raise Problem(phrase("grammar.words", limit=MAX_PHRASING_WORDS))
        return extent

    def _measure(self, part: Part, within: tuple[str, ...]) -> Extent:
        if isinstance(part, str):
            return Extent(1, 1, 0)
        if not isinstance(part, Template):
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
            raise Problem(phrase("grammar.unknown_rule", name=name.lower()))
        if name in within or len(within) > MAX_NESTING:
            raise Problem(phrase("grammar.recursive", name=name.lower()))
        if name not in self._extents:
            self._extents[name] = self._measure(self.templates[name], (*within, name))
        return self._extents[name]


@contextmanager
def blaming(place: str) -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        raise Problem(f"{place}: {problem}.") from None
