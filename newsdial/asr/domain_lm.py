"""The domain language model: how likely a listener is to say some words, before any sound is heard.

    P(W)  =  _OTHER_ENGLISH P_english(W)  +  (1 - _OTHER_ENGLISH) P_request(W)  +  P_answer(W)

P_request is a class-based trigram model, counted from sampled phrasings. Its tokens are words and classes, and a class
emits one of its members. The forward algorithm sums over the ways to divide the words into tokens. The open class
SUBJECT is a chain of parts: today's names, other known names, today's words, or any English word.

P_answer is the chance that the dialogue gives W as a direct answer, such as "yes" after a question.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from heapq import nlargest
from operator import itemgetter
from typing import Protocol

from newsdial.asr.biasing import HANGING, SUBJECT, Requests, Subjects, TurnBias
from newsdial.text import Words

END = ""

# These are estimates, checked on the tuning half of benchmarks.understanding. A search over them gained nothing.
_OTHER_ENGLISH = 0.1  # P(talk that is not meant for it, or a request unlike any phrasing)
_BROKEN_OFF = 0.15  # P(a pause | a hanging word); without it, "what's on the" is heard as "on that"
_SPELLING = 0.7  # P(letters | a spelling was asked for)
_TRUST = 0.85  # the interpolation weight of each order of n-gram
# P(the kind of a subject's part):
_NAME, _KNOWN_NAME, _TOPIC, _ANY_WORD = 0.45, 0.1, 0.25, 0.2
_OFFERED_WORD = 0.3  # added for a word of a title that is on offer
_TYPICAL, _FLATTENING = 1e-5, 0.7  # people ask about rarer words than they chat with, so P(word) is drawn to this
_GOES_ON = 0.3  # P(a subject has another part)
_AS_IN_A_HEADLINE = 0.4  # P(that part is the next word of a headline)

_LONGEST_MEMBER = 5  # words
_BEAM = 4  # histories kept after each word

_Forward = dict[Words, float]  # P(the words so far, and that these are their last two tokens)


class BackgroundLM(Protocol):
    """English at large. Scores are natural logs of probabilities."""

    def word(self, word: str) -> float: ...

    def after(self, history: Sequence[str], word: str) -> float:
        """`history` runs from the start of the sentence, and the word END is its end."""


class Ngrams:
    """Counts of what follows what, up to some order."""

    def __init__(self, sentences: Mapping[Words, float], order: int) -> None:
        self._counts: dict[Words, Counter[str]] = {}
        for sentence, weight in sentences.items():
            padded = (END,) * (order - 1) + sentence + (END,)
            for at in range(order - 1, len(padded)):
                for start in range(at - order + 1, at + 1):
                    history = padded[start:at]
                    if history not in self._counts:
                        self._counts[history] = Counter()
                    self._counts[history][padded[at]] += weight  # type: ignore[assignment]
        self._totals = {history: counts.total() for history, counts in self._counts.items()}

    def share(self, history: Words, word: str) -> float:
        """How often `word` follows `history`, unsmoothed."""
        return self._counts[history][word] / self._totals[history] if history in self._counts else 0.0

    def smoothed(self, history: Words, word: str, unseen: float, trust: float) -> float:
        """Each longer history that has been seen takes `trust` of the probability from the shorter ones."""
        probability = unseen
        for start in reversed(range(len(history) + 1)):
            if history[start:] in self._counts:
                probability += trust * (self.share(history[start:], word) - probability)
        return probability


class ClassLM:
    """The counts and class members of one edition. They never change, so any thread may read them."""

    def __init__(self, requests: Requests, subjects: Subjects, english: BackgroundLM) -> None:
        self.english, self.function_words = english, requests.function_words
        self.headlines = Ngrams(dict.fromkeys(subjects.headlines, 1), 2)
        self.members: dict[Words, dict[str, float]] = defaultdict(lambda: defaultdict(float))  # P(member | class)
        tables = [
            (SUBJECT, subjects.names, _NAME),
            (SUBJECT, subjects.known, _KNOWN_NAME),
            (SUBJECT, subjects.topics, _TOPIC),
            *((kind, table, 1.0) for kind, table in requests.classes.items()),
        ]
        for kind, table, share in tables:
            for member, weight in table.items():
                self.members[member][kind] += share * weight
        self._phrasings = Ngrams(requests.sentences, 3)
        self.following = lru_cache(maxsize=20_000)(self._following)

    def _following(self, history: Words, token: str) -> tuple[float, float]:
        """P(token | history) by the phrasings, and the probability that they leave to English at large."""
        seen = self._phrasings.smoothed(history, token, 0.0, _TRUST)
        return seen, self._phrasings.smoothed(history, token, 1.0, _TRUST) - seen


class TurnLM:
    """The class model at one turn. It remembers the beginnings that rival paths share."""

    def __init__(self, lm: ClassLM, turn: TurnBias) -> None:
        self._lm, self._turn = lm, turn
        self._offered = Ngrams(dict.fromkeys(turn.titles, 1), 2)
        self._forward = cache(self._extended)
        self._last_in_english = cache(lambda words: math.exp(lm.english.after(words[:-1], words[-1])))

    def score(self, words: Words) -> float:
        """log P(W)"""
        ended = (*words, END)
        english = math.prod(self._last_in_english(ended[: n + 1]) for n in range(len(ended)))
        unprompted = _OTHER_ENGLISH * english + (1 - _OTHER_ENGLISH) * self._as_request(words)
        return math.log(unprompted + self._as_answer(words) + 1e-300)

    def _as_request(self, words: Words) -> float:
        broken_off = _BROKEN_OFF if words and words[-1] in HANGING else 0.0
        endings = self._forward(words).items()
        return math.fsum(chance * (broken_off + self._lm.following(history, END)[0]) for history, chance in endings)

    def _as_answer(self, words: Words) -> float:
        letters = self._turn.letters
        if words and all(word in letters for word in words):
            return _SPELLING / math.pow(len(letters), len(words))
        return self._turn.answers.get(words, 0.0)

    def _extended(self, words: Words) -> _Forward:
        if not words:
            return {(END, END): 1.0}
        forward: _Forward = defaultdict(float)
        for history, chance in (*self._ending_in_a_word(words), *self._ending_in_a_member(words)):
            forward[history] += chance
        return dict(nlargest(_BEAM, forward.items(), key=itemgetter(1)))

    def _ending_in_a_word(self, words: Words) -> Iterator[tuple[Words, float]]:
        """The last word is a token itself, or it carries a subject on as some headline does."""
        for history, chance in self._forward(words[:-1]).items():
            phrased, left_to_english = self._lm.following(history, words[-1])
            yield (history[1], words[-1]), chance * (phrased + left_to_english * self._last_in_english(words))
            if history[1] == SUBJECT:
                yield history, chance * _GOES_ON * _AS_IN_A_HEADLINE * self._in_a_headline(*words[-2:])

    def _ending_in_a_member(self, words: Words) -> Iterator[tuple[Words, float]]:
        """The last words are a member of a class, which is a new token or another part of a subject."""
        for length, kind, emission in self._members(words):
            for history, chance in self._forward(words[:-length]).items():
                yield (history[1], kind), chance * emission * self._lm.following(history, kind)[0]
                if history[1] == kind == SUBJECT:
                    yield history, chance * emission * _GOES_ON * (1 - _AS_IN_A_HEADLINE)

    def _members(self, words: Words) -> Iterator[tuple[int, str, float]]:
        """The members that end the words: the length, the class and P(member | class) of each."""
        if words[-1] not in self._lm.function_words:
            in_english = (self._last_in_english(words) + math.exp(self._lm.english.word(words[-1]))) / 2
            flattened = _TYPICAL * (in_english / _TYPICAL) ** _FLATTENING
            yield 1, SUBJECT, _ANY_WORD * flattened + _OFFERED_WORD * self._offered.share((), words[-1])
        for length in range(1, min(len(words), _LONGEST_MEMBER) + 1):
            for kind, emission in self._lm.members.get(words[-length:], {}).items():
                yield length, kind, emission

    def _in_a_headline(self, before: str, word: str) -> float:
        return max(self._offered.share((before,), word), self._lm.headlines.share((before,), word))
