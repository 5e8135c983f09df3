"""The system's own words, from grammars/replies.toml."""

import tomllib
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cache

from newsdial.dialogue.reply import Line
from newsdial.errors import Problem
from newsdial.paths import GRAMMARS
from newsdial.text import read_text

_FILE = GRAMMARS / "replies.toml"
_UNITS = (("year", 365 * 86_400), ("month", 30 * 86_400), ("day", 86_400), ("hour", 3_600), ("minute", 60))


@cache
def templates() -> dict[str, str]:
    try:
        tables = tomllib.loads(read_text(_FILE))
    except tomllib.TOMLDecodeError as error:
        raise Problem(f"There is a mistake in {_FILE}: {error}.") from error
    return {f"{table}.{key}": text for table, entries in tables.items() for key, text in entries.items()}


def phrase(key: str, **values: object) -> str:
    return " ".join(_sentences(key, values))


def say(key: str, **values: object) -> tuple[Line, ...]:
    """A phrase as a paragraph of its own."""
    first, *rest = (sentence[:1].upper() + sentence[1:] for sentence in _sentences(key, values))
    return (Line(first, opens="paragraph"), *map(Line, rest))


def _sentences(key: str, values: dict[str, object]) -> list[str]:
    try:
        return [sentence.strip().format(**values) for sentence in templates()[key].split("|")]
    except (LookupError, ValueError) as error:
        raise Problem(f"The phrase {key} in {_FILE} is missing or has a mistake: {error}.") from error


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(count: int, thing: str) -> str:
    return phrase(f"one.{thing}") if count == 1 else phrase(f"many.{thing}", count=count)


def outlet_name(outlet: str) -> str:
    """An outlet as it is named in a sentence."""
    return templates().get(f"outlets.{outlet}", outlet)


def duration(seconds: float) -> str:
    unit, size = next((unit for unit in _UNITS if seconds >= unit[1]), ("second", 1))
    return counted(round(seconds / size), unit)


def age(then: datetime, now: datetime) -> str:
    if now - then < timedelta(minutes=2):
        return phrase("age.new")
    if now - then >= timedelta(days=1) and (now.date() - then.astimezone(now.tzinfo).date()).days == 1:
        return phrase("age.yesterday")
    return phrase("age.ago", time=duration((now - then).total_seconds()))
