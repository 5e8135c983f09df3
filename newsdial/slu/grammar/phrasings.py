"""Reads grammars/: the phrasings of each act, and the labelled turns of whole dialogues."""

import hashlib
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from newsdial.errors import Problem
from newsdial.files import numbered_lines
from newsdial.language import GRAMMARS, phrase
from newsdial.slu.acts import ActType, Moment
from newsdial.slu.grammar.templates import RuleSet, Template, blaming, parse_template

MIN_WEIGHT, MAX_WEIGHT = 25, 600
_FRAME = re.compile(r"([A-Za-z_]+)(\.\w+)?\s*:")
_RULE = re.compile(r"(\w+)\s*=(.*)")


@dataclass(frozen=True)
class Phrasing:
    frame: str  # an act, and perhaps a variety of it: LISTNEWS.continues
    template: Template
    weight: float = 1
    text: str = ""  # as written


@dataclass(frozen=True)
class LabelledTurn:
    moment: Moment
    parts: tuple[Phrasing, ...]


@dataclass(frozen=True)
class Phrasings:
    lines: list[Phrasing]
    rules: dict[str, Template]
    turns: list[LabelledTurn]

    def vocabulary(self) -> set[str]:
        """A word that only one turn has is left out, and so shows where unknown words turn up."""
        templates = [*self.rules.values(), *(line.template for line in self.lines)]
        said = Counter(word for turn in self.turns for part in turn.parts for word in set(part.template.words()))
        return {word for template in templates for word in template.words()} | {w for w in said if said[w] > 1}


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
        self._templates: list[tuple[str, str, str, Template]] = []  # place, frame (none for a rule), text, template

    def read(self, path: Path) -> None:
        frame = ""
        for number, line in numbered_lines(path):
            with blaming(place := f"{path}, line {number}"):
                if heading := _FRAME.fullmatch(line):
                    frame = _act_named(heading[1].upper()) + (heading[2] or "").lower()
                elif rule := _RULE.fullmatch(line):
                    self._rules.add(rule[1].upper(), template := parse_template(rule[2]))
                    self._templates.append((place, "", line, template))
                elif frame:
                    self._templates.append((place, frame, line, parse_template(line)))
                else:
                    raise Problem(phrase("grammar.no_act"))

    def checked(self) -> Phrasings:
        lines = []
        for place, frame, text, template in reversed(self._templates):  # the listener's first, as the likelier at fault
            with blaming(place):
                ways = self._rules.check(template).ways
            if frame:
                lines.append(Phrasing(frame, template, _weight(template, ways), f"{frame}: {text}"))
        return Phrasings(lines[::-1], self._rules.templates, list(_turns()))


def _turns() -> Iterator[LabelledTurn]:
    """From lines such as `story > NONE.sad: how awful; ASK: was <person> hurt`."""
    for path in _text_files(GRAMMARS / "turns"):
        for _, line in numbered_lines(path):
            moment, _, said = line.partition(">")
            parts = (part.split(":", 1) for part in said.split(";"))
            yield LabelledTurn(tuple(moment.split()), tuple(Phrasing(f.strip(), parse_template(t)) for f, t in parts))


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
    lines = (line for path in (*_files(home), *_text_files(GRAMMARS / "turns")) for _, line in numbered_lines(path))
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()
