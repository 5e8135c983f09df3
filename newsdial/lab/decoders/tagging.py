"""Makes a decoder of any tagger: its chunks fill the slots, and TAN finds the act from their concepts and the words."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Protocol

from newsdial.lab.corpus import ActLabel, Chunk, Corpus, Decoded, Heard, Pair, Setup, kind_of
from newsdial.lab.decoders.tan import Tan
from newsdial.lab.features import ngrams
from newsdial.lab.ontology import Network, Ontology, best_words

_PRESENT = 0.4  # the posterior from which TAN takes words to have been said


class Lesson(NamedTuple):
    network: Network
    chunks: Sequence[Chunk]


class Tagger(Protocol):
    def tag(self, network: Network, /) -> Sequence[Chunk]: ...


Training = Callable[[Sequence[Lesson], Ontology, Setup], Tagger]


class TaggingDecoder:
    """Trains the tagger and the act classifier when it is made."""

    def __init__(self, train: Training, corpus: Corpus, setup: Setup) -> None:
        self._setup, self._ontology = setup, corpus.values()
        networks = [utterance.heard.views(setup.input)[0][0] for utterance in corpus.train]
        lessons = [Lesson(n, u.chunks_in(n, self._ontology)) for n, u in zip(networks, corpus.train, strict=True)]
        self._tagger = train([lesson for lesson in lessons if lesson.network], self._ontology, setup)
        evidence = [self._evidence(u.heard, *lesson) for u, lesson in zip(corpus.train, lessons, strict=True)]
        self._tan = Tan(evidence, [utterance.act for utterance in corpus.train])

    def decode(self, heard: Heard, /) -> Decoded:
        acts: dict[ActLabel, float] = defaultdict(float)
        pairs: dict[Pair, float] = defaultdict(float)
        for network, weight in heard.views(self._setup.input):
            chunks = self._tagger.tag(network) if network else ()
            for act, chance in self._tan.classify(self._evidence(heard, network, chunks)).items():
                acts[act] += weight * chance
            for pair, chance in (filled for chunk in chunks for filled in self._filled(chunk, network)):
                pairs[pair] = min(pairs[pair] + weight * chance, 1)
        return Decoded(acts, pairs)

    def _filled(self, chunk: Chunk, network: Network) -> Iterator[tuple[Pair, float]]:
        """In a closed ontology, the values that the chunk's bins mention share its probability."""
        bins = network[chunk.start : chunk.end]
        if self._ontology.is_open:
            yield Pair(chunk.slot, " ".join(best_words(bins))), chunk.probability
            return
        rivals = [mention for mention in self._ontology.mentions(bins) if mention.symbol == kind_of(chunk.slot)]
        rivals = [rival for rival in rivals if rival.end - rival.start == max(r.end - r.start for r in rivals)]
        for rival in rivals:
            share = rival.probability / sum(other.probability for other in rivals)
            yield Pair(chunk.slot, rival.value), chunk.probability * share

    def _evidence(self, heard: Heard, network: Network, chunks: Sequence[Chunk]) -> set[str]:
        """The concepts, and the words and pairs of words, with each value replaced by its class."""
        for chunk in sorted(chunks, reverse=True):
            network = (*network[: chunk.start], ((f"<{kind_of(chunk.slot)}>", 1.0),), *network[chunk.end :])
        said = {gram for gram, value in ngrams([(network, 1)]).items() if gram.count(" ") < 2 and value > _PRESENT}
        return {*said, *(f"concept {chunk.slot}" for chunk in chunks), *self._setup.context_of(heard)}
