"""Guesses whether an unlisted name is a person, place, organization, product or event."""

from collections import Counter
from collections.abc import Sequence

from newsdial.language import word_list, word_set
from newsdial.news.entities.ner import ROLES, Mention
from newsdial.news.search.terms import is_common, is_proper

_HEAD_WORDS = {
    "EVENT": word_set("names.event_heads"),
    "ORGANIZATION": word_set("names.organization_heads"),
    "LOCATION": word_set("names.location_heads"),
}
_PLACE_ENDINGS = word_list("names.place_endings")
_BEFORE = {
    "PERSON": ROLES,
    "LOCATION": word_set("names.before_location"),
    "ORGANIZATION": word_set("names.before_organization"),
    "PRODUCT": word_set("names.before_product"),
}
_AFTER = {
    "PERSON": word_set("names.after_person"),
    "LOCATION": word_set("names.after_location"),
}


def guess_kind(uses: Sequence[Mention]) -> str:
    parts = uses[0].text.split()
    for head in (parts[-1], parts[0]) if " of " not in uses[0].text else (parts[parts.index("of") - 1],):
        for kind, heads in _HEAD_WORDS.items():
            if head.lower() in heads and len(parts) > 1:
                return kind
    votes = Counter({_kind_by_shape(parts): 0.9 if len(parts) == 1 else 1.5})
    for use in uses:
        votes.update(kind for kind, cues in _BEFORE.items() if use.before in cues)
        votes.update(kind for kind, cues in _AFTER.items() if use.after in cues)
    if uses[0].text.isupper():
        del votes["PERSON"], votes["LOCATION"]
    return max(votes, key=lambda kind: votes[kind])


def _kind_by_shape(parts: list[str]) -> str:
    if any(character.isdigit() for character in parts[-1]) or parts[0][0].islower():
        return "PRODUCT"
    if parts[-1].isupper() or (len(parts[0]) > 2 and parts[0].isupper()):
        return "ORGANIZATION"
    if len(parts) == 1:  # a surname is seldom used without the full name somewhere, so this is more often a place
        return "LOCATION" if is_proper(parts[0]) or parts[0].endswith(_PLACE_ENDINGS) else "PERSON"
    namelike = [is_proper(part) or not is_common(part) for part in parts]
    after_first_name = len(parts) == 2 and is_proper(parts[0]) and not is_common(parts[0])
    return "PERSON" if all(namelike) or after_first_name else "ORGANIZATION"
