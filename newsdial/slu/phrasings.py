"""The phrasings in grammars/, and sentences sampled from them, each with its abstract annotation."""

import hashlib
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from newsdial.errors import Problem
from newsdial.names import Name
from newsdial.paths import GRAMMARS
from newsdial.slu.classes import CLOSED_CLASSES, OPEN_CLASSES
from newsdial.slu.hvs.annotation import Concept
from newsdial.slu.hvs.examples import Example
from newsdial.slu.hvs.lexicon import Words
from newsdial.slu.hvs.model import UNKNOWN
from newsdial.slu.templates import Choice, Part, Reference, parse_template
from newsdial.text import numbered_lines, words

RARE = "RARE"  # <rare> is a word that no phrasing has
CUE = Concept("CUE")  # for the words that tell which act it is
MIN_WEIGHT, MAX_WEIGHT = 25, 600
_FRAME = re.compile(r"([A-Za-z_]+)(\.\w+)?\s*:")
_RULE = re.compile(r"(\w+)\s*=(.*)")


@dataclass(frozen=True)
class Phrasing:
    frame: str  # an act, and perhaps a variety of it: LISTNEWS.continues
    template: Choice
    place: str


@dataclass
class Phrasings:
    lines: list[Phrasing] = field(default_factory=list)
    rules: dict[str, Choice] = field(default_factory=dict)
    _varieties: dict[str, float] = field(default_factory=dict)

    def examples(self, count: int, seed: int, names: Mapping[str, Sequence[Name]]) -> list[Example]:
        """About `count` whole sentences, with values from `names`. Every phrasing has its share."""
        random = Random(seed)

        def value(kind: str) -> Words:
            if kind in OPEN_CLASSES:
                # Each rare word of a value is made distinct, so that the value can be found in its sentence.
                said, _ = self._sample(self.rules[kind], random, value)
                return tuple(f"rare{random.randrange(10_000)}" if word == UNKNOWN else word for word in said)
            return words(random.choice(random.choice(names[kind]).forms))

        return list(self._examples(self.lines, count, random, value))

    def sentences(self, count: int, seed: int = 0) -> Counter[tuple[str, Words]]:
        """Acts and their words, for a recogniser. Classes stay as their names, in capitals, and NONE is left out."""
        requests = [line for line in self.lines if act_of(line.frame) != "NONE"]
        examples = self._examples(requests, count, Random(seed), lambda kind: (kind,))
        return Counter((act_of(e.annotation.name), tuple(w for w in e.words if w != UNKNOWN)) for e in examples)

    def vocabulary(self) -> set[str]:
        templates = [*self.rules.values(), *(line.template for line in self.lines)]
        return {word for template in templates for word in template.words()}

    def _examples(
        self, lines: list[Phrasing], count: int, random: Random, value: Callable[[str], Words]
    ) -> Iterator[Example]:
        weights = [self.weight(line) for line in lines]
        share = count / sum(weights)
        for line, weight in zip(lines, weights, strict=True):
            whole = Choice(((Reference("BEFORE"), line.template, Reference("AFTER")),), (1,))
            for _ in range(math.ceil(weight * share)):
                said, concepts = self._sample(whole, random, value)
                yield Example(tuple(said), Concept(line.frame, (CUE, *concepts)))

    def _sample(self, choice: Choice, random: Random, value: Callable[[str], Words]) -> tuple[list[str], list[Concept]]:
        said: list[str] = []
        concepts: list[Concept] = []
        for part in choice.pick(random):
            if isinstance(part, str):
                said.append(part)
            elif isinstance(part, Reference) and part.name == RARE:
                said.append(UNKNOWN)
            elif isinstance(part, Reference) and part.name in (*CLOSED_CLASSES, *OPEN_CLASSES):
                concepts.append(Concept(part.name, value=value(part.name)))
                said += concepts[-1].value
            else:
                inner = self._sample(self.rules[part.name] if isinstance(part, Reference) else part, random, value)
                said += inner[0]
                concepts += inner[1]
        return said, [Concept(choice.concept, tuple(concepts))] if choice.concept else concepts

    def weight(self, line: Phrasing) -> float:
        """A phrasing that can be said in more ways needs more samples."""
        try:
            boost = line.template.weights[-1] / len(line.template.options)
            weight = boost * (2 + math.log2(self._variety(line.template, ()))) + len(list(line.template.words()))
            return min(max(weight, MIN_WEIGHT), MAX_WEIGHT)
        except Problem as problem:
            raise Problem(f"{line.place}: {problem}.") from None

    def _variety(self, part: Part, within: tuple[str, ...]) -> float:
        if isinstance(part, Choice):
            return min(sum(math.prod(self._variety(p, within) for p in option) for option in part.options), 1e9)
        if isinstance(part, str) or part.name in (RARE, *CLOSED_CLASSES):
            return 1
        if part.name in within or part.name not in self.rules:
            fault = "is made of itself" if part.name in within else "is neither a rule nor a class"
            raise Problem(f"<{part.name.lower()}> {fault}")
        if part.name not in self._varieties:
            self._varieties[part.name] = self._variety(self.rules[part.name], (*within, part.name))
        return 4 if part.name in OPEN_CLASSES else self._varieties[part.name]


def act_of(frame: str) -> str:
    return frame.partition(".")[0]


def read_phrasings(home: Path | None) -> Phrasings:
    """The shipped phrasings, and those in the listener's own grammars/."""
    phrasings = Phrasings()
    for path in grammar_files(home):
        frame = ""
        for number, line in numbered_lines(path):
            place = f"{path}, line {number}"
            try:
                frame = _add(phrasings, line, frame, place)
            except Problem as problem:
                raise Problem(f"{place}: {problem}.") from None
    return phrasings


def _add(phrasings: Phrasings, line: str, frame: str, place: str) -> str:
    """Returns the frame that the next line belongs to."""
    if heading := _FRAME.fullmatch(line):
        return heading[1].upper() + (heading[2] or "").lower()
    if rule := _RULE.fullmatch(line):
        name, template = rule[1].upper(), parse_template(rule[2])
        phrasings.rules[name] = phrasings.rules[name] | template if name in phrasings.rules else template
    elif frame:
        phrasings.lines.append(Phrasing(frame, parse_template(line), place))
    else:
        raise Problem("a phrasing must come under an act, such as NEXT: on a line of its own")
    return frame


def grammar_files(home: Path | None) -> list[Path]:
    folders = [GRAMMARS, home / "grammars"] if home else [GRAMMARS]
    return [path for folder in folders for path in sorted(folder.glob("[!.]*.[tT][xX][tT]"))]


def fingerprint(home: Path | None) -> str:
    """Changes when a phrasing does, but not with comments or line ends."""
    lines = (line for path in grammar_files(home) for _, line in numbered_lines(path))
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()
