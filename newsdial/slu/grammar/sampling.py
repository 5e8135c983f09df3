"""Sentences sampled from the phrasings and the labelled turns, each with its abstract annotation."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from newsdial.names import Name
from newsdial.slu.acts import Moment
from newsdial.slu.grammar.phrasings import Phrasing, Phrasings, act_of
from newsdial.slu.grammar.templates import RARE, Reference, Template
from newsdial.slu.hvs.annotation import Concept
from newsdial.slu.hvs.examples import Example
from newsdial.slu.hvs.model import UNKNOWN
from newsdial.slu.lexical_classes import CLOSED_CLASSES, OPEN_CLASSES
from newsdial.text import Words, words

CUE = Concept("CUE")  # for the words that tell which act it is
_NOT_EXPECTED = tuple(
    f"NONE.{variety}" for variety in ("talk", "noise", "errand", "diary", "lists", "messages", "home", "food", "travel")
)
_AS_WRITTEN = 0.6  # how often an open class takes the example that stands with it


@dataclass(frozen=True)
class SampledTurn:
    moment: Moment
    parts: tuple[Example, ...]


class Sampler:
    """It always gives the same sentences. With no `names`, each class stays as its name, in capitals."""

    def __init__(self, phrasings: Phrasings, names: Mapping[str, Sequence[Name]] | None, rare: Words = ()) -> None:
        """Rare words are drawn from `rare`, for a model that needs real ones, or else stay unknown."""
        self._phrasings, self._names, self._rare, self._random = phrasings, names, rare, Random(0)

    def phrased(self, count: int, is_wanted: Callable[[Phrasing], bool] = lambda _: True) -> list[Example]:
        """Each phrasing that is wanted has its share of about `count` whole sentences."""
        share, examples = count / sum(line.weight for line in self._phrasings.lines), []
        for line in filter(is_wanted, self._phrasings.lines):
            whole = Template(((Reference("BEFORE"), line.template, Reference("AFTER")),), (1,))
            examples += [self._example(line.frame, whole) for _ in range(math.ceil(line.weight * share))]
        return [example for example in examples if example.words]

    def turns(self, count: int) -> list[SampledTurn]:
        """So many of the labelled turns, evenly spread, and each with new values whenever it comes round."""
        turns = self._phrasings.turns
        chosen = (turns[number * len(turns) // count] for number in range(count if turns else 0))
        return [SampledTurn(turn.moment, tuple(self._parts(turn.parts))) for turn in chosen]

    def _parts(self, parts: Sequence[Phrasing]) -> Iterator[Example]:
        return (self._example(part.frame, part.template, part is parts[-1]) for part in parts)

    def _example(self, frame: str, template: Template, is_last: bool = True) -> Example:
        said, concepts = self._sample(template)
        return Example(tuple(said), Concept(frame, (CUE, *concepts)), is_last=is_last)

    def _sample(self, choice: Template) -> tuple[list[str], list[Concept]]:
        said: list[str] = []
        concepts: list[Concept] = []
        for part in choice.pick(self._random):
            if isinstance(part, str):
                said.append(part)
            elif isinstance(part, Reference) and part.name == RARE:
                said.append(self._random.choice(self._rare) if self._rare else UNKNOWN)
            elif isinstance(part, Reference) and (part.name in CLOSED_CLASSES or part.name in OPEN_CLASSES):
                concepts.append(Concept(part.name, value=self._value(part)))
                said += concepts[-1].value
            else:
                inner = self._sample(self._phrasings.rules[part.name] if isinstance(part, Reference) else part)
                said += inner[0]
                concepts += inner[1]
        return said, [Concept(choice.concept, tuple(concepts))] if choice.concept else concepts

    def _value(self, kind: Reference) -> Words:
        random = self._random
        if self._names is None:
            return (kind.name,)
        if kind.name in CLOSED_CLASSES:
            return words(random.choice(random.choice(self._names[kind.name]).forms))
        if kind.example and random.random() < _AS_WRITTEN:
            return kind.example
        # Each rare word of a value is made distinct, so that the value can be found in its sentence.
        said, _ = self._sample(self._phrasings.rules[kind.name])
        return tuple(f"rare{random.randrange(10_000)}" if word == UNKNOWN else word for word in said)


def recogniser_sentences(phrasings: Phrasings, count: int) -> Counter[tuple[str, Words]]:
    """The requests among `count` phrased sentences, with their acts, and as many labelled turns, with none."""
    sampler = Sampler(phrasings, None)
    phrased = sampler.phrased(count, lambda line: not line.frame.startswith(_NOT_EXPECTED))
    found: list[tuple[str, Words]] = [(act_of(e.annotation.name), e.words) for e in phrased]
    for turn in sampler.turns(min(count, len(phrasings.turns))):
        found.append(("", sum((part.words for part in turn.parts if part.annotation.name != "NONE.talk"), ())))
    return Counter((act, tuple(word for word in said if word != UNKNOWN)) for act, said in found if said)
