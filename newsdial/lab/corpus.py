"""The one corpus type that every decoder learns from and is scored on, and what a decoder takes and gives."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Protocol, Self

from newsdial.lab.ontology import Network, Ontology, certain
from newsdial.text import Words

Input = Literal["top", "nbest", "cnet"]
# The concepts that no words stand for, such as ("bye", "thankyou") or ("atis_airfare",).
ActLabel = tuple[str, ...]
_TUNING_SHARE = 6


class Pair(NamedTuple):
    slot: str  # roles, then the lexical class: toloc.city_name
    value: str


class Chunk(NamedTuple):
    """The words or bins from `start` up to `end` fill a slot."""

    start: int
    end: int
    slot: str
    probability: float = 1


@dataclass(frozen=True)
class Heard:
    """All that a decoder may see."""

    nbest: tuple[tuple[Words, float], ...]
    network: Network
    context: tuple[str, ...] = ()  # features of the last system act

    @classmethod
    def typed(cls, words: Words) -> Self:
        return cls(((words, 1.0),), certain(words))

    def views(self, chosen: Input) -> list[tuple[Network, float]]:
        """Each kind of input as weighted networks. A hypothesis is a network with one word in each bin."""
        if chosen == "cnet":
            return [(self.network, 1.0)]
        paths = self.nbest[:1] if chosen == "top" else self.nbest
        total = sum(posterior for _, posterior in paths)
        return [(certain(words), posterior / total) for words, posterior in paths]


@dataclass(frozen=True)
class Labelled:
    heard: Heard
    transcript: Words
    act: ActLabel
    pairs: frozenset[Pair]
    chunks: tuple[Chunk, ...] | None = None  # where the corpus marks the words of each slot

    @classmethod
    def marked(cls, words: Words, act: ActLabel, chunks: Sequence[Chunk]) -> Self:
        pairs = frozenset(Pair(chunk.slot, " ".join(words[chunk.start : chunk.end])) for chunk in chunks)
        return cls(Heard.typed(words), words, act, pairs, tuple(chunks))

    def chunks_in(self, network: Network, ontology: Ontology) -> Sequence[Chunk]:
        """Where no words are marked, a slot's are those that name its value."""
        if self.chunks is not None:
            return self.chunks
        slots = {(kind_of(pair.slot), pair.value): pair.slot for pair in self.pairs}
        found = sorted(ontology.mentions(network), key=lambda mention: -mention.probability)
        named = ((mention, slots.pop((mention.symbol, mention.value), None)) for mention in found)
        return sorted(Chunk(mention.start, mention.end, slot) for mention, slot in named if slot)


@dataclass(frozen=True)
class Corpus:
    name: str
    train: Sequence[Labelled]
    test: Sequence[Labelled]
    ontology: Ontology | None = None  # if the corpus comes with one
    scores_acts: bool = True  # ATIS is scored on its slots alone

    def for_tuning(self) -> Self:
        """With the end of the training set in place of the test set."""
        cut = len(self.train) - len(self.train) // _TUNING_SHARE
        return replace(self, train=self.train[:cut], test=self.train[cut:])

    def values(self) -> Ontology:
        """The corpus's own ontology, or one of the values in its training set."""
        if self.ontology:
            return self.ontology
        said = ((kind_of(slot), tuple(value.split())) for utterance in self.train for slot, value in utterance.pairs)
        return Ontology.learnt(said, (word for utterance in self.train for word in utterance.transcript))


def kind_of(slot: str) -> str:
    return slot.rpartition(".")[2]


def bio_tags(chunks: Sequence[Chunk], length: int) -> list[str]:
    tags = ["O"] * length
    for start, end, slot, _ in chunks:
        tags[start:end] = [f"B-{slot}", *[f"I-{slot}"] * (end - start - 1)]
    return tags


def bio_chunks(tags: Sequence[str], chances: Sequence[float] = ()) -> Iterator[Chunk]:
    """A stray I tag begins a chunk. A chunk is as likely as its tags are on average."""
    start = 0
    for end, (tag, following) in enumerate(zip(tags, [*tags[1:], "O"], strict=False), 1):
        if tag == "O":
            start = end
        elif following != f"I{tag[1:]}":
            yield Chunk(start, end, tag[2:], sum(chances[start:end]) / (end - start) if chances else 1)
            start = end


@dataclass(frozen=True)
class Setup:
    input: Input = "top"
    context: bool = False  # whether the last system act is seen
    window: int = 6  # how many words a tagger sees on each side

    def context_of(self, heard: Heard) -> dict[str, float]:
        return dict.fromkeys(heard.context if self.context else (), 1.0)


@dataclass(frozen=True)
class Decoded:
    acts: Mapping[ActLabel, float]  # sums to 1
    pairs: Mapping[Pair, float]  # the chance of each, on its own

    @property
    def best_act(self) -> ActLabel:
        return max(self.acts, key=self.acts.__getitem__)

    @property
    def best_pairs(self) -> frozenset[Pair]:
        return frozenset(pair for pair, chance in self.pairs.items() if chance > 0.5)


class LabDecoder(Protocol):
    def decode(self, heard: Heard, /) -> Decoded: ...
