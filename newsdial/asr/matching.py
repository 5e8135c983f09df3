"""Names by sound: stretches of what was heard that sound like one of today's names."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from newsdial.asr.hypotheses import Word
from newsdial.asr.ngrams import Words
from newsdial.asr.phonetics import features, sounds_of
from newsdial.asr.recogniser import Alternative
from newsdial.asr.subjects import Subjects

_LONGEST_STRETCH = 4  # words
_SHORTEST_SOUND = 4  # phonemes; too much else sounds like a shorter name
_FARTHEST = 0.3  # of the features may differ
_MOST_MATCHES = 24
# What the acoustic score loses for each feature that differs. A word that Vosk has was free to be heard as itself.
_COST, _COST_IF_SAYABLE = 1.0, 2.0


@dataclass(frozen=True)
class _Target:
    words: Words
    features: str
    cost: float
    prominence: float


class Matcher:
    def __init__(self, subjects: Subjects, lexicon: Container[str], fixed: frozenset[str]) -> None:
        self._fixed = fixed
        unsayable = {topic: weight for topic, weight in subjects.topics.items() if topic[0] not in lexicon}
        self._targets = [
            _Target(name, features(sound), _COST_IF_SAYABLE if all(word in lexicon for word in name) else _COST, weight)
            for name, weight in {**unsayable, **subjects.names}.items()
            for sound in _sounds(name)
            if len(sound) >= _SHORTEST_SOUND
        ]
        self._features = [target.features for target in self._targets]
        self._allowed = np.array([len(target.features) * _FARTHEST for target in self._targets])
        self._costs = np.array([target.cost for target in self._targets])
        self._priors = np.log([target.prominence for target in self._targets])

    def variants(self, paths: Sequence[Alternative]) -> Iterator[Alternative]:
        """The paths, each with a name in place of one stretch. A stretch of `fixed` words alone is left as it is."""
        places: dict[Words, list[tuple[Alternative, int]]] = {}
        for path in paths:
            for start, stretch in _stretches(path.texts):
                if not self._fixed.issuperset(stretch):
                    places.setdefault(stretch, []).append((path, start))
        for stretch, target, cost in self._matches(list(places)):
            for path, start in places[stretch][:3]:
                yield Alternative(_replaced(path.words, start, start + len(stretch), target.words), path.score - cost)

    def _matches(self, stretches: Sequence[Words]) -> Iterator[tuple[Words, _Target, float]]:
        if not (stretches and self._targets):
            return
        heard = [features(_sounds(stretch)[0]) for stretch in stretches]
        distances = cdist(heard, self._features, scorer=Levenshtein.distance, dtype=np.uint8, score_cutoff=20)
        rows, columns = np.nonzero(distances <= self._allowed)
        costs = distances[rows, columns] * self._costs[columns]
        # Explaining more of the sound is worth more, as the words that a name replaces would have had their price too.
        worth = self._priors[columns] + 2 * self._allowed[columns] - costs
        for best in np.argsort(-worth)[:_MOST_MATCHES]:
            yield stretches[rows[best]], self._targets[columns[best]], float(costs[best])


def _sounds(words: Words) -> list[str]:
    ways = [sounds_of(word) for word in words]
    return ["".join(way[n % len(way)] for way in ways) for n in range(max(map(len, ways)))]


def _stretches(words: Words) -> Iterator[tuple[int, Words]]:
    for start in range(len(words)):
        for end in range(start + 1, min(start + _LONGEST_STRETCH, len(words)) + 1):
            yield start, words[start:end]


def _replaced(words: tuple[Word, ...], start: int, end: int, name: Words) -> tuple[Word, ...]:
    return (*words[:start], *Word.spread(name, words[start].start, words[end - 1].end), *words[end:])
