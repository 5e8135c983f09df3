"""Today's names: who and what the stories mention, with the short forms that people say."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from newsdial.names import Name
from newsdial.news.entities.entity_types import guess_kind
from newsdial.news.entities.gazetteer import Key, key, known_by_form
from newsdial.news.entities.ner import Mention, mentions_in
from newsdial.news.search.terms import is_common, is_word

MOST_NAMES = 2000
_BARE_USES = 3  # stories that must use a common word as a name by itself before it is taken for one


def find_names(stories: Sequence[tuple[str, str]]) -> list[Name]:
    """From (title, summary) pairs. The most mentioned come first."""
    forms = _forms(stories)
    names = {form: _known(form, uses) or _guessed(uses) for form, uses in forms.items()}
    owners = _owners(names)
    uses_of: dict[Name, list[Mention]] = defaultdict(list)
    for form, uses in forms.items():
        uses_of[_in_full(names[form], owners)] += uses
    counted = (_as_used(name, uses) for name, uses in uses_of.items())
    return sorted(counted, key=lambda name: (-name.mentions, name.value))[:MOST_NAMES]


def _forms(stories: Sequence[tuple[str, str]]) -> dict[Key, list[Mention]]:
    forms = defaultdict(list)
    for mention in mentions_in(stories):
        forms[key(mention.text)].append(mention)
    written = [word.strip(".,;:") for story in stories for text in story for word in text.split()]
    uncapitalised = {*((word,) for word in written), *pairwise(written)}
    return {form: uses for form, uses in forms.items() if form and _is_name(form, uses, form in uncapitalised)}


def _is_name(form: Key, uses: list[Mention], seen_in_lower_case: bool) -> bool:
    if uses[0].text.isupper() or _known(form, uses):
        return True
    sure = {use.story for use in uses if use.sure and use.before not in ("'s", "’s")}
    if not all(map(is_common, form)):
        return bool(sure) or not seen_in_lower_case
    return not seen_in_lower_case and len(sure) >= (_BARE_USES if len(form) == 1 else 1)


def _known(form: Key, uses: list[Mention]) -> Name | None:
    """A common word must have the listed name's capitals, and have them for a reason: "Who" is not the WHO."""
    names = known_by_form().get(form, ())
    if len(form) > 1 or not is_common(form[0]):
        return next(iter(names), None)
    telling = {use.text for use in uses if use.sure or use.text.isupper()}
    return next((name for name in names if (telling or {uses[0].text} & {name.value}) & set(name.forms)), None)


def _guessed(uses: list[Mention]) -> Name:
    return Name(guess_kind(uses), Counter(use.text for use in uses).most_common(1)[0][0])


def _owners(names: dict[Key, Name]) -> dict[Key, set[Name]]:
    """The names that each short form could stand for."""
    owners = defaultdict(set)
    for name in names.values():
        for short in _short_forms(name):
            owners[key(short)].add(name)
    return owners


def _short_forms(name: Name) -> Iterator[str]:
    parts = name.value.split()
    if len(initials := "".join(part[0] for part in parts if part[0].isupper())) > 2:
        yield initials
    if name.kind == "PERSON" and len(parts) > 1:
        yield from (" ".join(parts[start:]) for start in range(1, len(parts)))
        yield from (first for first in parts[:1] if first.istitle() and not is_word(first))
    elif name.kind == "LOCATION" and len(parts) > 1:
        yield from (part for part in parts if not is_common(part))


def _in_full(name: Name, owners: dict[Key, set[Name]]) -> Name:
    """The one longer name that this is short for. A listed name is short for nothing."""
    longer = [other for other in owners.get(key(name.value), ()) if len(other.value) > len(name.value)]
    return _in_full(longer[0], owners) if len(longer) == 1 and key(name.value) not in known_by_form() else name


def _as_used(name: Name, uses: list[Mention]) -> Name:
    """With its mentions counted and its aliases gathered. A common word is an alias only if the ontology says so."""
    unlisted = [use.text for use in uses] + ([name.value.split()[-1]] if name.kind == "PERSON" else [])
    fit = [form for form in unlisted if (form.isupper() or not is_common(form)) and key(form) not in known_by_form()]
    aliases = {key(form): form for form in (*fit, *name.aliases) if key(form) != key(name.value) and len(form) > 1}
    return Name(name.kind, name.value, tuple(aliases.values()), len({use.story for use in uses}))
