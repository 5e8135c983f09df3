"""Names, from the lexical classes in ontology/ and from today's news."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from newsdial.errors import Problem
from newsdial.files import numbered_lines
from newsdial.language import ONTOLOGY, phrase
from newsdial.text import words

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


def gloss(name: str) -> str:
    """What an abbreviation stands for, or what an outlet is. Empty if glossary.txt does not say."""
    return _glossary().get(_glossary_key(name), "")


@cache
def _glossary() -> dict[str, str]:
    entries = (line.partition(":") for _, line in numbered_lines(ONTOLOGY / "glossary.txt"))
    return {_glossary_key(name): meaning.strip() for name, _, meaning in entries}


def _glossary_key(name: str) -> str:
    return "".join(word for word in words(name) if word != "the")
