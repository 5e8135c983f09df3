"""Words that Vosk has, to stand in a grammar for one that it lacks: "kelsey" for Kelce."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from newsdial.asr.english import English
from newsdial.asr.ngrams import Words
from newsdial.asr.phonetics import VOWELS, dictionary, features, letter_sounds, sounds_of

_ANY_VOWEL = str.maketrans(dict.fromkeys(VOWELS, "*"))
_WORDS = 50_000  # the commonest; Vosk's pronunciations of the rest are less sure to be the dictionary's
# Costs, in features that differ. Few long words are best, as the recogniser may part them at every join.
_PIECE = 1.2
_DROPPED_PHONEME = 6.0


class SoundAlikes:
    def __init__(self, english: English) -> None:
        self._english = english
        self._by_outline: dict[str, list[str]] = defaultdict(list)
        for word in english.commonest(_WORDS):
            if sound := dictionary().get(word):
                self._by_outline[sound.translate(_ANY_VOWEL)].append(word)
        self._saying = lru_cache(maxsize=20_000)(self._closest)

    def ways(self, word: str, is_acronym: bool) -> list[Words]:
        """Every way to put the word to Vosk."""
        ways: list[Words] = [(word,)] if word in self._english else [self._saying(sound) for sound in sounds_of(word)]
        return list(dict.fromkeys([*ways, self._saying(letter_sounds(word))])) if is_acronym else ways

    def _closest(self, sound: str) -> Words:
        best: list[tuple[float, Words]] = [(0.0, ())]  # for each length of the sound's beginning
        for end in range(1, len(sound) + 1):
            ways = [(best[-1][0] + _DROPPED_PHONEME, best[-1][1])]
            for start, (cost, pieces) in enumerate(best):
                ways += [(cost + more, (*pieces, piece)) for more, piece in self._pieces(sound[start:end])]
            best.append(min(ways, key=lambda way: way[0]))
        return best[-1][1]

    def _pieces(self, sound: str) -> Iterator[tuple[float, str]]:
        """Words with the same consonants, commonest first."""
        wanted = features(sound)
        for word in self._by_outline.get(sound.translate(_ANY_VOWEL), ()):
            yield _PIECE + Levenshtein.distance(wanted, features(dictionary()[word])), word
