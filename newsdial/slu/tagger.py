"""Judges each word by those around it: does a new part of the turn begin here, and is the word in a slot's value?"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple, Self

import numpy as np

from newsdial.encoder import WIDTH, SentenceEncoder, load_encoder
from newsdial.slu.act_classifier import nearest
from newsdial.slu.hvs.model import END, START
from newsdial.slu.network import Inputs, Network, Weights, bags, fit, packed_index, sigmoid, unpacked_index, vectors
from newsdial.text import Words

Segmentation = tuple[Words, ...]
OPENS, IN_VALUE = 0, 1

# Set by hand; benchmarks.conversation shows the effect.
_HIDDEN, _EPOCHS, _MIN_COUNT, _DROPOUT = 32, 3, 5, 0.25
_MEANING_HIDDEN, _MEANING_EPOCHS, _VECTOR_SCALE = 128, 6, np.float32(0.15)
_WORDS_WEIGHT, _MEANING_WEIGHT = 0.5, 0.7
_PLAIN_SHARE = 0.4  # of the words that are neither, which far outnumber the others, so many are trained on
_BEAM, _FAINT = 4, 0.02  # segmentations kept, and the least share of the likeliest's chance that one must have
_REACH = 4  # words


class TaggedPart(NamedTuple):
    words: Words
    in_value: tuple[bool, ...]


@dataclass(frozen=True, eq=False)
class WordTagger:
    index: dict[str, int]  # of the features, and so of the words that it knows
    by_words: Network
    by_meaning: Network | None  # from the encoder's vectors, which know how words that training never had are used

    def tag(self, words: Words, symbols: Words, thorough: bool) -> Weights:
        """[word, OPENS or IN_VALUE]  The chance of each. `symbols` has a class or a word for each word."""
        padded = _padded(symbols, self.index)
        scores = np.array([self.by_words.of_bag(_features(padded, at), self.index) for at in range(len(words))])
        if self.by_meaning and thorough and (encoder := load_encoder()):
            scores = _WORDS_WEIGHT * scores + _MEANING_WEIGHT * self.by_meaning.of_vector(_in_context(encoder, words))
        return sigmoid(scores)

    def save(self, path: Path) -> None:
        networks = self.by_words.packed("words") | (self.by_meaning.packed("meaning") if self.by_meaning else {})
        np.savez_compressed(path, features=packed_index(self.index), **networks)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as saved:
            by_meaning = Network.unpacked(saved, "meaning") if "meaning_step" in saved else None
            return cls(unpacked_index(saved["features"]), Network.unpacked(saved, "words"), by_meaning)


def segmentations(words: Words, opens: Sequence[float]) -> list[tuple[Segmentation, float]]:
    """The likeliest ways to cut the words up, given the chance that each opens a part."""
    ways: list[tuple[tuple[int, ...], float]] = [((0,), 1.0)]
    for at, chance in enumerate(opens[1:], 1):
        ways = [way for cuts, p in ways for way in ((cuts, p * (1 - chance)), ((*cuts, at), p * chance))]
        ways = sorted(ways, key=lambda way: -way[1])[:_BEAM]
    likely = ((cuts, p) for cuts, p in ways if p >= _FAINT * ways[0][1])
    return [(tuple(words[start:end] for start, end in pairwise((*cuts, len(words)))), p) for cuts, p in likely]


def train_tagger(
    turns: Sequence[Sequence[TaggedPart]],
    for_meaning: Sequence[Sequence[TaggedPart]],
    known: Collection[str],
    symbols: Callable[[Words], Words],
) -> WordTagger:
    cases: list[set[str]] = []
    labels: list[Weights] = []
    for words, kept, wanted in _labelled(turns):
        padded = _padded(symbols(words), known)
        cases += [_features(padded, at) for at in kept]
        labels.append(wanted)
    index, inputs = bags(cases, _MIN_COUNT, _DROPOUT)
    by_words = _fitted(len(index), _HIDDEN, inputs, np.concatenate(labels), _EPOCHS)
    if not (encoder := load_encoder()):
        return WordTagger(index, by_words, None)
    seen, wanted_there = zip(
        *((_in_context(encoder, w)[kept], wanted) for w, kept, wanted in _labelled(for_meaning)), strict=True
    )
    inputs = vectors(np.concatenate(seen), _DROPOUT)
    return WordTagger(
        index, by_words, _fitted(2 * WIDTH, _MEANING_HIDDEN, inputs, np.concatenate(wanted_there), _MEANING_EPOCHS)
    )


def _labelled(turns: Sequence[Sequence[TaggedPart]]) -> Iterator[tuple[Words, list[int], Weights]]:
    """The words of each turn, those to train on, and their labels."""
    random = Random(0)
    for parts in turns:
        opens = [at == 0 and part is not parts[0] for part in parts for at in range(len(part.words))]
        labels = np.array([opens, [flag for part in parts for flag in part.in_value]], np.float32).T
        kept = [at for at, is_either in enumerate(labels.max(axis=1)) if is_either or random.random() < _PLAIN_SHARE]
        yield sum((part.words for part in parts), ()), kept, labels[kept]


def _fitted(size: int, hidden: int, inputs: Inputs, wanted: Weights, epochs: int) -> Network:
    return fit((size, hidden, 2), len(wanted), inputs, lambda scores, batch: sigmoid(scores) - wanted[batch], epochs)


def _in_context(encoder: SentenceEncoder, words: Words) -> Weights:
    """Each word's vector beside that of the word before, less what all the words of the turn share."""
    own = encoder.word_vectors(words)
    own = (own - own.mean(axis=0)) * _VECTOR_SCALE
    return np.hstack([np.vstack([np.zeros_like(own[:1]), own[:-1]]), own])


def _padded(symbols: Words, known: Collection[str]) -> Words:
    return (START,) * _REACH + tuple(nearest(symbol, known) for symbol in symbols) + (END,) * _REACH


def _features(padded: Words, at: int) -> set[str]:
    """The words around one, alone, in twos and in threes, each marked with how far off it begins."""
    window = padded[at : at + 2 * _REACH]
    found = {f"{start}:{word}" for start, word in enumerate(window)}
    found |= {f"{start}:{' '.join(window[start : start + 2])}" for start in range(1, len(window) - 2)}
    found |= {f"{start}:{' '.join(window[start : start + 3])}" for start in (_REACH - 3, _REACH - 1, _REACH)}
    return found | {window[_REACH]}
