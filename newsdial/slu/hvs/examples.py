"""Training sentences, and what their abstract annotations allow: which states, but never which word has which."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from newsdial.slu.hvs.annotation import Concept, Stack, expand
from newsdial.slu.hvs.model import END, FINAL, START, UNKNOWN, Floats, Indices, States

BATCH = 256


@dataclass(frozen=True)
class Example:
    words: tuple[str, ...]
    annotation: Concept
    weight: float = 1
    is_last: bool = True  # no other frame follows it in its utterance


@dataclass(frozen=True)
class _Sentence:
    symbols: tuple[str, ...]  # START, the words with each value replaced by its class, and END
    allowed: tuple[tuple[Stack, ...], ...]  # for each symbol, the states that may emit it
    stacks: tuple[Stack, ...]
    valued: tuple[Stack, ...]  # those that are topped by a lexical class


@dataclass(frozen=True)
class ExampleBatch:
    """Sentences of one length, each with its own few states, padded to the same number."""

    symbols: Indices  # [sentence, t]
    states: Indices  # [sentence, k]
    allowed: NDArray[np.bool_]  # [sentence, t, k]
    weights: Floats  # [sentence]


class TrainingSet:
    """The examples as arrays for EM. Sentences that differ only in their values are counted as one."""

    def __init__(self, examples: Iterable[Example]) -> None:
        self._weights: dict[_Sentence, float] = defaultdict(float)
        followed: dict[str, list[bool]] = defaultdict(list)
        for example in examples:
            self._weights[_constrain(example)] += example.weight
            followed[example.annotation.name].append(not example.is_last)
        self.reopen = {root: (sum(seen) + 1) / (len(seen) + 2) for root, seen in sorted(followed.items())}
        symbols = {symbol for sentence in self._weights for symbol in sentence.symbols} | {UNKNOWN}
        self.vocabulary = {symbol: number for number, symbol in enumerate(sorted(symbols))}
        self.classes = {stack[-1] for sentence in self._weights for stack in sentence.valued}
        self.states = States(sorted({stack for sentence in self._weights for stack in sentence.stacks}))
        self.batches = [self._batch(sentences) for sentences in _similar(self._weights)]

    def _batch(self, sentences: list[_Sentence]) -> ExampleBatch:
        states = np.zeros((len(sentences), max(len(s.stacks) for s in sentences)), np.intp)
        allowed = np.zeros((len(sentences), len(sentences[0].symbols), states.shape[1]), np.bool_)
        for row, sentence in enumerate(sentences):
            width = len(sentence.stacks)
            states[row, :width] = [self.states.index[stack] for stack in sentence.stacks]
            masks = {some: [stack in some for stack in sentence.stacks] for some in set(sentence.allowed)}
            allowed[row, :, :width] = [masks[some] for some in sentence.allowed]
        symbols = np.array([[self.vocabulary[symbol] for symbol in s.symbols] for s in sentences])
        return ExampleBatch(symbols, states, allowed, np.array([self._weights[s] for s in sentences]))


def _similar(sentences: Iterable[_Sentence]) -> Iterator[list[_Sentence]]:
    ordered = sorted(sentences, key=lambda s: (len(s.symbols), len(s.stacks)))
    for _, group in groupby(ordered, key=lambda s: len(s.symbols)):
        alike = list(group)
        yield from (alike[first : first + BATCH] for first in range(0, len(alike), BATCH))


def _constrain(example: Example) -> _Sentence:
    """A value is emitted by its class's state, as the class. Any other word may have any other state."""
    homes: dict[tuple[str, ...], list[Stack]] = defaultdict(list)
    for stack, concept in example.annotation.flatten():
        if concept.value:
            homes[concept.value].append(stack)
    root, *stacks = expand(example.annotation)
    valued = tuple(sorted(stack for some in homes.values() for stack in some))
    free = tuple(stack for stack in stacks if stack not in valued)
    pieces = [(homes[p][0][-1], tuple(homes[p])) if p in homes else (p[0], free) for p in _pieces(example.words, homes)]
    symbols, allowed = zip((START, (root,)), *pieces, (END, (FINAL,)), strict=True)
    return _Sentence(symbols, allowed, (root, *stacks, FINAL), valued)


def _pieces(words: tuple[str, ...], values: Iterable[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
    """The words one by one, but each value in one piece."""
    longest_first = sorted(values, key=len, reverse=True)
    while words:
        piece = next((value for value in longest_first if words[: len(value)] == value), words[:1])
        yield piece
        words = words[len(piece) :]
