"""Names by sound: stretches of what was heard that sound like one of today's names."""

import math
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from newsdial.asr.biasing import Requests, Subjects
from newsdial.asr.g2p import features, letter_sounds, sounds_of
from newsdial.asr.hypotheses import ScoredPath, Word
from newsdial.text import Words

# Set by hand; benchmarks.understanding shows the effect.
_LONGEST_STRETCH = 4  # words
_SHORTEST_SOUND = 3  # phonemes; too much else sounds like a shorter name
_FARTHEST = 0.4  # of the features may differ
_MOST_DIFFERENCES = 10
_MOST_MATCHES = 24
_PLACES = 2  # how many of the paths that hold a stretch get the name
# What the acoustic score loses for each feature that differs. A word that Vosk has was free to be heard as itself.
_COST = 1.5
_COST_IF_SAYABLE = 3.5
_GUESSWORK = 1.5  # and for being estimated at all
_WORTH_OF_A_FEATURE = 0.4  # the words that a name replaces had their price too, and more of them a higher one


@dataclass(frozen=True)
class _Target:
    words: Words
    features: str
    cost: float
    prominence: float


class PhoneticMatcher:
    """Holds the sounds of one edition's names. It never changes, so any thread may use it."""

    def __init__(self, requests: Requests, subjects: Subjects, lexicon: Container[str]) -> None:
        self._function_words = requests.function_words
        self._targets = list(_targets(requests, subjects, lexicon))
        self._features = [target.features for target in self._targets]
        lengths = np.array([len(target.features) for target in self._targets])
        self._allowed = np.minimum(lengths * _FARTHEST, _MOST_DIFFERENCES).astype(np.uint8)
        self._costs = np.array([target.cost for target in self._targets])
        self._worth = (
            np.array([math.log(target.prominence) for target in self._targets]) + _WORTH_OF_A_FEATURE * lengths
        )

    def variants(self, paths: Sequence[ScoredPath]) -> Iterator[ScoredPath]:
        """The paths, each with a name in place of one stretch, and with the score that it would then have."""
        places: dict[Words, list[tuple[ScoredPath, int]]] = {}
        for path in paths:
            for start, stretch in _stretches(path.texts):
                if not self._function_words.issuperset(stretch):
                    places.setdefault(stretch, []).append((path, start))
        for stretch, name, cost in self._matches(list(places)):
            for path, start in places[stretch][:_PLACES]:
                yield ScoredPath(
                    _replaced(path.words, start, start + len(stretch), name), path.score - cost - _GUESSWORK
                )

    def _matches(self, stretches: Sequence[Words]) -> list[tuple[Words, Words, float]]:
        heard = [features(_sounds(stretch)[0]) for stretch in stretches]
        distances = cdist(
            heard, self._features, scorer=Levenshtein.distance, dtype=np.uint8, score_cutoff=_MOST_DIFFERENCES
        )
        rows, columns = np.nonzero(distances <= self._allowed)
        costs = distances[rows, columns] * self._costs[columns]
        best = np.argsort(costs - self._worth[columns])[: 3 * _MOST_MATCHES]
        found = ((stretches[rows[n]], self._targets[columns[n]].words, float(costs[n])) for n in best)
        # A stretch that already holds the name has nothing to gain but the loss of its other words.
        return [(stretch, name, cost) for stretch, name, cost in found if not set(name) <= set(stretch)][:_MOST_MATCHES]


def _targets(requests: Requests, subjects: Subjects, lexicon: Container[str]) -> Iterator[_Target]:
    unsayable = {topic: weight for topic, weight in subjects.topics.items() if topic[0] not in lexicon}
    for name, weight in {**unsayable, **requests.classes.get("MAGAZINE", {}), **subjects.names}.items():
        cost = _COST_IF_SAYABLE if all(word in lexicon for word in name) else _COST
        spelled = [letter_sounds(name[0])] if len(name) == 1 and name[0] in subjects.acronyms else []
        for sound in dict.fromkeys([*_sounds(name), *spelled]):
            if len(sound) >= _SHORTEST_SOUND:
                yield _Target(name, features(sound), cost, weight)


def _sounds(words: Words) -> list[str]:
    ways = [sounds_of(word) for word in words]
    return ["".join(way[n % len(way)] for way in ways) for n in range(max(map(len, ways)))]


def _stretches(words: Words) -> Iterator[tuple[int, Words]]:
    for start in range(len(words)):
        for end in range(start + 1, min(start + _LONGEST_STRETCH, len(words)) + 1):
            yield start, words[start:end]


def _replaced(words: tuple[Word, ...], start: int, end: int, name: Words) -> tuple[Word, ...]:
    return (*words[:start], *Word.spread(name, words[start].start, words[end - 1].end), *words[end:])
