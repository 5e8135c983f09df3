"""The news domain: sentences sampled from the phrasings. The test set's phrasings are kept out of training."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from string import ascii_lowercase

from newsdial.lab.corpus import Chunk, Corpus, Labelled
from newsdial.slu.grammar.phrasings import Phrasing, Phrasings, read_phrasings
from newsdial.slu.grammar.sampling import Sampler
from newsdial.slu.hvs.examples import Example
from newsdial.slu.hvs.model import UNKNOWN
from newsdial.slu.lexical_classes import ENTITIES, class_names

_TRAIN, _TEST = 20_000, 2_000
_HELD_OUT = 6  # one phrasing in so many of each frame's
_RARE = re.compile(rf"{UNKNOWN}|rare\d+")  # how the phrasings write a word that they lack
_ROLES = ("NOT", "INSTEAD", "BUT")  # the concepts that change what a value means


def read(home: Path | None) -> Corpus:
    phrasings, seen = read_phrasings(home), Counter[str]()
    train: list[Phrasing] = []
    test: list[Phrasing] = []
    for line in phrasings.lines:
        seen[line.frame] += 1
        (train if seen[line.frame] % _HELD_OUT else test).append(line)
    taught, held_out = replace(phrasings, lines=train), replace(phrasings, lines=test)
    return Corpus("news", _sample(taught, _TRAIN, home), _sample(held_out, _TEST, home))


def read_all(home: Path | None) -> Corpus:
    """Every phrasing and no test set, for a decoder that is to be talked to."""
    return Corpus("news", _sample(read_phrasings(home), _TRAIN, home), ())


def _sample(phrasings: Phrasings, count: int, home: Path | None) -> list[Labelled]:
    examples = Sampler(phrasings, class_names(home)).phrased(count)
    random = Random(0)
    random.shuffle(examples)

    def made_up(word: str) -> str:
        return "".join(random.choices(ascii_lowercase, k=random.randint(4, 9))) if _RARE.fullmatch(word) else word

    return [Labelled.marked(tuple(map(made_up, e.words)), (e.annotation.name,), list(_chunks(e))) for e in examples]


def _chunks(example: Example) -> Iterator[Chunk]:
    """Every name is a TOPIC, since tomorrow's will be others. Today's names sort them into classes afterwards."""
    end = 0
    for stack, concept in example.annotation.flatten():
        if value := concept.value:
            start = next(at for at in range(end, len(example.words)) if example.words[at : at + len(value)] == value)
            end = start + len(value)
            kind = "TOPIC" if concept.name in ENTITIES else concept.name
            yield Chunk(start, end, ".".join([*(role for role in stack if role in _ROLES), kind]))
