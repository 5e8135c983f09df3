"""The product's own HVS model on any corpus. The slot toloc.city_name is the vector state S+toloc+city_name."""

from collections.abc import Iterator, Sequence

from newsdial.lab.corpus import Chunk
from newsdial.lab.decoders.abstract import ROOT, Annotated
from newsdial.lab.decoders.interface import Setup
from newsdial.lab.decoders.tagging import Lesson
from newsdial.lab.networks import Network
from newsdial.lab.ontology import Ontology
from newsdial.slu.hvs.annotation import Concept
from newsdial.slu.hvs.lexicon import Words
from newsdial.slu.hvs.search import Chart
from newsdial.slu.hvs.training import train


class HvsTagger:
    def __init__(self, lessons: Sequence[Lesson], ontology: Ontology, setup: Setup) -> None:
        self._annotated = Annotated(lessons, ontology)
        self._model = train(self._annotated.examples(_nested))
        self._chart = Chart(self._model, self._annotated.spans)

    def tag(self, network: Network, /) -> Sequence[Chunk]:
        return self._annotated.tag(network, self._parse)

    def _parse(self, words: Words) -> Iterator[Chunk]:
        for stack, span in self._chart.best_parse(words, ROOT):
            if span.symbol == stack[-1] and (slot := ".".join(stack[1:])) in self._annotated.slots:
                yield Chunk(span.start, span.end, slot)


def _nested(slot: str, value: Words) -> Sequence[Concept]:
    *roles, kind = slot.split(".")
    concept = Concept(kind, value=value)
    for role in reversed(roles):
        concept = Concept(role, (concept,))
    return [concept]
