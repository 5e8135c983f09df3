"""The notation of a phrasing: (this|that), [optional], <rule>, {concept: words}, and 3* to make a choice likelier."""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, chain
from random import Random

from newsdial.errors import Problem
from newsdial.text import words

MAX_NESTING = 20
_TOKEN = re.compile(r"<[^<>]*>|\{\s*\w+\s*:|\d{1,3}\s*\*|[][(){}|<>*]|[^][(){}|<>*\s]+")
_CLOSER = {"(": ")", "[": "]", "{": "}"}


@dataclass(frozen=True)
class Reference:
    name: str


@dataclass(frozen=True)
class Choice:
    options: tuple[tuple["Part", ...], ...]
    weights: tuple[int, ...]  # cumulative
    concept: str = ""

    def pick(self, random: Random) -> tuple["Part", ...]:
        return self.options[bisect(self.weights, random.random() * self.weights[-1])]

    def words(self) -> Iterator[str]:
        for part in chain.from_iterable(self.options):
            if not isinstance(part, Reference):
                yield from part.words() if isinstance(part, Choice) else (part,)

    def __or__(self, other: "Choice") -> "Choice":
        return Choice(self.options + other.options, self.weights + tuple(self.weights[-1] + w for w in other.weights))


Part = str | Reference | Choice


def parse_template(text: str) -> Choice:
    return _choice(_TOKEN.findall(text)[::-1], "", 0)


def _choice(tokens: list[str], opener: str, depth: int) -> Choice:
    """Takes tokens off the end of the list, up to the bracket that closes `opener`."""
    if depth > MAX_NESTING:
        raise Problem(f"brackets go more than {MAX_NESTING} deep")
    options: list[list[Part]] = [[]]
    weights, closer = [1], _CLOSER.get(opener[:1], "")
    while (token := tokens.pop() if tokens else "") != closer:
        if not token:
            raise Problem(f"a {closer} is missing")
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
    return Choice(tuple(map(tuple, options)), tuple(accumulate(weights)), opener[1:-1].strip().upper())


def _parts(token: str, tokens: list[str], depth: int) -> tuple[Part, ...]:
    if token in ")]}{<>*":
        raise Problem(f"a {token} is out of place")
    if token[0] in _CLOSER:
        return (_choice(tokens, token, depth + 1),)
    if token[0] == "<":
        return (Reference(token[1:-1].strip().upper()),)
    return words(token)
