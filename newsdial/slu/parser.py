"""Reads one path of a lattice. The HVS model and the act classifier judge its frame, and the former fills its slots."""

from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np

from newsdial.slu.act_classifier import ActClassifier
from newsdial.slu.hvs.chart import Chart, ParsedSpan
from newsdial.slu.hvs.model import HvsModel
from newsdial.slu.lexical_classes import LexicalClasses
from newsdial.text import Words

# Set by hand; benchmarks.language shows the effect.
HVS_WEIGHT = 0.3  # its exponent in the product; the classifier's is 1
FLOOR = 1e-9  # neither model alone can rule a frame out

FREQUENT = 250  # rarer words are too often one slip from some other real word


class Parser(Protocol):
    def forget(self) -> None:
        """For when the lexical classes have changed."""

    def frames(self, words: Words) -> tuple[dict[str, float], float]:
        """A score for each frame, and the chance that the words are a whole utterance."""

    def parse(self, words: Words, frame: str) -> Sequence[ParsedSpan]: ...


class HvsParser:
    """A `Parser` that keeps the chart of the words that it has read, so that rival paths share their beginnings."""

    def __init__(self, hvs: HvsModel, classifier: ActClassifier, values: LexicalClasses) -> None:
        self.chart, self._classifier, self._values = Chart(hvs, values.spans), classifier, values

    def forget(self) -> None:
        self.chart.forget()

    def frames(self, words: Words) -> tuple[dict[str, float], float]:
        detected, whole = self._classifier.classify(words, self._values.names)
        return product_of_experts(self.chart.frames(words), detected), whole

    def parse(self, words: Words, frame: str) -> Sequence[ParsedSpan]:
        return self.chart.best_parse(words, frame)


def product_of_experts(parsed: dict[str, float], detected: dict[str, float]) -> dict[str, float]:
    total = sum(parsed.values()) or 1
    return {
        frame: (parsed[frame] / total + FLOOR) ** HVS_WEIGHT * (probability + FLOOR)
        for frame, probability in detected.items()
        if parsed[frame] > 0
    }


def spellings(model: HvsModel) -> dict[str, str]:
    """What each slip should have been."""
    symbols = list(model.vocabulary)
    frequent = (symbols[w] for w in np.argsort(-model.background, kind="stable")[:FREQUENT])
    mended = {slip: word for word in frequent if word.isalpha() for slip in _slips(word)}
    mended |= {word.replace("'", ""): word for word in symbols if "'" in word and len(word) > 4}
    return {slip: word for slip, word in mended.items() if slip not in model.vocabulary}


def _slips(word: str) -> Iterator[str]:
    """Two inner letters swapped, or in a long word one left out."""
    for at in range(1, len(word) - 1):
        if len(word) > 3 or word == "the":
            yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        if len(word) > 7:
            yield word[:at] + word[at + 1 :]
