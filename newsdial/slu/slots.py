"""From a parse to the act that it means, and from an act to its annotation in the paper's notation."""

from collections.abc import Sequence
from dataclasses import replace

from newsdial.slu.acts import Act, ActType, Slot, Variety
from newsdial.slu.grammar.phrasings import act_of
from newsdial.slu.hvs.chart import ParsedSpan
from newsdial.text import Words

NONE = Act(ActType.NONE)
_SLOT = {"MAGAZINE": "source", "OUTLET": "source", "ORDINAL": "order", "DURATION": "minutes"}
_COUNTED = (
    *(ActType.LISTNEWS, ActType.MORE, ActType.NEXT, ActType.SET_LIST_LENGTH),
    *(ActType.BACK_SENTENCE, ActType.FORWARD_SENTENCE, ActType.BACK_PARAGRAPH, ActType.FORWARD_PARAGRAPH),
)
_NUMBER_SLOT = dict.fromkeys(_COUNTED, "count") | {
    ActType.BRIEF: "minutes",
    ActType.SLEEP_TIMER: "minutes",
    ActType.SET_SPEED: "rate",
    ActType.SET_VOLUME: "level",
}
_ROLE = {"source": "source", "when": "when", "order": "order", "position": "order", "count": "count", "genre": "genre"}
_VARIETIES = {variety.value: variety for variety in Variety}
_NEED_A_SLOT = (Variety.BARE, Variety.CONTINUES, Variety.CORRECTS)
_NOTATION = {
    "source": "on(MAGAZINE({}))",
    "when": "when(TIME({}))",
    "exclude": "except(TOPIC({}))",
    "author": "by(PERSON({}))",
    "position": "position(POSITION({}))",
} | {name: name + "(NUMBER({}))" for name in ("order", "minutes", "rate", "level", "count")}


def act_from(frame: str, parse: Sequence[ParsedSpan], words: Words) -> Act:
    act, kind, said = act_of(frame), frame.partition(".")[2], " ".join(words)
    slots, variety = _slots(act, parse, words), _VARIETIES.get(kind, Variety.PLAIN)
    if act == ActType.NONE:
        slots = []
    elif kind == "cancels":
        slots = [Slot("minutes", 0)]
    elif variety in _NEED_A_SLOT and not slots:
        return replace(NONE, words=said)
    elif act == ActType.READNEWS and variety != Variety.HEARD:
        slots = _story_reference(slots)
    return Act(act, tuple(dict.fromkeys(slots)), variety, said)


def role(slot: Slot) -> str:
    """Two slots with one role are rivals, and a correction puts one for the other."""
    return _ROLE.get(slot.name, "subject")


def _story_reference(slots: list[Slot]) -> list[Slot]:
    """A number or a description outranks a word such as "that". With neither, the current story is meant."""
    if specific := [slot for slot in slots if slot.name != "position"]:
        return specific
    return [slot for slot in slots if slot.value != "this"][-1:] or slots[-1:] or [Slot("position", "this")]


def _slots(act: ActType, parse: Sequence[ParsedSpan], words: Words) -> list[Slot]:
    slots: list[Slot] = []
    for stack, span, _ in parse:
        is_pronoun = words[max(span.start - 1, 0) : span.end] in (("that", "one"), ("this", "one"))
        if span.symbol != stack[-1] or "NOT" in stack or (is_pronoun and span.symbol == "NUMBER"):
            continue
        said = " ".join(words[span.start : span.end])
        slot = _slot(act, span.symbol, span.value or said, said)
        if "INSTEAD" in stack and slots:
            slots.remove([slots[-1], *(earlier for earlier in slots if role(earlier) == role(slot))][-1])
        is_author = "BY" in stack and span.symbol != "MAGAZINE"
        slots.append(replace(slot, name="exclude" if "BUT" in stack else "author" if is_author else slot.name))
    return [each for slot in slots for each in _alternatives(slot)]


def _alternatives(slot: Slot) -> list[Slot]:
    """ "Boxing or snooker" is two topics."""
    parts = slot.words.split(" or ")
    return [Slot("topic", part, part) for part in parts] if slot.name == "topic" and len(parts) > 1 else [slot]


def _slot(act: ActType, kind: str, value: str, said: str) -> Slot:
    if kind in ("NUMBER", "ORDINAL", "DURATION"):
        name = _SLOT.get(kind) or _NUMBER_SLOT.get(act, "order")
        return Slot(name, int("".join(filter(str.isdecimal, value)) or 0), said)
    return Slot(_SLOT.get(kind, kind.lower()), value, said)


def annotate(act: Act) -> str:
    """As the paper writes them: "of" or "at" for a subject, but "about" for the one subject of an outlet or story."""
    if act.type == ActType.NONE:
        return f"NONE({'' if act.needs_no_reply else act.variety})"
    slots = sorted(act.slots, key=lambda slot: slot.name != "source")
    subjects = sum(slot.name not in _NOTATION for slot in slots)
    about = act.type != ActType.LISTNEWS or (subjects == 1 and act.value("source") is not None)
    inside = " ".join(_notation(slot, about) for slot in slots)
    return f"{act.type}({inside or ('all' if act.type == 'LISTNEWS' else '')})"


def _notation(slot: Slot, about: bool) -> str:
    if slot.name in _NOTATION:
        return _NOTATION[slot.name].format(slot.value)
    concept = "about" if about or slot.name == "topic" else "at" if slot.name == "location" else "of"
    return f"{concept}({slot.name.upper()}({slot.value}))"
