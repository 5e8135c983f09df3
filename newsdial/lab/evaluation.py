"""Trains a decoder on a corpus and scores it."""

import time
from collections.abc import Hashable
from dataclasses import dataclass

from tqdm import tqdm

from newsdial.lab.corpus import Corpus, Utterance
from newsdial.lab.decoders import train
from newsdial.lab.decoders.interface import Decoded, Setup
from newsdial.lab.scoring import Estimate, Marked, Scores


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


def mark(utterance: Utterance, decoded: Decoded, with_acts: bool) -> Marked:
    chances: dict[Hashable, float] = dict(decoded.pairs.items())
    if not with_acts:
        return Marked(utterance.pairs, decoded.best_pairs, chances)
    for act, chance in decoded.acts.items():
        chances.update({concept: chances.get(concept, 0) + chance for concept in act})
    return Marked({*utterance.act, *utterance.pairs}, {*decoded.best_act, *decoded.best_pairs}, chances)
