"""The lexical classes of the news domain: what ontology/ lists, what the listener adds, and what the news brings."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from newsdial.names import CLASS_FILES, Name, read_class
from newsdial.paths import ONTOLOGY
from newsdial.slu.hvs.lexicon import Entry
from newsdial.text import numbered_lines, words

CLOSED_CLASSES = CLASS_FILES | {
    "ORDINAL": "ordinals.txt",
    "WHEN": "times.txt",
    "POSITION": "positions.txt",
    "DURATION": "durations.txt",
}
OPEN_CLASSES = ("TOPIC", "OUTLET")  # any words may be these
ENTITIES = ("LOCATION", "ORGANIZATION", "PERSON", "PRODUCT", "EVENT")


def class_names(home: Path | None) -> dict[str, tuple[Name, ...]]:
    """The members of each closed class. A file of the same name in the listener's ontology/ adds to it."""
    folders = [ONTOLOGY, home / "ontology"] if home else [ONTOLOGY]
    return {
        kind: tuple(name for folder in folders if (folder / file).is_file() for name in read_class(kind, folder / file))
        for kind, file in CLOSED_CLASSES.items()
    }


def entries(names: Iterable[Name], probability: float) -> Iterator[Entry]:
    """Every form of the names. One that is in many of today's stories is likelier to be meant."""
    for name in names:
        prominence = min(1 + name.mentions, 10)
        for form in filter(None, dict.fromkeys(map(words, name.forms))):
            yield Entry(name.kind, form, name.value, probability * prominence)


def word_list(file: str) -> frozenset[str]:
    return frozenset(word for _, line in numbered_lines(ONTOLOGY / file) for word in words(line))
