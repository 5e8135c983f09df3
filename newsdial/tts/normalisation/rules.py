"""A rule is a pattern and what to say for it.

Every repeat in a pattern is bounded, or cannot be entered in the middle, so that time is linear in the text.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from num2words import num2words

Match = re.Match[str]
Saying = str | Callable[[Match], str]

# Indian outlets group in twos as well: 1,50,000.
NUMBER = r"(?:\d{1,3}(?:,\d\d){0,3}(?:,\d{3}){1,5}(?!\d)|\d{1,18}+)(?:\.\d{1,12}+)?"
_LONGEST_UNGROUPED = 9  # more digits than this without commas make a code, not an amount


def in_turn(*rules: tuple[str, Saying]) -> Callable[[str], str]:
    compiled = [(re.compile(pattern), saying) for pattern, saying in rules]

    def apply(text: str) -> str:
        for pattern, saying in compiled:
            text = pattern.sub(saying, text)
        return text

    return apply


def any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})"


@lru_cache(maxsize=2048)
def _number_words(number: int, form: str) -> str:
    return str(num2words(number, to=form)).replace(",", "")


def cardinal(figures: str) -> str:
    whole, _, fraction = figures.partition(".")
    is_code = "," not in whole and (len(whole) > _LONGEST_UNGROUPED or (len(whole) > 1 and whole[0] == "0"))
    said = digits(whole, "oh") if is_code else _number_words(int(whole.replace(",", "")), "cardinal")
    return f"{said} point {digits(fraction)}" if fraction else said


def digits(figures: str, zero: str = "zero") -> str:
    return " ".join(zero if digit == "0" else _number_words(int(digit), "cardinal") for digit in figures)


def ordinal(figures: str) -> str:
    return _number_words(int(figures.replace(",", "")), "ordinal")


def in_pairs(figures: str) -> str:
    """As years, flights and models are said: nineteen eighty-seven, seven thirty-seven."""
    if len(figures) not in (3, 4) or figures[0] == "0" or not figures.isdigit():
        return cardinal(figures)
    return _number_words(int(figures), "year")


def plural(words: str) -> str:
    if words.endswith("y") and not words.endswith("day"):
        return f"{words[:-1]}ies"
    return f"{words}es" if words.endswith(("x", "ch")) else f"{words}s"
