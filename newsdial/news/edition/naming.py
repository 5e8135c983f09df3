"""Today's names: who and what the stories mention, with the short forms that people say."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from newsdial.names import Name
from newsdial.news.edition.english import is_common
from newsdial.news.edition.gazetteer import Key, key, known_by_form
from newsdial.news.edition.kinds import guess_kind
from newsdial.news.edition.mentions import Mention, mentions_in

MOST_NAMES = 2000
_BARE_USES = 3  # stories that must use a common word as a name by itself before it is taken for one


def find_names(stories: Sequence[tuple[str, str]]) -> list[Name]:
    """From (title, summary) pairs. The most mentioned come first."""
    mentions = mentions_in(stories)
    by_form: dict[Key, list[Mention]] = defaultdict(list)
    for mention in mentions:
        by_form[key(mention.text)].append(mention)
    by_name: dict[Key, list[Mention]] = defaultdict(list)
    full_names = _FullNames(by_form)
    for form, uses in by_form.items():
        if _is_name(form, uses):
            by_name[full_names.of(form)] += uses
    names = (_name(form, uses) for form, uses in by_name.items())
    return sorted(names, key=lambda name: (-name.mentions, name.value))[:MOST_NAMES]


class _FullNames:
    """Finds the name that a form is short for."""

    def __init__(self, by_form: dict[Key, list[Mention]]) -> None:
        self._by_form = by_form
        self._longer: dict[Key, list[Key]] = defaultdict(list)
        for form, uses in by_form.items():
            if len(form) > 1 and (kind := _kind(form, uses)) == "PERSON":
                self._longer[form[-1:]].append(form)
            elif len(form) > 2 and kind != "LOCATION":
                initials = "".join(word[0] for word in uses[0].text.split() if word[0].isupper())
                self._longer[key(initials)] += [form] * (len(initials) > 2)

    def of(self, form: Key) -> Key:
        known = _known(form, self._by_form[form])
        longer = self._longer.get(form)
        if known and (known.kind != "PERSON" or not longer or key(known.value) in longer):
            return key(known.value)
        if longer and len(longer) == 1:
            return self.of(longer[0])
        return form


def _known(form: Key, uses: list[Mention]) -> Name | None:
    """An acronym must be one on both sides: "Who" is not the WHO."""
    names = known_by_form().get(form, ())
    if len(form) > 1 or not is_common(form[0]):
        return next(iter(names), None)
    return next((name for name in names if any(use.text in name.forms for use in uses)), None)


def _is_name(form: Key, uses: list[Mention]) -> bool:
    if len(form) > 1 or not is_common(form[0]) or uses[0].text.isupper() or _known(form, uses):
        return True
    return len({use.story for use in uses if use.sure}) >= _BARE_USES


def _kind(form: Key, uses: list[Mention]) -> str:
    return known.kind if (known := _known(form, uses)) else guess_kind(uses)


def _name(form: Key, uses: list[Mention]) -> Name:
    stories = len({use.story for use in uses})
    written = [text for text, _ in Counter(use.text for use in uses).most_common()]
    if known := _known(form, uses) or next(
        (n for n in known_by_form().get(form, ()) if key(n.value) == form and key(written[0]) != form), None
    ):
        kind, value, aliases = known.kind, known.value, [*known.aliases, *written]
    else:
        full = [use for use in uses if key(use.text) == form]
        kind, value, aliases = guess_kind(full), full[0].text, written
    if kind == "PERSON" and not is_common(surname := value.split()[-1]) and key(surname) not in known_by_form():
        aliases.append(surname)
    distinct = {key(alias): alias for alias in reversed(aliases) if key(alias) != form}
    return Name(kind, value, tuple(reversed(distinct.values())), stories)
