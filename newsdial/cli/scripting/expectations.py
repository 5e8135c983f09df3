"""What a script can expect of a turn. Each check reads the turn's record, and tells what it found if that is amiss."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from newsdial.text import words

Record = dict[str, Any]  # a reply of the pipe command


@dataclass(frozen=True)
class Expectation:
    line: int
    keyword: str
    text: str


def unmet(expectations: tuple[Expectation, ...], record: Record) -> list[tuple[int, str]]:
    """The line of each expectation that failed, and why."""
    faults = []
    stories = iter(record["stories"])  # used up as they match, so `story` lines must come in the reply's order
    for each in expectations:
        check, key = CHECKS[each.keyword]
        if not check(each.text, stories if each.keyword == "story" else record[key]):
            faults.append((each.line, f"expected {each.keyword}: {each.text}, but {_found(key, record)}"))
    return faults


def holds(text: str, part: str) -> bool:
    """Whole words in a row, whatever their case and punctuation."""
    return f" {' '.join(words(part))} " in f" {' '.join(words(text))} "


def _is(wanted: str, found: object) -> bool:
    return any(words(alternative) == words(str(found)) for alternative in wanted.split("|"))


def _says(wanted: str, said: str) -> bool:
    return any(holds(said, alternative) for alternative in wanted.split("|"))


def _has_slot(wanted: str, slots: list[Record]) -> bool:
    name, _, value = wanted.partition("=")
    if _is(name, "none"):
        return not slots
    return any(_is(name, slot["name"]) and (not value or _is(value, slot["value"])) for slot in slots)


def _found(key: str, record: Record) -> str:
    if key == "slots":
        return "the slots were: " + (", ".join(f"{slot['name']} = {slot['value']}" for slot in record[key]) or "none")
    if key == "stories":
        return "the stories were: " + ("; ".join(story["title"] for story in record[key]) or "none")
    if key == "say":
        return "it said: " + (" ".join(record[key].split()) or "nothing")
    return f"it was {record[key]}"


CHECKS: dict[str, tuple[Callable[[str, Any], bool], str]] = {
    "act": (_is, "act"),
    "action": (_is, "action"),
    "slot": (_has_slot, "slots"),
    "story": (lambda wanted, stories: any(_says(wanted, story["title"]) for story in stories), "stories"),
    "stories": (lambda wanted, stories: _is(wanted, len(stories)), "stories"),
    "says": (_says, "say"),
    "never says": (lambda wanted, said: not _says(wanted, said), "say"),
}
