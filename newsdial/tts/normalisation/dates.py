"""Dates, times of day, decades and spans of years."""

from newsdial.language import word_list
from newsdial.tts.normalisation.rules import Match, any_of, cardinal, in_pairs, in_turn, ordinal, plural

_MONTHS = word_list("normalisation.months")
_FULL_NAME = {name[:length]: name for name in _MONTHS for length in (3, None)} | {"Sept": "September"}
_MONTH = rf"({any_of(_FULL_NAME)})\b"
_DAY = r"(3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_YEAR = r"(?:1[1-9]|20)\d\d"
_CLOCK = r"(1[0-2]|0?[1-9])(?:[:.]([0-5]\d))?"
_HALF_DAY = r" ?([apAP])(?:\.[mM]\b(?:\.(?! ?$))?|[mM]\b)"
_ALONE = r"(?<![\w.,:/$£€])"
_NO_AMOUNT = r"(?![\w%]|[.,:]\d|-[a-z]| (?:million|billion|percent|people|years)\b)"


def _date(day: str, month: str, year: str) -> str:
    return f"{_MONTHS[int(month) - 1]} {ordinal(day)}, {in_pairs(year)}"


def _slashed_date(match: Match) -> str:
    """Where either order is possible the figures are said as they stand, since a guess could mislead."""
    first, second, year = match[1], match[3], match[4]
    if int(first) > 12 >= int(second):
        return _date(first, second, year)
    if int(second) > 12 >= int(first):
        return _date(second, first, year)
    return f"{cardinal(first.lstrip('0'))}, {cardinal(second.lstrip('0'))}, {in_pairs(year)}"


def _days(first: str, last: str | None) -> str:
    return f"{ordinal(first)} to {ordinal(last)}" if last else ordinal(first)


def _day_first(match: Match) -> str:
    return f"{match[1] or 'the '}{_days(match[2], match[3])} of {_FULL_NAME[match[4]]}"


def _clock(hour: str, minutes: str | None) -> str:
    said = cardinal(str(int(hour)))
    return said if minutes in (None, "00") else f"{said} {cardinal(str(minutes))}"


def _twelve_hours(match: Match) -> str:
    start = f"{_clock(match[1], match[2])} to " if match[1] else ""
    return f"{start}{_clock(match[3], match[4])} {match[5].upper()}.M"


def _twenty_four_hours(match: Match) -> str:
    hour, minutes = match[1], match[2]
    if minutes != "00":
        return _clock(hour, minutes)
    if int(hour) == 0:
        return "midnight"
    return _clock(hour, None) + (" hundred" if int(hour) > 12 else " o'clock")


worded = in_turn(
    (rf"\b({_YEAR})-(1[0-2]|0[1-9])-(3[01]|[12]\d|0[1-9])(?:\b|T)", lambda m: _date(m[3], m[2], m[1]) + " "),
    (rf"{_ALONE}{_DAY}([/-]|\.(?=\d\d?\.\d{{4}})){_DAY}\2({_YEAR}|(?<=/)\d\d)\b", _slashed_date),
    (rf"(?:\b([Tt]he )|{_ALONE}){_DAY}(?:-{_DAY})? (?:of )?{_MONTH}(?!\.? \d\d?\b)(?:\.(?= [\da-z]))?", _day_first),
    (rf"\b{_MONTH}\.? {_DAY}(?:-{_DAY})?{_NO_AMOUNT}", lambda m: f"{_FULL_NAME[m[1]]} {_days(m[2], m[3])}"),
    (rf"\b{_MONTH}\.?(?= {_YEAR}\b)", lambda m: _FULL_NAME[m[1]]),
    (
        r"(?<![\d:])((?:[01]?\d|2[0-3]):[0-5]\d):[0-5]\d(?:Z\b)?(?![\d:]|\.\d)(?<!\b\d:\d\d:\d\d)",
        r"\1",
    ),  # not a race's time
    (r"(?<=\d[ap]m) ?- ?(?=\d)", " to "),
    (rf"{_ALONE}(?:{_CLOCK}-)?{_CLOCK}{_HALF_DAY}", _twelve_hours),
    (r"(?<=\d:\d\d)-(?=\d\d?:\d\d)", " to "),
    (rf"{_ALONE}([01]?\d|2[0-3]):([0-5]\d)(?!\d|[:.]\d)", _twenty_four_hours),
    (rf"{_ALONE}([01]\d|2[0-3])([0-5]\d)(?= (?:GMT|UTC|BST)\b)", _twenty_four_hours),
    (rf"{_ALONE}'?((?:1\d|20)?\d0)'?s\b", lambda m: plural(in_pairs(m[1]))),
    (rf"{_ALONE}({_YEAR})[-/]({_YEAR}|\d\d){_NO_AMOUNT}", lambda m: f"{in_pairs(m[1])} to {in_pairs(m[2])}"),
)
