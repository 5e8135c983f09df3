"""The act classifier. The HVS model sees a bag of words in each state; this sees their order and the moment."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from newsdial.slu.acts import Moment
from newsdial.slu.hvs.lexicon import Span
from newsdial.slu.hvs.model import END, START, UNKNOWN
from newsdial.slu.lexical_classes import ENTITIES
from newsdial.slu.network import Network, packed_index, sigmoid, softmax, unpacked_index
from newsdial.text import Words

_GROUP = dict.fromkeys(ENTITIES, "NAME")
_ENDINGS = (("'s", ""), ("s", ""), ("ing", ""), ("ing", "e"), ("ed", ""), ("ed", "e"), ("ly", ""))


def delexicalise(words: Words, names: Callable[[Words], list[Span]], keeps_length: bool = False) -> Words:
    """The words with the longest values, from the right, replaced by their classes: once, or once for each word."""
    symbols: list[str] = []
    while words:
        spans = [span for span in names(words) if span.symbol != "POSITION"]
        span = min(spans, key=lambda span: (span.start, -span.probability), default=None)
        length = span.end - span.start if span and keeps_length else 1
        symbols += [_GROUP.get(span.symbol, span.symbol) if span else words[-1]] * length
        words = words[: span.start if span else -1]
    return tuple(reversed(symbols))


def features(words: Words, symbols: Words, moment: Moment, known: Collection[str]) -> set[str]:
    """Words, neighbours and next-but-one neighbours, both as said and as classes, the length and the moment."""
    found = {f"#{min(len(symbols), 6 + len(symbols) // 4, 11)}", *(f"@{state}" for state in moment)}
    for sequence in {words, symbols}:
        padded = [START, *(nearest(word, known) for word in sequence), END]
        found.update(padded[1:-1], map(" ".join, pairwise(padded)))
        found.update(map(" _ ".join, zip(padded, padded[2:], strict=False)))
    return found


def nearest(word: str, known: Collection[str]) -> str:
    """The word itself, or failing that one that differs only in its ending."""
    if word in known or word.isupper():
        return word
    forms = (word[: -len(old)] + new for old, new in _ENDINGS if word.endswith(old) and len(word) > len(old) + 3)
    return next((form for form in forms if form in known), UNKNOWN)


class Opinion(NamedTuple):
    frames: dict[str, float]  # the probability of each
    whole: float  # the chance that the speaker has finished
    added: float  # the chance that the words are of a phrasing that the transformer was not tuned on


@dataclass(frozen=True, eq=False)
class ActClassifier:
    frames: list[str]
    index: dict[str, int]  # of the features
    network: Network  # a score for each frame, and then the log odds of `whole` and `added`

    def classify(self, words: Words, symbols: Words, moment: Moment) -> Opinion:
        scores = self.network.scores(features(words, symbols, moment, self.index), self.index)
        return Opinion(
            dict(zip(self.frames, softmax(scores[:-2]).tolist(), strict=True)), *sigmoid(scores[-2:]).tolist()
        )

    def save(self, path: Path) -> None:
        np.savez_compressed(path, frames=self.frames, features=packed_index(self.index), **self.network.packed())

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as saved:
            return cls(saved["frames"].tolist(), unpacked_index(saved["features"]), Network.unpacked(saved))
