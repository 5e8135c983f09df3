"""The one set of features. Each has a value: the posterior of the words that it stands for."""

from collections import defaultdict
from collections.abc import Iterable

from newsdial.lab.ontology import Network, Ontology, shape
from newsdial.slu.hvs.lexicon import Span
from newsdial.slu.hvs.model import END, START
from newsdial.text import Words

Features = dict[str, float]
VALUE = "<value>"
_ORDER = 3
_FAINT = 0.002


def ngrams(views: Iterable[tuple[Network, float]]) -> Features:
    """Expected counts. As Henderson et al. do, the nth root of an n-gram's keeps long ones from fading."""
    counts: dict[Words, float] = defaultdict(float)
    for network, weight in views:
        for gram, count in _expected(network).items():
            counts[gram] += weight * count
    return {" ".join(gram): min(count, 1) ** (1 / len(gram)) for gram, count in counts.items() if count > _FAINT}


def _expected(network: Network) -> dict[Words, float]:
    counts: dict[Words, float] = defaultdict(float)
    histories: dict[Words, float] = {(START,): 1.0}
    for arcs in (*network, ((END, 1.0),)):
        following: dict[Words, float] = defaultdict(float)
        for word, posterior in arcs:
            for history, chance in (((), 1.0), *histories.items()) if word else histories.items():
                gram = (*history, shape(word)) if word else history
                following[gram] += chance * posterior
                counts[gram] += chance * posterior * bool(word)
        histories = {gram: chance for gram, chance in following.items() if len(gram) < _ORDER and chance > _FAINT}
    return counts


def delexicalised(network: Network, mention: Span) -> Network:
    """With one bin, of VALUE or no word, in place of the mention, so that every value of a slot looks alike."""
    value = ((VALUE, mention.probability), ("", 1 - mention.probability))
    return (*network[: mention.start], value, *network[mention.end :])


def of_bins(network: Network, ontology: Ontology) -> list[Features]:
    """For taggers: each bin's words, and the lexical classes whose values begin or go on in it."""
    described = [{f"word={shape(word)}": posterior for word, posterior in arcs} for arcs in network]
    for start, end, kind, _, posterior in ontology.mentions(network):
        for at in range(start, end):
            name = f"{'I' if at > start else 'B'}-{kind}"
            described[at][name] = max(posterior, described[at].get(name, 0))
    for features, arcs in zip(described, network, strict=True):
        features[f"letters={min(len(arcs[0][0]), 5)}"] = 1.0  # a short strange word is likely a code
    return described


def prefixed(prefix: str, features: Features) -> Features:
    return {prefix + name: value for name, value in features.items()}
