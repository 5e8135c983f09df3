"""The one kind of network that the decoder uses: a single hidden layer, trained in numpy by Adagrad."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from newsdial.slu.hvs.model import Indices

Weights = NDArray[np.float32]
Inputs = Callable[[Indices], tuple[Indices, Weights]]  # for some cases: the inputs in use, and each case's values
Error = Callable[[Weights, Indices], Weights]  # the gradient at the scores of some cases

# Set by hand; benchmarks.language shows the effect.
BATCH, RATE = 256, 0.25


@dataclass(frozen=True, eq=False)
class Network:
    embedding: Weights  # [input, hidden]
    output: Weights  # [hidden, score]

    def scores(self, features: Iterable[str], index: Mapping[str, int]) -> Weights:
        rows = sorted(index[feature] for feature in features if feature in index)
        return np.asarray(np.maximum(self.embedding[rows].sum(axis=0) / max(len(rows), 1) ** 0.5, 0) @ self.output)

    def packed(self) -> dict[str, Any]:
        """As arrays to save, with the larger in single bytes."""
        step = np.abs(self.embedding).max() / 127
        steps = np.round(self.embedding / step).astype(np.int8)
        return {"embedding": steps, "step": step, "output": self.output}

    @classmethod
    def unpacked(cls, saved: Mapping[str, Any]) -> Self:
        return cls(saved["embedding"] * saved["step"], saved["output"])


def packed_index(index: Mapping[str, int]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(index).encode(), np.uint8)


def unpacked_index(packed: NDArray[np.uint8]) -> dict[str, int]:
    return {name: row for row, name in enumerate(packed.tobytes().decode().split("\n"))}


def softmax(scores: Weights) -> Weights:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def sigmoid(scores: Weights) -> Weights:
    return np.asarray((1 + np.tanh(scores / 2)) / 2)


def fit(shape: tuple[int, int, int], cases: int, inputs: Inputs, error: Error, epochs: int) -> Network:
    """`shape` is the number of inputs, of hidden units and of scores."""
    random = np.random.default_rng(0)
    embedding = random.standard_normal(shape[:2], np.float32) / np.float32(100)
    output = random.standard_normal(shape[1:], np.float32) / np.float32(10)
    embedding_squares, output_squares = np.full((shape[0], 1), 1e-2, np.float32), np.full_like(output, 1e-2)
    batches = [b for _ in range(epochs) for b in np.array_split(random.permutation(cases), cases // BATCH + 1)]
    # The rate falls to nothing, or the last few batches would decide the close cases.
    for rate, batch in zip(np.linspace(RATE, 0, len(batches), dtype=np.float32), batches, strict=True):
        rows, values = inputs(batch)
        hidden = np.maximum(values @ embedding[rows], 0)
        at_scores = error(hidden @ output, batch)
        for_output, for_embedding = hidden.T @ at_scores, values.T @ (at_scores @ output.T * (hidden > 0))
        output_squares += for_output**2
        embedding_squares[rows] += (for_embedding**2).mean(axis=1, keepdims=True)
        output -= rate * for_output / np.sqrt(output_squares)
        embedding[rows] -= rate * for_embedding / np.sqrt(embedding_squares[rows])
    return Network(embedding, output)


def bags(cases: Sequence[set[str]], least: int, dropout: float) -> tuple[dict[str, int], Inputs]:
    """An index of the features, and the cases as inputs.

    A feature of several words is kept if `least` cases have it. These are often hidden, as new sentences have new ones.
    """
    counts = Counter(feature for case in cases for feature in case)
    kept = sorted(feature for feature, count in counts.items() if count >= least or " " not in feature)
    index, is_compound = {feature: row for row, feature in enumerate(kept)}, np.array([" " in f for f in kept])
    held = [np.array(sorted(index[feature] for feature in case if feature in index)) for case in cases]
    random = np.random.default_rng(0)

    def inputs(batch: Indices) -> tuple[Indices, Weights]:
        present = np.concatenate([held[case] for case in batch])
        owner = np.repeat(np.arange(len(batch)), [len(held[case]) for case in batch])
        hiding = np.where(is_compound[present], random.random(len(batch))[owner] * dropout * 2, 0)
        rows, column = np.unique(present, return_inverse=True)
        values = np.zeros((len(batch), len(rows)), np.float32)
        values[owner, column] = random.random(len(present)) >= hiding
        return rows, values / np.sqrt(values.sum(axis=1, keepdims=True))

    return index, inputs
