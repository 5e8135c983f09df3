"""Confusion networks, in which every decoder here takes its words, and where one mentions a slot's values."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from heapq import nlargest
from itertools import groupby
from operator import itemgetter
from typing import Self

from newsdial.asr.confusion_network import Bin
from newsdial.slu.hvs.lexicon import LexiconEntry, Span
from newsdial.text import Words

Network = tuple[Bin, ...]

STRANGE = "?"  # the class of a run of words that training hardly saw
_FAINT = 0.005
_DIGIT = re.compile(r"\d")


def certain(words: Words) -> Network:
    return tuple(((word, 1.0),) for word in words)


def best_words(network: Network) -> Words:
    return tuple(arcs[0][0] for arcs in network if arcs[0][0])


def likeliest_paths(network: Network, count: int) -> list[tuple[Words, float]]:
    """With posteriors that sum to 1 among themselves."""
    paths: list[tuple[Words, float]] = [((), 1.0)]
    for arcs in network:
        longer: dict[Words, float] = defaultdict(float)
        for words, chance in paths:
            for word, posterior in arcs:
                longer[(*words, word) if word else words] += chance * posterior
        paths = nlargest(count, longer.items(), key=itemgetter(1))
    total = sum(chance for _, chance in paths)
    return [(words, chance / total) for words, chance in paths]


def shape(word: str) -> str:
    """Figures of one length are one word."""
    return word if word.isalpha() else _DIGIT.sub("0", word)


class Ontology:
    """A corpus's slot values, and the words that say each."""

    def __init__(self, entries: Iterable[LexiconEntry], familiar: Collection[str] = ()) -> None:
        """With `familiar` words it is open: any other words may be a value, and a value is just its words."""
        self.entries, self.familiar = list(entries), familiar
        self._named: dict[Words, list[LexiconEntry]] = defaultdict(list)
        for entry in self.entries:
            self._named[entry.form].append(entry)
        self._beginnings = {form[:length] for form in self._named for length in range(1, len(form) + 1)}

    @classmethod
    def learnt(cls, values: Iterable[tuple[str, Words]], words: Iterable[str]) -> Self:
        """What was seen only once is left out, so that training meets strange values as a test does."""
        forms = Counter((kind, tuple(map(shape, form))) for kind, form in values)
        familiar = {word for word, count in Counter(map(shape, words)).items() if count > 1}
        return cls(sorted(LexiconEntry(kind, form, "") for (kind, form), count in forms.items() if count > 1), familiar)

    @property
    def is_open(self) -> bool:
        return bool(self.familiar)

    def mentions(self, network: Network) -> list[Span]:
        """Each with the posterior of its words."""
        found = [mention for start in range(len(network)) for mention in self._from(network, start, start, (), 1.0)]
        return [*found, *self._strange(network)] if self.is_open else found

    def _from(self, network: Network, start: int, at: int, said: Words, chance: float) -> Iterator[Span]:
        for word, posterior in network[at] if at < len(network) else ():
            longer, likelihood = (*said, *word.split()), chance * posterior
            if likelihood > _FAINT and (form := tuple(map(shape, longer))) in self._beginnings:
                for entry in self._named.get(form, ()) if word else ():
                    yield Span(start, at + 1, entry.kind, entry.value or " ".join(longer), likelihood)
                yield from self._from(network, start, at + 1, longer, likelihood)

    def _strange(self, network: Network) -> Iterator[Span]:
        spoken = [(at, arcs[0][0]) for at, arcs in enumerate(network) if arcs[0][0]]
        for is_familiar, group in groupby(spoken, key=lambda placed: shape(placed[1]) in self.familiar):
            if not is_familiar:
                places, words = zip(*group, strict=True)
                yield Span(places[0], places[-1] + 1, STRANGE, " ".join(words))
