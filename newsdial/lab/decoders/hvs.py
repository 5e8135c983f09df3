"""The product's own HVS model on any corpus. The slot toloc.city_name is the vector state S+toloc+city_name."""

from collections.abc import Iterator, Sequence

from newsdial.lab.corpus import Chunk, Setup
from newsdial.lab.decoders.abstract import ROOT, Annotated, Filled
from newsdial.lab.decoders.tagging import Lesson
from newsdial.lab.ontology import Network, Ontology
from newsdial.slu.hvs.annotation import Concept
from newsdial.slu.hvs.chart import Chart
from newsdial.slu.hvs.training import train
from newsdial.text import Words


class HvsTagger:
    """Trained when it is made, from abstract annotations alone."""

    def __init__(self, lessons: Sequence[Lesson], ontology: Ontology, setup: Setup) -> None:
        self._annotated = Annotated(lessons, ontology)
        self._chart = Chart(train(self._annotated.examples(_nested)), self._annotated.spans)

    def tag(self, network: Network, /) -> Sequence[Chunk]:
        return self._annotated.tag(network, self._parse)

    def _parse(self, words: Words) -> Iterator[Chunk]:
        for stack, span, _ in self._chart.best_parse(words, ROOT):
            role = stack[-2] if len(stack) > 2 else ""
            if span.symbol == stack[-1] and (slot := self._annotated.slots.get((role, span.symbol))):
                yield Chunk(span.start, span.end, slot)


def _nested(filled: list[Filled]) -> Iterator[Concept]:
    """A role may also lie inside another, as in "arriving in Boston on Monday". EM finds out where it does."""
    roles = sorted({role for role, _ in filled if role})
    own = {role: tuple(value for its, value in filled if its == role) for role in ("", *roles)}
    yield from own[""]
    for role in roles:
        yield Concept(role, (*own[role], *(Concept(inner, own[inner]) for inner in roles if inner != role)))
