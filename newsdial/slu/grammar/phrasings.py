"""The phrasings in grammars/, and sentences sampled from them, each with its abstract annotation."""

import hashlib
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from newsdial.errors import Problem
from newsdial.files import numbered_lines
from newsdial.language import GRAMMARS, phrase
from newsdial.names import Name
from newsdial.slu.acts import ActType
from newsdial.slu.grammar.templates import RARE, Reference, RuleSet, Template, blaming, parse_template
from newsdial.slu.hvs.annotation import Concept
from newsdial.slu.hvs.examples import Example
from newsdial.slu.hvs.model import UNKNOWN
from newsdial.slu.lexical_classes import CLOSED_CLASSES, OPEN_CLASSES
from newsdial.text import Words, words

CUE = Concept("CUE")  # for the words that tell which act it is
MIN_WEIGHT, MAX_WEIGHT = 25, 600
_FRAME = re.compile(r"([A-Za-z_]+)(\.\w+)?\s*:")
_RULE = re.compile(r"(\w+)\s*=(.*)")

_Value = Callable[[str], Words]  # gives words for a class


@dataclass(frozen=True)
class Phrasing:
    frame: str  # an act, and perhaps a variety of it: LISTNEWS.continues
    template: Template
    weight: float


@dataclass(frozen=True)
class Phrasings:
    lines: list[Phrasing]
    rules: dict[str, Template]

    def examples(self, count: int, seed: int, names: Mapping[str, Sequence[Name]]) -> list[Example]:
        """About `count` whole sentences, with values from `names`. Every phrasing has its share."""
        random = Random(seed)

        def value(kind: str) -> Words:
            if kind in CLOSED_CLASSES:
                return words(random.choice(random.choice(names[kind]).forms))
            # Each rare word of a value is made distinct, so that the value can be found in its sentence.
            said, _ = self._sample(self.rules[kind], random, value)
            return tuple(f"rare{random.randrange(10_000)}" if word == UNKNOWN else word for word in said)

        return list(self._examples(self.lines, count, random, value))

    def sentences(self, count: int, seed: int = 0) -> Counter[tuple[ActType, Words]]:
        """Acts and their words, for a recogniser. Classes stay as their names, in capitals, and NONE is left out."""
        requests = [line for line in self.lines if act_of(line.frame) != ActType.NONE]
        examples = self._examples(requests, count, Random(seed), lambda kind: (kind,))
        return Counter((act_of(e.annotation.name), tuple(w for w in e.words if w != UNKNOWN)) for e in examples)

    def vocabulary(self) -> set[str]:
        templates = [*self.rules.values(), *(line.template for line in self.lines)]
        return {word for template in templates for word in template.words()}

    def _examples(self, lines: list[Phrasing], count: int, random: Random, value: _Value) -> Iterator[Example]:
        share = count / sum(line.weight for line in lines)
        for line in lines:
            whole = Template(((Reference("BEFORE"), line.template, Reference("AFTER")),), (1,))
            for _ in range(math.ceil(line.weight * share)):
                said, concepts = self._sample(whole, random, value)
                if said:
                    yield Example(tuple(said), Concept(line.frame, (CUE, *concepts)))

    def _sample(self, choice: Template, random: Random, value: _Value) -> tuple[list[str], list[Concept]]:
        said: list[str] = []
        concepts: list[Concept] = []
        for part in choice.pick(random):
            if isinstance(part, str):
                said.append(part)
            elif isinstance(part, Reference) and part.name == RARE:
                said.append(UNKNOWN)
            elif isinstance(part, Reference) and (part.name in CLOSED_CLASSES or part.name in OPEN_CLASSES):
                concepts.append(Concept(part.name, value=value(part.name)))
                said += concepts[-1].value
            else:
                inner = self._sample(self.rules[part.name] if isinstance(part, Reference) else part, random, value)
                said += inner[0]
                concepts += inner[1]
        return said, [Concept(choice.concept, tuple(concepts))] if choice.concept else concepts


def act_of(frame: str) -> ActType:
    return ActType(frame.partition(".")[0])


def read_phrasings(home: Path | None) -> Phrasings:
    """The shipped phrasings, and those in the listener's own grammars/."""
    reader = _GrammarReader()
    for path in _files(home):
        reader.read(path)
    return reader.checked()


class _GrammarReader:
    """Gathers every file before checking any, since a phrasing may use a rule that comes later."""

    def __init__(self) -> None:
        self._rules = RuleSet()
        self._templates: list[tuple[str, str, Template]] = []  # place, frame (none for a rule) and template

    def read(self, path: Path) -> None:
        frame = ""
        for number, line in numbered_lines(path):
            with blaming(place := f"{path}, line {number}"):
                if heading := _FRAME.fullmatch(line):
                    frame = _act_named(heading[1].upper()) + (heading[2] or "").lower()
                elif rule := _RULE.fullmatch(line):
                    self._rules.add(rule[1].upper(), template := parse_template(rule[2]))
                    self._templates.append((place, "", template))
                elif frame:
                    self._templates.append((place, frame, parse_template(line)))
                else:
                    raise Problem(phrase("grammar.no_act"))

    def checked(self) -> Phrasings:
        lines = []
        for place, frame, template in reversed(self._templates):  # the listener's first, as the likelier at fault
            with blaming(place):
                ways = self._rules.check(template).ways
            if frame:
                lines.append(Phrasing(frame, template, _weight(template, ways)))
        return Phrasings(lines[::-1], self._rules.templates)


def _act_named(name: str) -> ActType:
    if name not in ActType.__members__:
        raise Problem(phrase("grammar.unknown_act", act=name, grammars=GRAMMARS))
    return ActType(name)


def _weight(template: Template, ways: float) -> float:
    """A phrasing with more words, or more ways to be said, needs more samples."""
    boost = template.weights[-1] / len(template.options)
    return min(max(boost * (2 + math.log2(ways)) + len(list(template.words())), MIN_WEIGHT), MAX_WEIGHT)


def own_files(home: Path) -> list[Path]:
    return _text_files(home / "grammars")


def _files(home: Path | None) -> list[Path]:
    return _text_files(GRAMMARS) + (own_files(home) if home else [])


def _text_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.[tT][xX][tT]"))


def fingerprint(home: Path | None) -> str:
    """Changes when a phrasing does, but not with comments or line ends."""
    lines = (line for path in _files(home) for _, line in numbered_lines(path))
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()
