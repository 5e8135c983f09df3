"""Reads a script into runs of steps, and checks its expectations. docs/commands.md describes the format."""

import re
from argparse import ArgumentTypeError
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from newsdial.asr.hypotheses import Recognition
from newsdial.cli import inputs
from newsdial.cli.options import moment
from newsdial.errors import Problem
from newsdial.files import numbered_lines
from newsdial.text import holds, words

Record = dict[str, Any]  # a reply of the pipe command

LARGEST_SCRIPT = 2_000_000  # bytes
_DELAY = re.compile(r"(\d{1,4}(?:\.\d+)?|an?) *(minute|hour|day|week)s?(?: later)?\.?", re.IGNORECASE)
_INTERRUPTIONS = ("interrupted after", "interrupted during")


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


@dataclass(frozen=True)
class Step:
    """The opening, a turn, or a silence, which is a step with no recognition."""

    line: int
    recognition: Recognition | None = None
    voiced: str = ""  # the words for --spoken
    expectations: tuple[Expectation, ...] = ()
    interruption: Expectation | None = None


@dataclass(frozen=True)
class Run:
    steps: tuple[Step, ...]  # the first is the opening
    sample: bool = False
    feeds: tuple[str, ...] = ()  # with neither, the news is that of the run before
    now: datetime | None = None
    delay: timedelta = timedelta()


def read_script(path: Path) -> tuple[Run, ...]:
    if path.is_file() and path.stat().st_size > LARGEST_SCRIPT:
        raise Problem(f"{path} is larger than the limit for a script, {LARGEST_SCRIPT:,} bytes.")
    runs = [Run((Step(1),))]
    for number, line in numbered_lines(path):
        label, _, text = line.partition(":")
        entry = Expectation(number, " ".join(words(label)), text.strip())
        try:
            if entry.keyword == "new run":
                runs.append(Run((Step(number),), delay=_delay(entry.text)))
            else:
                runs[-1] = _extended(runs[-1], entry, path.parent)
        except (Problem, ArgumentTypeError) as problem:
            raise Problem(f"{path}:{number}: {problem}") from problem
    if not any(step.recognition or step.expectations for run in runs for step in run.steps):
        raise Problem(f"{path} holds no dialogue. A turn looks like this: user: what's the news")
    return tuple(runs)


def _extended(run: Run, entry: Expectation, folder: Path) -> Run:
    if entry.keyword in ("edition", "feed", "now"):
        return _configured(run, entry, folder)
    if entry.keyword in ("user", "unsure", "silence"):
        return replace(run, steps=(*run.steps, _step(entry)))
    if entry.keyword in (*CHECKS, *_INTERRUPTIONS):
        return replace(run, steps=(*run.steps[:-1], _expecting(run.steps[-1], entry)))
    known = ", ".join(("user", "unsure", "silence", "new run", "edition", "feed", "now", *CHECKS, *_INTERRUPTIONS))
    raise Problem(f"A line starts with one of these, and a colon: {known}.")


def _configured(run: Run, entry: Expectation, folder: Path) -> Run:
    if len(run.steps) > 1:
        raise Problem(f"{entry.keyword} belongs before the first turn, or just after new run.")
    if entry.keyword == "now":
        return replace(run, now=moment(entry.text))
    if entry.keyword == "feed" and entry.text and not run.sample:
        return replace(run, feeds=(*run.feeds, entry.text if "://" in entry.text else str(folder / entry.text)))
    if entry.keyword == "edition" and words(entry.text) == ("sample",) and not run.feeds:
        return replace(run, sample=True)
    raise Problem("Name the news with either edition: sample, or feed: and a path.")


def _step(entry: Expectation) -> Step:
    if entry.keyword == "user":
        return Step(entry.line, inputs.typed(entry.text), entry.text)
    return Step(entry.line, inputs.unsure(entry.text) if entry.keyword == "unsure" else None)


def _expecting(step: Step, entry: Expectation) -> Step:
    if not all(map(words, entry.text.split("|"))):
        raise Problem(f"{entry.keyword} needs words after its colon, and on both sides of a bar.")
    if entry.keyword in CHECKS:
        return replace(step, expectations=(*step.expectations, entry))
    if step.interruption:
        raise Problem("A reply can be interrupted only once.")
    return replace(step, interruption=entry)


def _delay(text: str) -> timedelta:
    if not text:
        return timedelta()
    if not (match := _DELAY.fullmatch(text)):
        raise Problem("Give the delay in minutes, hours, days or weeks, as in: new run: 10 hours later")
    return timedelta(**{f"{match[2].lower()}s": 1 if match[1].isalpha() else float(match[1])})
