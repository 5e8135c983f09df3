"""Abstract annotations, such as LISTNEWS(on(MAGAZINE(BBC))), and the vector states that they allow."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from newsdial.errors import Problem

MAX_DEPTH = 4
DUMMY = "DUMMY"

Stack = tuple[str, ...]  # a vector state, root first


@dataclass(frozen=True)
class Concept:
    name: str
    children: tuple[Concept, ...] = ()
    value: tuple[str, ...] = ()  # only a lexical class has one

    def __str__(self) -> str:
        inside = " ".join(self.value or map(str, self.children))
        return f"{self.name}({inside})" if inside else self.name

    def flatten(self, below: Stack = ()) -> Iterator[tuple[Stack, Concept]]:
        """Each concept of the tree, with the stack that it is the top of."""
        stack = (*below, self.name)
        if len(stack) > MAX_DEPTH:
            raise Problem(f"{'+'.join(stack)} is more than {MAX_DEPTH} concepts deep.")
        yield stack, self
        for child in self.children:
            yield from child.flatten(stack)


def expand(annotation: Concept) -> list[Stack]:
    """The flattened concepts, and each again under a DUMMY for words that mean nothing."""
    stacks = {stack for stack, _ in annotation.flatten()}
    return sorted(stacks | {(*stack, DUMMY) for stack in stacks if len(stack) < MAX_DEPTH})


def parse(text: str, classes: Collection[str] = ()) -> Concept:
    """Reads an annotation. What stands inside one of the lexical `classes` is its value."""
    levels: list[list[Concept]] = [[]]
    for token in re.findall(r"[()]|[^\s()]+", text):
        if token not in "()":
            levels[-1].append(Concept(token))
        elif token == "(" and levels[-1]:
            levels.append([])
        elif token == ")" and len(levels) > 1:
            inside = levels.pop()
            levels[-1][-1] = _filled(levels[-1][-1].name, inside, classes)
        else:
            raise Problem(f"The annotation {text} has a stray bracket.")
    if len(levels) != 1 or len(levels[0]) != 1:
        raise Problem(f"The annotation {text} must be one concept, with every bracket closed.")
    return levels[0][0]


def _filled(name: str, inside: list[Concept], classes: Collection[str]) -> Concept:
    if name in classes:
        return Concept(name, value=tuple(word.name for word in inside))
    return Concept(name, tuple(inside))
