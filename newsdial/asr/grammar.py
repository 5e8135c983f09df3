"""Vosk's runtime grammar: sentences, from which it estimates a bigram model."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain, islice, pairwise

from newsdial.asr.english import English
from newsdial.asr.hypotheses import Word
from newsdial.asr.ngrams import END, Ngrams, Words
from newsdial.asr.recogniser import UNKNOWN, Alternative
from newsdial.asr.requests import SUBJECT, Moment, Requests
from newsdial.asr.soundalikes import SoundAlikes
from newsdial.asr.subjects import Subjects

_COMMON_WORDS = 1000  # so that a turn of phrase that no sample has is not forced onto names
_SAMPLE_STEP = 4  # a bigram model needs fewer of the samples than the expectation does, and is built more often
# Repeating a sentence weights it.
_NAME_COPIES = 4000  # shared among today's names, beyond the one that each has
_UNKNOWN_COPIES = 50
_ANSWER_COPIES = 1000
_LETTER_COPIES = 100
_DISCOUNT = 0.5  # Vosk gives half of each word's probability to what it has seen follow, and half to any word


def background(english: English) -> Counter[Words]:
    """Somewhere for stray speech to go."""
    return Counter({(word,): 1 for word in english.commonest(_COMMON_WORDS)} | {(UNKNOWN,): _UNKNOWN_COPIES})


def about(requests: Requests, subjects: Subjects) -> Counter[Words]:
    sentences = Counter(_filled(requests, subjects))
    sentences.update({name: 1 + round(weight * _NAME_COPIES) for name, weight in subjects.names.items()})
    sentences.update(chain(subjects.known, subjects.topics, subjects.headlines, *requests.classes.values()))
    return sentences


def prompted_by(moment: Moment) -> Counter[Words]:
    sentences = Counter({answer: round(chance * _ANSWER_COPIES) for answer, chance in moment.answers.items()})
    return sentences + Counter(moment.titles) + Counter({(letter,): _LETTER_COPIES for letter in moment.letters})


def _filled(requests: Requests, subjects: Subjects) -> Iterator[Words]:
    chance = random.Random(0)
    tables = {**requests.classes, SUBJECT: {**subjects.topics, **subjects.names} or subjects.known}
    odds = {kind: (list(table), list(accumulate(table.values()))) for kind, table in tables.items() if table}

    def fill(token: str) -> Words:
        return chance.choices(odds[token][0], cum_weights=odds[token][1])[0] if token in odds else (token,)

    for sentence in islice(Counter(requests.sentences).elements(), 0, None, _SAMPLE_STEP):
        yield tuple(chain.from_iterable(map(fill, sentence)))


class Grammar:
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

    def restored(self, paths: Iterable[Alternative]) -> list[Alternative]:
        """With their sound-alikes turned back into the words that they stand for."""
        return [Alternative(tuple(self._restored(path.words)), path.score) for path in paths]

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
