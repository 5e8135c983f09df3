"""A small neural act classifier. The HVS model sees a bag of words in each state; this sees their order too."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from newsdial.slu.hvs.lexicon import Span
from newsdial.slu.hvs.model import END, START, UNKNOWN
from newsdial.slu.lexical_classes import ENTITIES
from newsdial.text import Words

Weights = NDArray[np.float32]
_GROUP = dict.fromkeys(ENTITIES, "NAME")
_ENDINGS = (("'s", ""), ("s", ""), ("ing", ""), ("ing", "e"), ("ed", ""), ("ed", "e"), ("ly", ""))


def delexicalise(words: Words, names: Callable[[Words], list[Span]]) -> Words:
    """The words with the longest values, from the right, replaced by their classes."""
    symbols: list[str] = []
    while words:
        spans = [span for span in names(words) if span.symbol != "POSITION"]
        span = min(spans, key=lambda span: (span.start, -span.probability), default=None)
        symbols.append(_GROUP.get(span.symbol, span.symbol) if span else words[-1])
        words = words[: span.start if span else -1]
    return tuple(reversed(symbols))


def features(words: Words, symbols: Words, known: Collection[str]) -> set[str]:
    """Words, neighbours and next-but-one neighbours, both as said and as classes, and the length."""
    found = {f"#{min(len(symbols), 6 + len(symbols) // 4, 11)}"}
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


@dataclass(frozen=True, eq=False)
class ActClassifier:
    frames: list[str]
    index: dict[str, int]  # of each feature's row in `embedding`
    embedding: Weights  # [feature, hidden]
    output: Weights  # [hidden, frame], and one more column for whether the speaker has finished

    def classify(self, words: Words, names: Callable[[Words], list[Span]]) -> tuple[dict[str, float], float]:
        """The probability of each frame, and the chance that the words are a whole utterance."""
        found = features(words, delexicalise(words, names), self.index)
        rows = sorted(self.index[feature] for feature in found if feature in self.index)
        frames, whole = probabilities(np.maximum(self.embedding[rows].sum(axis=0) / len(rows) ** 0.5, 0) @ self.output)
        return dict(zip(self.frames, frames.tolist(), strict=True)), float(whole)

    def save(self, path: Path) -> None:
        step = np.abs(self.embedding).max() / 127
        np.savez_compressed(
            path,
            frames=self.frames,
            features=np.frombuffer("\n".join(self.index).encode(), np.uint8),
            embedding=np.round(self.embedding / step).astype(np.int8),
            step=step,
            output=self.output,
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as saved:
            index = {name: row for row, name in enumerate(saved["features"].tobytes().decode().split("\n"))}
            return cls(saved["frames"].tolist(), index, saved["embedding"] * saved["step"], saved["output"])


def probabilities(scores: Weights) -> tuple[Weights, Weights]:
    """A softmax over all scores but the last, and a sigmoid of that."""
    odds = np.exp(scores[..., :-1] - scores[..., :-1].max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True), (1 + np.tanh(scores[..., -1] / 2)) / 2
