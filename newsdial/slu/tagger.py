"""Judges each word by those around it: does a new part of the turn begin here, and is the word in a slot's value?"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple, Self

import numpy as np

from newsdial.slu.act_classifier import nearest
from newsdial.slu.hvs.model import END, START
from newsdial.slu.network import Network, Weights, bags, fit, packed_index, sigmoid, unpacked_index
from newsdial.text import Words

OPENS, IN_VALUE = 0, 1

# Set by hand; benchmarks.conversation shows the effect.
_HIDDEN, _EPOCHS, _MIN_COUNT, _DROPOUT = 32, 3, 5, 0.25
_PLAIN_SHARE = 0.4  # of the words that are neither, which far outnumber the others, so many are trained on
_BEAM, _FAINT = 4, 0.02  # segmentations kept, and the least share of the likeliest's chance that one must have
_REACH = 4  # words


class TaggedPart(NamedTuple):
    words: Words
    in_value: tuple[bool, ...]
    frame: str


@dataclass(frozen=True, eq=False)
class WordTagger:
    index: dict[str, int]  # of the features, and so of the words that it knows
    network: Network

    def scores(self, symbols: Words) -> Weights:
        """[word, OPENS or IN_VALUE]  The log odds of each. `symbols` has a class or a word for each word."""
        padded = _padded(symbols, self.index)
        return np.array([self.network.scores(_features(padded, at), self.index) for at in range(len(symbols))])

    def save(self, path: Path) -> None:
        np.savez_compressed(path, features=packed_index(self.index), **self.network.packed())

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as saved:
            return cls(unpacked_index(saved["features"]), Network.unpacked(saved))


def segmentations(opens: Sequence[float]) -> list[tuple[list[slice], float]]:
    """The likeliest ways to cut a turn up, given the chance that each word opens a part."""
    ways: list[tuple[tuple[int, ...], float]] = [((0,), 1.0)]
    for at, chance in enumerate(opens[1:], 1):
        ways = [way for cuts, p in ways for way in ((cuts, p * (1 - chance)), ((*cuts, at), p * chance))]
        ways = sorted(ways, key=lambda way: -way[1])[:_BEAM]
    likely = ((cuts, p) for cuts, p in ways if p >= _FAINT * ways[0][1])
    return [([slice(*ends) for ends in pairwise((*cuts, len(opens)))], p) for cuts, p in likely]


def train_tagger(
    turns: Sequence[Sequence[TaggedPart]], known: Collection[str], symbols: Callable[[Words], Words]
) -> WordTagger:
    cases: list[set[str]] = []
    labels: list[Weights] = []
    for words, kept, wanted in _labelled(turns):
        padded = _padded(symbols(words), known)
        cases += [_features(padded, at) for at in kept]
        labels.append(wanted)
    index, inputs = bags(cases, _MIN_COUNT, _DROPOUT)
    wanted = np.concatenate(labels)
    shape = (len(index), _HIDDEN, 2)
    return WordTagger(
        index, fit(shape, len(wanted), inputs, lambda scores, batch: sigmoid(scores) - wanted[batch], _EPOCHS)
    )


def _labelled(turns: Sequence[Sequence[TaggedPart]]) -> Iterator[tuple[Words, list[int], Weights]]:
    """The words of each turn, those to train on, and their labels."""
    random = Random(0)
    for parts in turns:
        opens = [at == 0 and part is not parts[0] for part in parts for at in range(len(part.words))]
        labels = np.array([opens, [flag for part in parts for flag in part.in_value]], np.float32).T
        kept = [at for at, is_either in enumerate(labels.max(axis=1)) if is_either or random.random() < _PLAIN_SHARE]
        yield sum((part.words for part in parts), ()), kept, labels[kept]


def _padded(symbols: Words, known: Collection[str]) -> Words:
    return (START,) * _REACH + tuple(nearest(symbol, known) for symbol in symbols) + (END,) * _REACH


def _features(padded: Words, at: int) -> set[str]:
    """The words around one, alone, in twos and in threes, each marked with how far off it begins."""
    window = padded[at : at + 2 * _REACH]
    found = {f"{start}:{word}" for start, word in enumerate(window)}
    found |= {f"{start}:{' '.join(window[start : start + 2])}" for start in range(1, len(window) - 2)}
    found |= {f"{start}:{' '.join(window[start : start + 3])}" for start in (_REACH - 3, _REACH - 1, _REACH)}
    return found | {window[_REACH]}
