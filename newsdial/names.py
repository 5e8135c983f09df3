"""Names, from the lexical classes in ontology/ and from today's news."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from newsdial.errors import Problem
from newsdial.files import numbered_lines
from newsdial.language import ONTOLOGY, phrase

CLASS_FILES = {
    "MAGAZINE": "magazines.txt",
    "GENRE": "genres.txt",
    "LOCATION": "locations.txt",
    "ORGANIZATION": "organizations.txt",
    "PERSON": "people.txt",
    "PRODUCT": "products.txt",
    "EVENT": "events.txt",
    "NUMBER": "numbers.txt",
}


@dataclass(frozen=True)
class Name:
    kind: str  # a key of CLASS_FILES
    value: str  # as it is printed
    aliases: tuple[str, ...] = ()
    mentions: int = 0  # how many of today's stories hold it

    @property
    def forms(self) -> tuple[str, ...]:
        return (self.value, *self.aliases)


@cache
def known_names(kind: str) -> tuple[Name, ...]:
    return read_class(kind, ONTOLOGY / CLASS_FILES[kind])


def read_class(kind: str, path: Path) -> tuple[Name, ...]:
    """Reads lines of the form `United Kingdom: UK, Britain`."""
    names = []
    for number, line in numbered_lines(path):
        value, _, aliases = (part.strip() for part in line.partition(":"))
        if not value:
            raise Problem(phrase("file.nameless", path=path, number=number))
        names.append(Name(kind, value, tuple(filter(None, map(str.strip, aliases.split(","))))))
    return tuple(names)
