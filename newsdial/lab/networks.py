"""Word confusion networks, the form in which every decoder here takes its words."""

from collections import defaultdict
from heapq import nlargest
from operator import itemgetter

from newsdial.asr.network import Bin
from newsdial.slu.hvs.lexicon import Words

Network = tuple[Bin, ...]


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
