"""The model. For each word the stack is popped n times, one concept is pushed, and the new stack emits the word:

    P(W, C) = product over t of  P(n_t | c_{t-1})  P(c_t[1] | c_t[2..D])  P(w_t | c_t)
                                 shift             push                   output

START pushes the root, which is a frame, and END pops everything and pushes SE. The paper stops there. Here the model
may go on from the empty stack and open another frame, with a chance that depends on the one that it has closed.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from newsdial.slu.hvs.annotation import DUMMY, MAX_DEPTH, Stack

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

START, END, UNKNOWN = "<s>", "</s>", "<unk>"
FINAL: Stack = ("SE",)
# UNKNOWN stands for this many words, so that one of them can be weighed against a name or a known word.
UNKNOWN_WORDS = 50_000


class States:
    """The vector states, and the moves between them. A `base` is what a pop leaves and a push builds on."""

    def __init__(self, stacks: list[Stack]) -> None:
        self.stacks = stacks
        self.index = {stack: number for number, stack in enumerate(stacks)}
        bases = {base: number for number, base in enumerate(sorted({stack[:-1] for stack in stacks}))}
        self.depth = np.array([len(stack) for stack in stacks])
        self.base = np.array([bases[stack[:-1]] for stack in stacks])
        # popped[c, n] is the base that n pops leave of state c, or -1 where nothing can be pushed.
        self.popped = np.full((len(stacks), MAX_DEPTH + 1), -1)
        for number, stack in enumerate(stacks):
            self.popped[number, : len(stack) + 1] = [bases.get(stack[:kept], -1) for kept in range(len(stack), -1, -1)]

    def __len__(self) -> int:
        return len(self.stacks)

    @cached_property
    def dummies(self) -> list[list[int]]:
        """The DUMMY states, in groups that share their words: those that differ only in their root."""
        groups = defaultdict(list)
        for number, stack in enumerate(self.stacks):
            if stack[-1] == DUMMY:
                groups[stack[1:2] if len(stack) == 3 else ()].append(number)
        return list(groups.values())

    def pops(self, source: Indices, target: Indices) -> tuple[Indices, NDArray[np.bool_]]:
        """The n that leads from each source to each target, and whether it really does."""
        n = np.maximum(self.depth[source] - self.depth[target] + 1, 0)
        return n, self.popped[source, n] == self.base[target]


@dataclass(frozen=True, eq=False)
class HvsModel:
    states: States
    vocabulary: dict[str, int]  # words, lexical classes, START, END and UNKNOWN
    shift: Floats  # [c, n]  P(n | c)
    push: Floats  # [c]     P(c[1] | c[2..D])
    output: Floats  # [w, c]  P(w | c), as counted
    novelty: Floats  # [c]     how much of P(w | c) is left to the background
    background: Floats  # [w]     P(w) for a word that a state was never seen with
    reopen: dict[str, float] = field(default_factory=dict)  # P(another frame follows | this root)

    def transition(self, source: Indices, target: Indices) -> Floats:
        n, possible = self.states.pops(source, target)
        return possible * self.shift[source, n] * self.push[target]

    def emission(self, symbol: str) -> Floats:
        """Smoothed P(w | c), for every state."""
        if (w := self.vocabulary.get(symbol)) is None:
            return self.emission(UNKNOWN) / UNKNOWN_WORDS
        return np.asarray((1 - self.novelty) * self.output[w] + self.novelty * self.background[w])

    @cached_property
    def ending(self) -> Floats:
        """For every state, the chance that its frame closes after it."""
        return self.transition(np.arange(len(self.states)), np.array(self.states.index[FINAL]))
