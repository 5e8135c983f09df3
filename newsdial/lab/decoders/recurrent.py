"""Recurrent taggers. They differ only in their cell: what one step hands on to the next."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array
from numpy.typing import NDArray
from tqdm import trange

from newsdial.lab.corpus import Chunk, Setup, bio_chunks, bio_tags
from newsdial.lab.decoders.tagging import Lesson
from newsdial.lab.features import Features, of_bins
from newsdial.lab.ontology import Network, Ontology

EMBEDDING, HIDDEN, BATCH = 64, 192, 32
# Set by hand; benchmarks.decoders shows the effect.
STEPS, MOST_EPOCHS, RATE, DECAY = 5000, 40, 4e-3, 0.05
DROPOUT, FEATURE_DROPOUT = 0.4, 0.1
_PER_BIN = 6  # features
_LENGTH_STEP = 8  # sentences are padded to a multiple of this, as each length is compiled anew
_NO_TAG = -1

Weights = dict[str, Array]


def elman(weights: Weights, hidden: Array, drive: Array) -> tuple[Array, Array]:
    """The hidden layer sees itself as it was a word ago."""
    hidden = jnp.tanh(drive + hidden @ weights["recurrent"])
    return hidden, hidden


def jordan(weights: Weights, output: Array, drive: Array) -> tuple[Array, Array]:
    """The hidden layer sees the output of a word ago."""
    hidden = jnp.tanh(drive + output @ weights["recurrent"])
    return jax.nn.softmax(hidden @ weights["output"] + weights["output bias"]), hidden


def lstm(weights: Weights, state: Array, drive: Array) -> tuple[Array, Array]:
    """Gates choose what a memory keeps, takes in and shows."""
    hidden, memory = jnp.split(state, 2, axis=-1)
    keep, take, show, news = jnp.split(drive + hidden @ weights["recurrent"], 4, axis=-1)
    memory = jax.nn.sigmoid(keep + 1) * memory + jax.nn.sigmoid(take) * jnp.tanh(news)
    hidden = jax.nn.sigmoid(show) * jnp.tanh(memory)
    return jnp.concatenate([hidden, memory], axis=-1), hidden


@dataclass(frozen=True)
class Design:
    cell: Callable[[Weights, Array, Array], tuple[Array, Array]]
    window: int

    def start(self, features: int, tags: int) -> Weights:
        driven = HIDDEN * (4 if self.cell is lstm else 1)
        shapes = {
            "embedding": (features, EMBEDDING),
            "input": ((2 * self.window + 1) * EMBEDDING, driven),
            "recurrent": (tags if self.cell is jordan else HIDDEN, driven),
            "output": (HIDDEN, tags),
        }
        random = np.random.default_rng(0)
        weights = {name: jnp.asarray(random.normal(0, 0.05, shape)) for name, shape in shapes.items()}
        return weights | {"bias": jnp.zeros(driven), "output bias": jnp.zeros(tags)}


class Batch(NamedTuple):
    features: NDArray[np.int32]  # [sentence, t, k]
    values: NDArray[np.float32]  # [sentence, t, k]
    tags: NDArray[np.int32]  # [sentence, t]


@partial(jax.jit, static_argnums=0)
def _scores(design: Design, weights: Weights, batch: Batch, key: Array | None = None) -> Array:
    """With a `key`, as in training, features and units drop out."""

    def thinned(values: Any, rate: float, place: int) -> Any:
        if key is None:
            return values
        return values * jax.random.bernoulli(jax.random.fold_in(key, place), 1 - rate, values.shape) / (1 - rate)

    bins = (weights["embedding"][batch.features] * thinned(batch.values, FEATURE_DROPOUT, 0)[..., None]).sum(axis=2)
    padded = jnp.pad(thinned(bins, DROPOUT, 1), ((0, 0), (design.window, design.window), (0, 0)))
    windows = jnp.concatenate([padded[:, at : at + bins.shape[1]] for at in range(2 * design.window + 1)], axis=-1)
    drive = (windows @ weights["input"] + weights["bias"]).swapaxes(0, 1)
    state = jnp.zeros((len(bins), len(weights["recurrent"]) * (2 if design.cell is lstm else 1)))
    _, hidden = jax.lax.scan(partial(design.cell, weights), state, drive)
    return jnp.asarray(thinned(hidden.swapaxes(0, 1), DROPOUT, 2) @ weights["output"] + weights["output bias"])


def _fitted(design: Design, weights: Weights, epoch: Callable[[], list[Batch]]) -> Weights:
    size = len(epoch())
    epochs = min(max(STEPS // size, 1), MOST_EPOCHS)
    schedule = optax.cosine_decay_schedule(RATE, epochs * size)
    optimiser = optax.chain(optax.clip_by_global_norm(1), optax.adamw(schedule, weight_decay=DECAY))

    def loss(weights: Weights, batch: Batch, key: Array) -> Any:
        each = optax.softmax_cross_entropy_with_integer_labels(_scores(design, weights, batch, key), batch.tags.clip(0))
        return (each * (batch.tags != _NO_TAG)).sum() / BATCH

    @jax.jit
    def step(weights: Weights, state: Any, batch: Batch, key: Array) -> Any:
        key, following = jax.random.split(key)
        updates, state = optimiser.update(jax.grad(loss)(weights, batch, key), state, weights)
        return optax.apply_updates(weights, updates), state, following

    state, key = optimiser.init(weights), jax.random.key(0)
    for _ in trange(epochs, desc=f"Training the {design.cell.__name__} tagger", leave=False, disable=None):
        for batch in epoch():
            weights, state, key = step(weights, state, batch, key)
    return weights


class RecurrentTagger:
    """Trained when it is made, from a label for each word."""

    def __init__(self, cell: Any, lessons: Sequence[Lesson], ontology: Ontology, setup: Setup) -> None:
        self._ontology, self._design = ontology, Design(cell, setup.window)
        described = [(of_bins(network, ontology), bio_tags(chunks, len(network))) for network, chunks in lessons]
        counts = Counter(name for bins, _ in described for features in bins for name in features)
        self._index = {name: row for row, name in enumerate(sorted(n for n, count in counts.items() if count > 1), 1)}
        self._tags = sorted({tag for _, tags in described for tag in tags})
        alike = defaultdict(list)
        for bins, tags in described:
            sentence = self._encoded(bins, tags)
            alike[len(sentence.tags)].append(sentence)
        groups = [Batch._make(map(np.array, zip(*some, strict=True))) for some in alike.values()]
        epoch = partial(_shuffled, groups, np.random.default_rng(0))
        self._weights = _fitted(self._design, self._design.start(len(self._index) + 1, len(self._tags)), epoch)

    def tag(self, network: Network, /) -> Sequence[Chunk]:
        batch = Batch._make(part[None] for part in self._encoded(of_bins(network, self._ontology), ()))
        chances = np.asarray(jax.nn.softmax(_scores(self._design, self._weights, batch)))[0, : len(network)]
        return list(bio_chunks([self._tags[tag] for tag in chances.argmax(axis=1)], chances.max(axis=1).tolist()))

    def _encoded(self, bins: Sequence[Features], tags: Sequence[str]) -> Batch:
        """One sentence. Features that training hardly saw share row 0."""
        shape = (-(-len(bins) // _LENGTH_STEP) * _LENGTH_STEP, _PER_BIN)
        encoded = Batch(np.zeros(shape, np.int32), np.zeros(shape, np.float32), np.full(shape[0], _NO_TAG, np.int32))
        for at, features in enumerate(bins):
            for k, name in enumerate(sorted(features, key=lambda name: -features[name])[:_PER_BIN]):
                encoded.features[at, k], encoded.values[at, k] = self._index.get(name, 0), features[name]
        encoded.tags[: len(tags)] = [self._tags.index(tag) for tag in tags]
        return encoded


def _shuffled(groups: Sequence[Batch], random: np.random.Generator) -> list[Batch]:
    batches = [batch for group in groups for batch in _batches(group, random)]
    return [batches[number] for number in random.permutation(len(batches))]


def _batches(group: Batch, random: np.random.Generator) -> Iterator[Batch]:
    """The last is filled up with sentences that count for nothing, so that all have one shape."""
    order = random.permutation(len(group.tags))
    for first in range(0, len(order), BATCH):
        chosen = order[first : first + BATCH]
        batch = Batch._make(part[np.resize(chosen, BATCH)] for part in group)
        batch.tags[len(chosen) :] = _NO_TAG
        yield batch


TAGGERS = {cell.__name__: partial(RecurrentTagger, cell) for cell in (elman, jordan, lstm)}
