"""The names that ontology/ lists, by every form that they take."""

from collections import defaultdict
from functools import cache

from newsdial.names import CLASS_FILES, Name, known_names
from newsdial.news.edition.terms import undotted
from newsdial.paths import ONTOLOGY
from newsdial.text import words

Key = tuple[str, ...]
KINDS = ("LOCATION", "PERSON", "ORGANIZATION", "EVENT", "PRODUCT")


def key(form: str) -> Key:
    """The same for all the ways of writing one form: "the U.S." and "US"."""
    found = tuple(word.removesuffix("'s") for word in words(undotted(form)))
    return found[1:] if found[:1] == ("the",) and len(found) > 1 else found


@cache
def known_by_form() -> dict[Key, list[Name]]:
    """A name whose own value is the form comes before those that have it as an alias."""
    names = [name for kind in KINDS if (ONTOLOGY / CLASS_FILES[kind]).exists() for name in known_names(kind)]
    by_form = defaultdict(list)
    for form, name in [(name.value, name) for name in names] + [(a, name) for name in names for a in name.aliases]:
        by_form[key(form)].append(name)
    return dict(by_form)
