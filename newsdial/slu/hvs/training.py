"""Expectation-maximisation from a flat start, with forward-backward constrained by the abstract annotations."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from newsdial.slu.hvs.examples import Example, ExampleBatch, TrainingSet
from newsdial.slu.hvs.model import END, START, UNKNOWN, Floats, HvsModel, States

# Set by hand; benchmarks.language shows the effect.
MIN_NOVELTY = 0.02  # sampled sentences repeat themselves, so their counts overstate how much has been seen
MOVE_PRIOR = 0.002  # the share of each shift and push distribution that is spread over all possible moves
NEGLIGIBLE = 2e-5  # the background stands in for outputs rarer than this


@dataclass
class Counts:
    """Expected counts, summed over t and over the sentences."""

    shift: Floats  # [c', n]  of P(n_t = n, c_{t-1} = c' | W)
    output: Floats  # [w, c]   of P(c_t = c | W) where w_t = w
    log_likelihood: float = 0


def train(examples: Iterable[Example], iterations: int = 12) -> HvsModel:
    corpus = TrainingSet(examples)
    model, _ = next(islice(expectation_maximisation(corpus), iterations, None))
    return replace(smooth(model, expect(model, corpus), corpus.classes), reopen=corpus.reopen)


def expectation_maximisation(corpus: TrainingSet) -> Iterator[tuple[HvsModel, float]]:
    """The flat start and each model after it, unsmoothed, with its log likelihood."""
    model = flat_start(corpus)
    while True:
        counts = expect(model, corpus)
        yield model, counts.log_likelihood
        model = maximise(model, counts)


def flat_start(corpus: TrainingSet) -> HvsModel:
    states, size = corpus.states, len(corpus.vocabulary)
    output = np.full((size, len(states)), 1 / size)
    return HvsModel(states, corpus.vocabulary, *_flat_moves(states), output, np.zeros(len(states)), np.zeros(size))


def _flat_moves(states: States) -> tuple[Floats, Floats]:
    possible = states.popped >= 0
    return possible / possible.sum(axis=1, keepdims=True), 1 / np.bincount(states.base)[states.base]


def expect(model: HvsModel, corpus: TrainingSet) -> Counts:
    counts = Counts(np.zeros_like(model.shift), np.zeros_like(model.output))
    for batch in corpus.batches:
        _count(model, batch, counts)
    return counts


def _count(model: HvsModel, batch: ExampleBatch, counts: Counts) -> None:
    source, target, symbols = batch.states[:, :, None], batch.states[:, None, :], batch.symbols[:, :, None]
    emitted = model.output[symbols, target] * batch.allowed
    found = forward_backward(model.push[batch.states], model.transition(source, target), emitted, batch.weights)
    shifts = source * counts.shift.shape[1] + model.states.pops(source, target)[0]
    np.add.at(counts.shift.ravel(), shifts.ravel(), found.moves.ravel())
    np.add.at(counts.output.ravel(), (symbols * len(model.states) + target).ravel(), found.visits.ravel())
    counts.log_likelihood += found.log_likelihood


class Posteriors(NamedTuple):
    moves: Floats  # [sentence, k', k]  of P(c_{t-1} = k', c_t = k | W), summed over t
    visits: Floats  # [sentence, t, k]   P(c_t = k | W)
    log_likelihood: float


def forward_backward(first: Floats, moves: Floats, emitted: Floats, weights: Floats) -> Posteriors:
    alpha, scale = _forward(first, moves, emitted)
    emitted = _ratio(emitted, scale)
    # A sentence with too few words to push its concepts has no parse, and counts for nothing.
    weights = weights * (scale[:, -1, 0] > 0)
    beta = _backward(moves, emitted) * weights[:, None, None]
    pairs = alpha[:, :-1].transpose(0, 2, 1) @ (emitted * beta)[:, 1:] * moves
    return Posteriors(pairs, alpha * beta, float(weights[weights > 0] @ np.log(scale[weights > 0]).sum(axis=(1, 2))))


def _forward(first: Floats, moves: Floats, emitted: Floats) -> tuple[Floats, Floats]:
    """P(c_t | w_1..t), and P(w_t | w_1..t-1), by which each step is scaled."""
    alpha, scale = np.empty_like(emitted), np.empty((*emitted.shape[:2], 1))
    for t in range(emitted.shape[1]):
        joint = emitted[:, t] * ((alpha[:, t - 1, None] @ moves)[:, 0] if t else first)
        scale[:, t] = joint.sum(axis=1, keepdims=True)
        alpha[:, t] = _ratio(joint, scale[:, t])
    return alpha, scale


def _backward(moves: Floats, emitted: Floats) -> Floats:
    beta = np.ones_like(emitted)
    for t in range(emitted.shape[1] - 1, 0, -1):
        beta[:, t - 1] = (moves @ (emitted[:, t] * beta[:, t])[:, :, None])[:, :, 0]
    return beta


def maximise(model: HvsModel, counts: Counts) -> HvsModel:
    """The paper's three re-estimation formulae."""
    base, visits, output = model.states.base, counts.output.sum(axis=0), _tie_dummies(model.states, counts.output)
    return replace(
        model,
        shift=_ratio(counts.shift, counts.shift.sum(axis=1, keepdims=True)),
        push=_ratio(visits, np.bincount(base, visits)[base]),
        output=_ratio(output, output.sum(axis=0)),
    )


def _tie_dummies(states: States, output: Floats) -> Floats:
    """Pools the words of like DUMMY states, which is what drives the telling words to the concepts."""
    tied = output.copy()
    for group in states.dummies:
        tied[:, group] = output[:, group].sum(axis=1, keepdims=True)
    return tied


def smooth(model: HvsModel, counts: Counts, classes: set[str]) -> HvsModel:
    """Makes every move possible, and by Witten-Bell every word, in each state that emits plain words."""
    model = maximise(model, counts)
    seen = _tie_dummies(model.states, counts.output)
    is_word = np.array([symbol not in classes and symbol not in (START, END) for symbol in model.vocabulary])
    kinds = np.minimum(seen, 1).sum(axis=0) + 1e-9
    novelty = np.maximum(kinds / (kinds + seen.sum(axis=0)), MIN_NOVELTY) * (seen[~is_word].sum(axis=0) == 0)
    spread = np.sqrt(counts.output.sum(axis=1)) * is_word
    spread[model.vocabulary[UNKNOWN]] = spread.sum()  # half of the novel words are new to every state
    flat_shift, flat_push = _flat_moves(model.states)
    shift, push = model.shift + MOVE_PRIOR * flat_shift, model.push + MOVE_PRIOR * flat_push
    return replace(
        model,
        shift=shift / shift.sum(axis=1, keepdims=True),
        push=push / np.bincount(model.states.base, push)[model.states.base],
        output=model.output * (model.output > NEGLIGIBLE),
        novelty=novelty * (model.states.depth > 1),
        background=spread / spread.sum(),
    )


def _ratio(part: Floats, whole: Floats) -> Floats:
    return np.asarray(part / np.where(whole > 0, whole, 1))
