"""Fits the act classifier to the sampled sentences, roughened so that it cannot lean on any one word."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray

from newsdial.slu.act_classifier import ActClassifier, Weights, features, nearest, probabilities
from newsdial.slu.acts import ActType
from newsdial.slu.hvs.examples import Example
from newsdial.slu.hvs.model import UNKNOWN, Indices
from newsdial.text import Words

# Set by hand; benchmarks.language shows the effect.
HIDDEN, EPOCHS, BATCH, RATE = 64, 4, 256, 0.15
MIN_COUNT = 10  # of a pair of words; single words are all kept
ROUGHENED, CUT_SHORT = 0.4, 0.2  # shares of the sentences
PAIR_DROPOUT, DOUBT = 0.4, 0.02
NO_FRAME = -1

_Label = tuple[int, bool]  # the frame, and whether the speaker has finished


@dataclass(frozen=True)
class _Case:
    rows: Indices
    label: _Label


def train_classifier(
    examples: Sequence[Example], known: Collection[str], delexicalise: Callable[[Words], Words], seed: int
) -> ActClassifier:
    frames = sorted({example.annotation.name for example in examples})

    def ending(words: Words) -> Words:
        return tuple(nearest(symbol, known) for symbol in delexicalise(words)[-3:])

    sentences = _sentences(examples, frames, ending, Random(seed))
    described = [(features(words, delexicalise(words), known), label) for words, label in sentences]
    counts = Counter(feature for found, _ in described for feature in found)
    kept = sorted(feature for feature, count in counts.items() if count >= MIN_COUNT or " " not in feature)
    index = {feature: row for row, feature in enumerate(kept)}
    cases = [_Case(np.array(sorted(index[f] for f in found if f in index)), label) for found, label in described]
    network = _Trainer(np.array([" " in feature for feature in kept]), len(frames), np.random.default_rng(seed))
    network.fit(cases)
    return ActClassifier(frames, index, network.embedding, network.output)


def _sentences(
    examples: Sequence[Example], frames: list[str], ending: Callable[[Words], Words], random: Random
) -> Iterator[tuple[Words, _Label]]:
    """The examples, and beginnings of them that do not end as any request does."""
    endings = {ending(e.words) for e in examples if not e.annotation.name.startswith(ActType.NONE)}
    for example in examples:
        words, frame = example.words, example.annotation.name
        if len(words) > 2 and random.random() < ROUGHENED:
            # Talk between people may hold any word of a request.
            for _ in range(1 + len(words) // 5 * (frame == "NONE.talk")):
                words = _roughen(words, random.choice(random.choice(examples).words), random)
        # A stray "um" or "the" is NONE if nothing follows, but something may well follow.
        yield words, (frames.index(frame), frame != "NONE.noise")
        if len(example.words) > 1 and random.random() < CUT_SHORT:
            beginning = example.words[: random.randrange(1, len(example.words))]
            if ending(beginning) not in endings:
                yield beginning, (NO_FRAME, False)


def _roughen(words: Words, stray: str, random: Random) -> Words:
    """One slip such as a speaker or a recogniser makes: a word added, doubled, garbled or lost."""
    at = random.randrange(len(words))
    word = words[at]
    slips = [(UNKNOWN, word), (stray, word), (word, word)] + [(UNKNOWN,), ()] * (len(words) > 4)
    return (*words[:at], *random.choice(slips), *words[at + 1 :])


class _Trainer:
    """One hidden layer over a bag of features, by Adagrad on the cross-entropy."""

    def __init__(self, is_pair: NDArray[np.bool_], frames: int, random: np.random.Generator) -> None:
        self._is_pair, self._random = is_pair, random
        self.embedding: Weights = random.standard_normal((len(is_pair), HIDDEN), np.float32) / np.float32(100)
        self.output: Weights = random.standard_normal((HIDDEN, frames + 1), np.float32) / np.float32(10)
        self._embedding_squares = np.full((len(is_pair), 1), 1e-2, np.float32)
        self._output_squares = np.full_like(self.output, 1e-2)

    def fit(self, cases: list[_Case]) -> None:
        for _ in range(EPOCHS):
            for batch in np.array_split(self._random.permutation(len(cases)), len(cases) // BATCH + 1):
                self._step([cases[number] for number in batch])

    def _step(self, cases: list[_Case]) -> None:
        rows, inputs = self._inputs(cases)
        hidden = np.maximum(inputs @ self.embedding[rows], 0)
        error = _error(hidden @ self.output, *np.array([case.label for case in cases]).T)
        for_output, for_embedding = hidden.T @ error, inputs.T @ (error @ self.output.T * (hidden > 0))
        self._output_squares += for_output**2
        self._embedding_squares[rows] += (for_embedding**2).mean(axis=1, keepdims=True)
        self.output -= RATE * for_output / np.sqrt(self._output_squares)
        self.embedding[rows] -= RATE * for_embedding / np.sqrt(self._embedding_squares[rows])

    def _inputs(self, cases: list[_Case]) -> tuple[Indices, Weights]:
        """The features in use, and who has which. Pairs are often hidden, as new sentences have new pairs."""
        present = np.concatenate([case.rows for case in cases])
        owner = np.repeat(np.arange(len(cases)), [len(case.rows) for case in cases])
        dropout = np.where(self._is_pair[present], self._random.random(len(cases))[owner] * PAIR_DROPOUT * 2, 0)
        rows, column = np.unique(present, return_inverse=True)
        inputs = np.zeros((len(cases), len(rows)), np.float32)
        inputs[owner, column] = self._random.random(len(present)) >= dropout
        return rows, inputs / np.sqrt(inputs.sum(axis=1, keepdims=True))


def _error(scores: Weights, frames: Indices, finished: Indices) -> Weights:
    """The gradient at the scores, towards labels that leave a little doubt."""
    predicted, whole = probabilities(scores)
    predicted -= DOUBT / predicted.shape[1]
    predicted[np.arange(len(frames)), frames] -= 1 - DOUBT
    return np.column_stack([predicted * (frames != NO_FRAME)[:, None], whole - (finished > 0)])
