"""From a parse to the act that it means, and from an act to its annotation in the paper's notation."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from newsdial.slu.acts import Act, ActType, Slot
from newsdial.slu.grammar.phrasings import act_of
from newsdial.slu.hvs.chart import ParsedSpan
from newsdial.slu.hvs.lexicon import Span
from newsdial.text import Words

NONE = Act(ActType.NONE)
_SLOT = {"MAGAZINE": "source", "OUTLET": "source", "ORDINAL": "order", "DURATION": "minutes"}
_NUMBER_SLOT = {ActType.BRIEF: "minutes", ActType.SLEEP_TIMER: "minutes", ActType.SET_SPEED: "rate"}
_RELATION: dict[str, Literal["continues", "corrects"]] = {"continues": "continues", "corrects": "corrects"}
_ROLE = {"source": "source", "when": "when", "order": "order", "position": "order"}  # any other is a subject
_GREETINGS = ("hey", "hi", "hello", "ok", "okay")
_COMMANDS = (
    "tell",
    "give",
    "read",
    "show",
    "get",
    "find",
    "list",
    "play",
    "can",
    "could",
    "would",
    "i",
    "i'd",
    "follow",
)
_QUESTIONS = ("what", "what's", "any", "anything", "is", "are", "please")
_OPENERS = {*_COMMANDS, *_QUESTIONS, "who", "why", "when", "where", "how", "which", "did", "does", "has", "was", "were"}
_OF_NEWS = {"news", "headlines", "latest", "story", "stories", "article", "about", "anything", "update", "updates"}
_LONG = 8  # words
_SHORT_QUESTION = 5  # words, as in "pensions, what is the latest?", where the strange word is the subject
_NOTATION = {
    "source": "on(MAGAZINE({}))",
    "when": "when(TIME({}))",
    "exclude": "except(TOPIC({}))",
    "order": "order(NUMBER({}))",
    "position": "position(POSITION({}))",
    "minutes": "minutes(NUMBER({}))",
    "rate": "rate(NUMBER({}))",
}


def act_from(frame: str, parse: Sequence[ParsedSpan], words: Words) -> Act:
    act, variety = act_of(frame), frame.partition(".")[2]
    slots = _slots(act, parse, words)
    if act == ActType.NONE or _is_prose(words, slots):
        return NONE
    if variety == "cancels":
        return Act(act, (Slot("minutes", 0),))
    if variety and not slots:  # a bare subject, a continuation or a correction must name something
        return NONE
    if act == ActType.READNEWS:
        slots = _story_reference(slots)
    return Act(act, tuple(dict.fromkeys(slots)), _RELATION.get(variety, ""))


def _story_reference(slots: list[Slot]) -> list[Slot]:
    """A number or a description outranks a word such as "that". With neither, the current story is meant."""
    if specific := [slot for slot in slots if slot.name != "position"]:
        return specific
    return slots[-1:] or [Slot("position", "this")]


def _is_prose(words: Words, slots: list[Slot]) -> bool:
    """Any words may be a topic, so a long sentence can be parsed as a string of them. A request says that it is one."""
    asks = not _OPENERS.isdisjoint(words[:2]) or not _OF_NEWS.isdisjoint(words)
    return len(words) > _LONG and any(slot.name == "topic" for slot in slots) and not asks


def _slots(act: ActType, parse: Sequence[ParsedSpan], words: Words) -> list[Slot]:
    slots: list[Slot] = []
    for stack, span in parse:
        if span.symbol != stack[-1] or "NOT" in stack or _is_callsign(span, words):
            continue
        said = " ".join(words[span.start : span.end])
        slot = _slot(act, span.symbol, span.value or said, said)
        if "INSTEAD" in stack and slots:
            slots.remove(_corrected(slots, slot))
        slots.append(replace(slot, name="exclude") if "BUT" in stack else slot)
    return slots


def _is_callsign(span: Span, words: Words) -> bool:
    """A strange word between a greeting and the request, or before a command, is what the speaker calls us."""
    if span.symbol != "TOPIC" or span.end - span.start > 1 or span.end == len(words) or span.start > 1:
        return False
    if span.start:
        return words[0] in _GREETINGS and words[span.end] in _COMMANDS + _QUESTIONS
    return words[1] in _COMMANDS or (words[1] in _QUESTIONS and len(words) > _SHORT_QUESTION)


def _slot(act: ActType, kind: str, value: str, said: str) -> Slot:
    if kind in ("NUMBER", "ORDINAL", "DURATION"):
        name = _SLOT.get(kind) or _NUMBER_SLOT.get(act, "order")
        return Slot(name, int("".join(filter(str.isdecimal, value)) or 0), said)
    return Slot(_SLOT.get(kind, kind.lower()), value, said)


def _corrected(slots: list[Slot], correction: Slot) -> Slot:
    """The latest slot that plays the same part, or failing that the latest."""
    return [slots[-1], *(slot for slot in slots if _ROLE.get(slot.name) == _ROLE.get(correction.name))][-1]


def annotate(act: Act) -> str:
    """As the paper writes them: "of" or "at" for a subject, but "about" for the one subject of an outlet or story."""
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
