"""The one scorer: F and item-level cross entropy (ICE) as the lecture defines them, and their intervals."""

import math
import time
from collections.abc import Hashable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from newsdial.lab.corpus import Corpus, Decoded, Labelled, Setup
from newsdial.lab.decoders import train

FLOOR = 1e-3  # of the probability given to the truth, as in the DSTC scorer; without one a miss costs infinity
_RESAMPLES = 1000


class Marked(NamedTuple):
    """One utterance's concepts."""

    reference: Set[Hashable]
    top: Set[Hashable]
    chances: Mapping[Hashable, float]

    @property
    def matched(self) -> int:
        return len(self.reference & self.top)

    @property
    def size(self) -> int:
        return len(self.reference) + len(self.top)

    @property
    def f(self) -> float:
        return 2 * self.matched / self.size if self.size else 1.0

    @property
    def ice(self) -> float:
        """The lecture's formula, with the minus sign that it lacks."""
        truths = [self.chances.get(concept, 0) for concept in self.reference]
        truths += [1 - chance for concept, chance in self.chances.items() if concept not in self.reference]
        return -sum(math.log(min(max(truth, FLOOR), 1)) for truth in truths) / (1 + len(self.reference))


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def ratio(cls, parts: Sequence[float], wholes: Sequence[float] = ()) -> Self:
        """Of two sums, with a 95% bootstrap interval. With no `wholes` it is a mean."""
        rows: NDArray[np.float64] = np.column_stack([parts, wholes or np.ones(len(parts))]).astype(float)
        drawn = np.random.default_rng(0).multinomial(len(rows), np.full(len(rows), 1 / len(rows)), _RESAMPLES)
        sums = np.vstack([rows.sum(axis=0), drawn @ rows])
        ratios = sums[:, 0] / np.maximum(sums[:, 1], 1)
        return cls(float(ratios[0]), *np.percentile(ratios[1:], [2.5, 97.5]).tolist())

    def __str__(self) -> str:
        return f"{self.value:.3f} ± {(self.high - self.low) / 2:.3f}"


@dataclass(frozen=True)
class Scores:
    pooled_f: Estimate  # over all the concepts of all the utterances
    mean_f: Estimate  # the lecture's, averaged over the utterances
    ice: Estimate

    @classmethod
    def of(cls, marked: Sequence[Marked]) -> Self:
        return cls(
            Estimate.ratio([2 * one.matched for one in marked], [one.size for one in marked]),
            Estimate.ratio([one.f for one in marked]),
            Estimate.ratio([one.ice for one in marked]),
        )


@dataclass(frozen=True)
class Evaluation:
    marked: list[Marked]  # in the order of the test set
    scores: Scores
    act_accuracy: Estimate
    training_seconds: float
    milliseconds: float  # to decode one utterance


def evaluate(name: str, corpus: Corpus, setup: Setup) -> Evaluation:
    began = time.perf_counter()
    decoder = train(name, corpus, setup)
    trained = time.perf_counter()
    decoded = [
        decoder.decode(utterance.heard) for utterance in tqdm(corpus.test, "Decoding", leave=False, disable=None)
    ]
    milliseconds = 1000 * (time.perf_counter() - trained) / len(decoded)
    results = list(zip(corpus.test, decoded, strict=True))
    marked = [mark(utterance, found, corpus.scores_acts) for utterance, found in results]
    accuracy = Estimate.ratio([utterance.act == found.best_act for utterance, found in results])
    return Evaluation(marked, Scores.of(marked), accuracy, trained - began, milliseconds)


def mark(utterance: Labelled, decoded: Decoded, with_acts: bool) -> Marked:
    chances: dict[Hashable, float] = dict(decoded.pairs.items())
    if not with_acts:
        return Marked(utterance.pairs, decoded.best_pairs, chances)
    for act, chance in decoded.acts.items():
        chances.update({concept: chances.get(concept, 0) + chance for concept in act})
    return Marked({*utterance.act, *utterance.pairs}, {*decoded.best_act, *decoded.best_pairs}, chances)
