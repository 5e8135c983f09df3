"""Errors like a recogniser's, for training on."""

from collections.abc import Collection
from functools import cache
from random import Random

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import extract

from newsdial.asr.g2p import dictionary, features
from newsdial.slu.lexical_classes import words_in_file
from newsdial.text import Words

_WORD_ERRORS = 0.15


class Mishearing:
    """Mostly a word of the vocabulary that sounds much the same, and sometimes a small word more or fewer."""

    def __init__(self, vocabulary: Collection[str], random: Random) -> None:
        self._sounds = {word: features(dictionary()[word]) for word in sorted(vocabulary) if word in dictionary()}
        self._small = sorted(word for word in words_in_file("function-words.txt") if len(word) <= 3)
        self._random, self._alike = random, cache(self._nearest)

    def heard(self, word: str) -> Words:
        random = self._random
        if random.random() > _WORD_ERRORS:
            return (word,)
        other = (random.choice(self._alike(word)),)
        return random.choice([other, other, (random.choice(self._small), word), () if word in self._small else other])

    def _nearest(self, word: str) -> list[str]:
        found = extract(features(dictionary().get(word, "")), self._sounds, scorer=Levenshtein.distance, limit=6)
        return [other for _, _, other in found]
