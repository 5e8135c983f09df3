"""What a request is about, as a query for the newsroom and as words for the listener."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from newsdial.dialogue.nlg import genre_news, listed, outlet_name
from newsdial.language import phrase
from newsdial.news.stories import Query, Story
from newsdial.slu.acts import Act, ActType, Slot, Variety

TOPIC_SLOTS = frozenset({"location", "organization", "person", "product", "event", "topic"})
_SUBJECT_SLOTS = TOPIC_SLOTS | {"genre"}
_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)


@dataclass(frozen=True)
class Visit:
    """A story that was read beyond its headline."""

    story: Story
    time: datetime


def values(act: Act, names: frozenset[str] | set[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(str(slot.value) for slot in act.slots if slot.name in names))


def named(act: Act) -> tuple[str, ...]:
    """The topics, genres, outlets and authors that an act names."""
    return values(act, _SUBJECT_SLOTS | {"source", "author"})


def as_said(act: Act) -> str:
    """Its topics with the listener's own words between them: "coup in Mali"."""
    slots = [slot for slot in act.slots if slot.name in TOPIC_SLOTS]
    said = re.search("( .*?)".join(re.escape(slot.words) for slot in slots), act.words)
    links = said.groups() if said else [" "] * (len(slots) - 1)
    return "".join(f"{slot.value}{link}" for slot, link in zip(slots, (*links, ""), strict=True))


def without(act: Act, *names: str) -> Act:
    return replace(act, slots=tuple(slot for slot in act.slots if slot.name not in names))


def about(topic: str) -> Act:
    return Act(ActType.LISTNEWS, (Slot("topic", topic),))


def in_context(act: Act, last: Act | None) -> Act:
    """ "And from NPR?" keeps the last request's topic, and "what about Sudan?" keeps its outlet."""
    if act.variety not in (Variety.CONTINUES, Variety.CORRECTS) or last is None:
        return act
    replaced = {slot.name for slot in act.slots}
    if replaced & _SUBJECT_SLOTS:
        replaced |= _SUBJECT_SLOTS
    carried = tuple(replace(slot, words="") for slot in without(last, *replaced).slots)
    return replace(act, slots=carried + act.slots)


def incidental(act: Act) -> tuple[str, ...]:
    """Filters not worth an empty answer: a genre beside a topic, and any that was carried over rather than said."""
    filters = (slot for slot in act.slots if slot.name not in TOPIC_SLOTS and values(act, TOPIC_SLOTS))
    return tuple(slot.name for slot in filters if slot.name == "genre" or (slot.name != "exclude" and not slot.words))


def query_for(act: Act, now: datetime) -> Query:
    since, until = _period(str(act.value("when")), now)
    outlet, genre, author = (str(act.value(name) or "") for name in ("source", "genre", "author"))
    topics, exclude = values(act, TOPIC_SLOTS), values(act, {"exclude"})
    return Query(topics, outlet, genre, since, until, exclude, author, light=act.variety == Variety.LIGHT)


def visited(history: Sequence[Visit], act: Act, now: datetime) -> tuple[Story, ...]:
    """The stories that were read at the time that the act names, if it names one."""
    since, until = _period(str(act.value("when")), now)
    return tuple(visit.story for visit in history if (since or visit.time) <= visit.time <= (until or visit.time))


def _period(when: str, now: datetime) -> tuple[datetime | None, datetime | None]:
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    today = min(midnight, now - 6 * _HOUR)  # in the small hours, last evening is still today
    return {
        "today": (today, None),
        "this morning": (today, None),
        "yesterday": (midnight - _DAY, midnight),
        "last night": (midnight - 6 * _HOUR, midnight + 9 * _HOUR),
        "this week": (midnight - 7 * _DAY, None),
        "last week": (midnight - 14 * _DAY, midnight - now.weekday() * _DAY),
        "this month": (midnight - 31 * _DAY, None),
    }.get(when, (None, None))


def describe(act: Act, query: Query) -> str:
    """Such as "sport news on Colombia from the BBC"."""
    if query.genre:
        kind = genre_news(query.genre)
    elif query.light:
        kind = phrase("subject.light")
    else:
        kind = phrase("subject.any" if query.topics else "subject.stories" if query.author else "subject.top")
    parts = {
        "subject.topics": listed(query.topics),
        "subject.author": query.author,
        "subject.outlet": outlet_name(query.outlet),
        "subject.when": str(act.value("when")) if query.since else "",
        "subject.exclude": listed(query.exclude),
    }
    details = [phrase(key, it=text) for key, text in parts.items() if text]
    return " ".join([kind, *details])
