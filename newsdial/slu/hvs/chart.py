"""Sums and best paths through the model, over every way to group the words into class values."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from newsdial.slu.hvs.annotation import Stack
from newsdial.slu.hvs.lexicon import Span
from newsdial.slu.hvs.model import FINAL, START, Floats, HvsModel, Indices
from newsdial.text import Words

KEPT_COLUMNS = 192
SUM, BEST = 0, 1


class ParsedSpan(NamedTuple):
    stack: Stack
    span: Span
    is_novel: bool = False  # a word that its state was never seen with


@dataclass(frozen=True)
class _Column:
    """What is known after some words. Row SUM adds up the parses (forward), and row BEST keeps the best (Viterbi)."""

    spans: list[Span]  # those that end here
    reached: Floats  # [row, c]  P(the words, c_t = c)
    pushed: Floats  # [row, c]  P(the words, c_{t+1} = c)


class Chart:
    """Columns are kept by the words that lead to them, so paths of a lattice that begin alike share the work."""

    def __init__(self, model: HvsModel, values: Callable[[Words], list[Span]]) -> None:
        """`values` gives the class values that end with the last of some words."""
        self._model, self._values = model, values
        self._column = lru_cache(KEPT_COLUMNS)(self._extend)
        self._emission = lru_cache(KEPT_COLUMNS)(model.emission)
        self._emitters = cache(self._emitting)
        stacks, popped = model.states.stacks, model.states.popped
        self._all = np.arange(len(stacks))
        roots, self._root = np.unique([stack[0] for stack in stacks], return_inverse=True)
        self._roots: list[str] = roots.tolist()
        self._reopen = np.array([model.reopen.get(root, 0) for root in self._roots])
        self._popper, n = np.nonzero((popped >= 0) & (model.shift > 0))
        self._left, self._shift = popped[self._popper, n], model.shift[self._popper, n]

    def forget(self) -> None:
        """For when the lexical classes have changed."""
        self._column.cache_clear()

    def frames(self, words: Words, is_last: bool = True) -> dict[str, float]:
        """P(words, root, and that the utterance then ends or goes on), summed over all parses."""
        sums = np.bincount(self._root, self._column(words).reached[SUM] * self._model.ending)
        sums *= 1 - self._reopen if is_last else self._reopen
        return {root: total for root, total in zip(self._roots, sums.tolist(), strict=True) if (root,) != FINAL}

    def best_parse(self, words: Words, root: str) -> tuple[ParsedSpan, ...]:
        own = self._all[self._root == self._roots.index(root)]
        onward, steps = self._model.ending[own], []
        while words:
            column = self._column(words)
            state = own[np.argmax(column.reached[BEST, own] * onward)]
            span = max(column.spans, key=lambda span: self._score(words, span, state))
            steps.append(ParsedSpan(self._model.states.stacks[state], span, self._is_novel(span.symbol, state)))
            words, onward = words[: span.start], self._model.transition(own, state)
        return tuple(reversed(steps))

    def _is_novel(self, symbol: str, state: int) -> bool:
        return symbol not in self._model.vocabulary or not self._model.output[self._model.vocabulary[symbol], state]

    def _score(self, words: Words, span: Span, state: int) -> float:
        pushed = self._column(words[: span.start]).pushed[BEST, state]
        return float(pushed * self._emission(span.symbol)[state] * span.probability)

    def _extend(self, words: Words) -> _Column:
        if not words:
            return self._close([], np.tile(self._model.push * self._emission(START), (2, 1)))
        spans = [Span(len(words) - 1, len(words), words[-1]), *self._values(words)]
        reached = self._column(words[:-1]).pushed * self._emission(words[-1])
        for span in spans[1:]:
            states, chances = self._emitters(span.symbol)
            more = self._column(words[: span.start]).pushed[:, states] * (chances * span.probability)
            reached[SUM, states] += more[SUM]
            reached[BEST, states] = np.maximum(reached[BEST, states], more[BEST])
        return self._close(spans, reached)

    def _emitting(self, kind: str) -> tuple[Indices, Floats]:
        """The few states that can emit a class, and their chances of doing so."""
        states = np.flatnonzero(emission := self._emission(kind))
        return states, emission[states]

    def _close(self, spans: list[Span], reached: Floats) -> _Column:
        """Pops, then pushes. Going by way of the bases takes far less than a step between all pairs of states."""
        size = len(self._all)
        bases = np.zeros((2, size))
        np.add.at(bases[SUM], self._left, reached[SUM][self._popper] * self._shift)
        np.maximum.at(bases[BEST], self._left, reached[BEST][self._popper] * self._shift)
        return _Column(spans, reached, bases.take(self._model.states.base, axis=1) * self._model.push)
