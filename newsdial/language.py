"""The English in grammars/ and ontology/: what newsdial says, and the word lists that its stages use."""

import tomllib
from functools import cache
from pathlib import Path

from newsdial.text import Words

_PACKAGE = Path(__file__).parent
# A wheel carries the data inside the package; a checkout keeps it beside the package.
_DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent
ONTOLOGY = _DATA / "ontology"
GRAMMARS = _DATA / "grammars"


def phrase(key: str, /, **values: object) -> str:
    """The entry `table.name` of replies.toml or faults.toml, filled in."""
    return " ".join(sentences_of(key, **values))


def sentences_of(key: str, /, **values: object) -> list[str]:
    return [sentence.format(**values).strip() for sentence in phrases()[key].split("|")]


@cache
def phrases() -> dict[str, str]:
    return _entries(GRAMMARS / "replies.toml") | _entries(GRAMMARS / "faults.toml")


def word_list(key: str) -> Words:
    """The entry `table.name` of words.toml. An underscore there stands for a space."""
    return tuple(word.replace("_", " ") for word in _word_entries()[key].split())


def word_set(key: str) -> frozenset[str]:
    return frozenset(word_list(key))


def word_table(key: str) -> dict[str, str]:
    """An entry such as `km kilometre, sq_ft square foot`: each key, and then what it stands for."""
    rows = (row.split(maxsplit=1) for row in _word_entries()[key].split(","))
    return {written.replace("_", " "): " ".join(meant.split()) for written, meant in rows}


@cache
def _word_entries() -> dict[str, str]:
    return _entries(ONTOLOGY / "words.toml")


def _entries(path: Path) -> dict[str, str]:
    tables = tomllib.loads(path.read_text("utf-8-sig"))
    return {f"{table}.{name}": text for table, entries in tables.items() for name, text in entries.items()}
