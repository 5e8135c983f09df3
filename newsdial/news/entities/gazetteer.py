"""The names that ontology/ lists, by every form that they take."""

from collections import defaultdict
from dataclasses import replace
from functools import cache, lru_cache

from newsdial.language import word_list
from newsdial.names import Name, known_names
from newsdial.news.search.terms import is_common, is_proper, undotted
from newsdial.text import words

Key = tuple[str, ...]
_OTHER_KINDS = ("PERSON", "ORGANIZATION", "EVENT", "PRODUCT")
_DEMONYM_ENDINGS = word_list("names.demonym_endings")


@lru_cache(maxsize=20_000)
def key(form: str) -> Key:
    """The same for all the ways of writing one form: "the U.S." and "US"."""
    found = tuple(word.removesuffix("'s") for word in words(undotted(form)))
    return found[1:] if found[:1] == ("the",) and len(found) > 1 else found


@cache
def known_by_form() -> dict[Key, list[Name]]:
    """A name whose own value is the form comes before those that have it as an alias."""
    names = [*_places(), *(name for kind in _OTHER_KINDS for name in known_names(kind))]
    by_form = defaultdict(list)
    for name in names:
        by_form[key(name.value)].append(name)
    for name in names:
        for alias in name.aliases:
            by_form[key(alias)].append(name)
    return dict(by_form)


def _places() -> list[Name]:
    """Each with the words for its people. Longer names choose first, so Niger does not get "Nigerian"."""
    places = known_names("LOCATION")
    taken = {form for place in places for form in place.forms}
    widened = []
    for place in sorted(places, key=lambda place: -len(place.value)):
        made = [word for word in _demonyms(place.value) if word not in taken]
        taken.update(made)
        plurals = [f"{word}s" for word in (*place.aliases, *made) if word.endswith(("an", "i"))]
        widened.append(replace(place, aliases=(*place.aliases, *made, *plurals)))
    return widened


def _demonyms(place: str) -> list[str]:
    stems = (place, place[:-1]) if place.endswith(tuple("aeoy")) and len(place) > 5 else (place,)
    made = dict.fromkeys(stem + ending for stem in stems for ending in _DEMONYM_ENDINGS)
    return [word for word in made if is_proper(last := word.split()[-1]) and not is_common(last)]
