"""How likely a listener is to say something, before any sound is heard. Both decoders' paths are judged by this.

Speech is a request, a direct answer, or other English. A request is a trigram chain of words and classes, and its
SUBJECT is made of today's names, runs of today's headlines and, less often, any English word.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from heapq import nlargest
from operator import itemgetter

from newsdial.asr.english import English
from newsdial.asr.ngrams import END, Ngrams, Words
from newsdial.asr.requests import HANGING, SUBJECT, Moment, Requests
from newsdial.asr.subjects import Subjects

_OTHER_ENGLISH = 0.1  # talk that is not meant for it, and requests unlike any phrasing
_BROKEN_OFF = 0.15  # the chance of a pause after a hanging word; without it, "what's on the" is heard as "on that"
_SPELLING = 0.7
_UNPHRASED = 1.0
_TRUST = 0.85  # in each order of the phrasings' n-grams

# What a subject is made of.
_NAME = 0.45
_KNOWN_NAME = 0.1
_TOPIC = 0.25
_ANY_WORD = 0.2
_TYPICAL, _FLATTENING = 1e-5, 0.7  # people ask about rarer words than they chat with
_OFFERED_WORD = 0.3
_GOES_ON = 0.3  # after each of its parts
_AS_IN_A_HEADLINE = 0.4  # when it goes on

_LONGEST_MEMBER = 5  # words
_BEAM = 4

_Chances = dict[Words, float]  # of the words so far, by the last two tokens that explain them


class Expectation:
    def __init__(self, requests: Requests, subjects: Subjects, english: English) -> None:
        self.english, self.function_words = english, requests.function_words
        self.headlines = Ngrams(dict.fromkeys(subjects.headlines, 1), 2)
        self.members: dict[Words, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        tables = [
            (SUBJECT, subjects.names, _NAME),
            (SUBJECT, subjects.known, _KNOWN_NAME),
            (SUBJECT, subjects.topics, _TOPIC),
        ]
        for kind, table, share in (*tables, *((kind, table, 1.0) for kind, table in requests.classes.items())):
            for member, weight in table.items():
                self.members[member][kind] += share * weight
        self._phrasings = Ngrams(requests.sentences, 3)
        self.following = lru_cache(maxsize=20_000)(self._following)

    def _following(self, history: Words, token: str) -> tuple[float, float]:
        """The chance that the phrasings give a token, and the share that they leave to English at large."""
        seen = self._phrasings.smoothed(history, token, 0.0, _TRUST)
        return seen, self._phrasings.smoothed(history, token, 1.0, _TRUST) - seen


class Prior:
    """The expectation at one moment. It remembers the beginnings that rival paths share."""

    def __init__(self, expectation: Expectation, moment: Moment) -> None:
        self._expected, self._moment = expectation, moment
        self._offered = Ngrams(dict.fromkeys(moment.titles, 1), 2)
        self._chances = cache(self._forward)
        self._english = cache(lambda words: math.exp(expectation.english.after(words[:-1], words[-1])))

    def score(self, words: Words) -> float:
        ended = (*words, END)
        english = math.prod(self._english(ended[: n + 1]) for n in range(len(ended)))
        paused = _BROKEN_OFF * (not HANGING.isdisjoint(words[-1:]))
        endings = self._chances(words).items()
        request = sum(chance * (paused + self._expected.following(history, END)[0]) for history, chance in endings)
        unprompted = _OTHER_ENGLISH * english + (1 - _OTHER_ENGLISH) * request
        return math.log(unprompted + self._prompted(words) + 1e-300)

    def _prompted(self, words: Words) -> float:
        letters = self._moment.letters
        spelled = letters and words and all(word in letters for word in words)
        return _SPELLING / len(letters) ** len(words) if spelled else self._moment.answers.get(words, 0.0)

    def _forward(self, words: Words) -> _Chances:
        if not words:
            return {(END, END): 1.0}
        chances: _Chances = defaultdict(float)
        for history, chance in self._chances(words[:-1]).items():
            seen, left = self._expected.following(history, words[-1])
            chances[history[1], words[-1]] += chance * (seen + _UNPHRASED * left * self._english(words))
            if history[1] == SUBJECT:
                chances[history] += chance * _GOES_ON * _AS_IN_A_HEADLINE * self._in_a_headline(*words[-2:])
        for length, kind, share in self._members(words):
            for history, chance in self._chances(words[:-length]).items():
                chances[history[1], kind] += chance * share * self._expected.following(history, kind)[0]
                if history[1] == kind == SUBJECT:
                    chances[history] += chance * share * _GOES_ON * (1 - _AS_IN_A_HEADLINE)
        return dict(nlargest(_BEAM, chances.items(), key=itemgetter(1)))

    def _members(self, words: Words) -> Iterator[tuple[int, str, float]]:
        """The members of classes that end the words: the length, the class and the share of it of each."""
        if words[-1] not in self._expected.function_words:
            in_english = (self._english(words) + math.exp(self._expected.english.word(words[-1]))) / 2
            any_word = _TYPICAL * (in_english / _TYPICAL) ** _FLATTENING
            yield 1, SUBJECT, _ANY_WORD * any_word + _OFFERED_WORD * self._offered.share((), words[-1])
        for length in range(1, min(len(words), _LONGEST_MEMBER) + 1):
            for kind, share in self._expected.members.get(words[-length:], {}).items():
                yield length, kind, share

    def _in_a_headline(self, before: str, word: str) -> float:
        return max(self._offered.share((before,), word), self._expected.headlines.share((before,), word))
