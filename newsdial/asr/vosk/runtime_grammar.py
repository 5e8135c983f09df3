"""Vosk's runtime grammar: sentences, from which it estimates a bigram model. OOV words enter as sound-alikes."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, chain, islice, pairwise

from rapidfuzz.distance import Levenshtein

from newsdial.asr.biasing import SUBJECT, Requests, Subjects, TurnBias
from newsdial.asr.domain_lm import END, Ngrams
from newsdial.asr.g2p import VOWELS, dictionary, features, letter_sounds, sounds_of
from newsdial.asr.hypotheses import UNKNOWN, ScoredPath, Word
from newsdial.asr.vosk.ngram_fst import NgramFst
from newsdial.text import Words

_ANY_VOWEL = str.maketrans(dict.fromkeys(VOWELS, "*"))
# Set by hand; benchmarks.understanding shows the effect.
_CANDIDATES = 50_000  # the commonest; Vosk's pronunciations of the rest are less sure to be the dictionary's
# Costs, in features that differ. Few long words are best, as the recogniser may part them at every join.
_PIECE = 1.2
_DROPPED_PHONEME = 6.0

_COMMON_WORDS = 1000  # so that a turn of phrase that no sample has is not forced onto names
_SAMPLE_STEP = 4  # a bigram model needs fewer of the samples than the class model does, and is built more often
# Repeating a sentence weights it.
_NAME_COPIES = 4000  # shared among today's names, beyond the one that each has
_UNKNOWN_COPIES = 50
_ANSWER_COPIES = 1000
_LETTER_COPIES = 100
_DISCOUNT = 0.5  # Vosk gives half of each word's probability to what it has seen follow, and half to any word


class SoundAlikes:
    """Spells a word that Vosk lacks as a run of words that it has, such as "core vat ski"."""

    def __init__(self, english: NgramFst) -> None:
        self._english = english
        self._by_outline: dict[str, list[str]] = defaultdict(list)
        for word in english.commonest(_CANDIDATES):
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


def background(english: NgramFst) -> Counter[Words]:
    """Somewhere for stray speech to go."""
    return Counter({(word,): 1 for word in english.commonest(_COMMON_WORDS)} | {(UNKNOWN,): _UNKNOWN_COPIES})


def about(requests: Requests, subjects: Subjects) -> Counter[Words]:
    sentences = Counter(_filled(requests, subjects))
    sentences.update({name: 1 + round(weight * _NAME_COPIES) for name, weight in subjects.names.items()})
    sentences.update(chain(subjects.known, subjects.topics, subjects.headlines, *requests.classes.values()))
    return sentences


def prompted_by(turn: TurnBias) -> Counter[Words]:
    sentences = Counter({answer: round(chance * _ANSWER_COPIES) for answer, chance in turn.answers.items()})
    return sentences + Counter(turn.titles) + Counter({(letter,): _LETTER_COPIES for letter in turn.letters})


def _filled(requests: Requests, subjects: Subjects) -> Iterator[Words]:
    chance = random.Random(0)
    tables = {**requests.classes, SUBJECT: {**subjects.topics, **subjects.names} or subjects.known}
    odds = {kind: (list(table), list(accumulate(table.values()))) for kind, table in tables.items() if table}

    def fill(token: str) -> Words:
        return chance.choices(odds[token][0], cum_weights=odds[token][1])[0] if token in odds else (token,)

    for sentence in islice(Counter(requests.sentences).elements(), 0, None, _SAMPLE_STEP):
        yield tuple(chain.from_iterable(map(fill, sentence)))


class RuntimeGrammar:
    """One set of sentences in Vosk's own words, with the bigram scores that Vosk will give them."""

    def __init__(self, sentences: Mapping[Words, int], alikes: SoundAlikes, acronyms: frozenset[str]) -> None:
        ways = {word: alikes.ways(word, word in acronyms) for word in dict.fromkeys(chain.from_iterable(sentences))}
        self.vocabulary = frozenset(ways)
        # A single word that is here in its own right, as "two" is beside "2", stays itself.
        self._stands_for = {
            way: word for word in reversed(ways) for way in ways[word] if len(way) > 1 or not ways.keys() & way
        }
        sayable = _sayable(sentences, ways)
        self._bigrams = Ngrams(sayable, 2)
        self.sentences = tuple(chain.from_iterable([" ".join(words)] * count for words, count in sayable.items()))

    def score(self, words: Sequence[str]) -> float:
        """The log probability that Vosk gives the words. It starts a sentence as if it had backed off."""
        share, ended = self._bigrams.share, (*words, END)
        steps = (max(share((before,), word), _DISCOUNT * share((), word)) for before, word in pairwise(ended))
        return sum(math.log(_DISCOUNT * step) for step in (share((), ended[0]), *steps))

    def restored(self, paths: Iterable[ScoredPath]) -> list[ScoredPath]:
        """With their sound-alikes turned back into the words that they stand for."""
        return [ScoredPath(tuple(self._restored(path.words)), path.score) for path in paths]

    def _restored(self, words: tuple[Word, ...]) -> Iterator[Word]:
        while words:
            runs = (tuple(word.text for word in words[:length]) for length in range(min(len(words), 6), 0, -1))
            run = next((run for run in runs if run in self._stands_for), (words[0].text,))
            yield Word(self._stands_for.get(run, run[0]), words[0].start, words[len(run) - 1].end)
            words = words[len(run) :]


def _sayable(sentences: Mapping[Words, int], ways: Mapping[str, Sequence[Words]]) -> Counter[Words]:
    """The sentences in Vosk's own words, and again for each further way of saying a word in them."""
    sayable: Counter[Words] = Counter()
    for sentence, count in sentences.items():
        choices = [ways[word] for word in sentence]
        for n in range(max(map(len, choices), default=0)):
            sayable[tuple(piece for way in choices for piece in way[n % len(way)])] += count
    del sayable[()]
    return sayable
