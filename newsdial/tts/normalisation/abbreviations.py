"""Titles, street names, states and Roman numerals: short forms whose meaning depends on their neighbours."""

import re

from newsdial.language import word_list, word_table
from newsdial.tts.normalisation.rules import Match, any_of, cardinal, in_turn, ordinal

_TITLES = word_table("normalisation.titles")
_ENDINGS = word_table("normalisation.endings")
_STATES = word_table("normalisation.states")
_PARTIES = word_table("normalisation.parties")
_POINTS = word_table("normalisation.compass_points")
_STOP = r"(?:\.(?![\"')]?$))?"  # a stop that also ends the sentence stays
_STREET_BEFORE = re.compile(r"(?:\d [A-Z]\w*|\d(?:st|nd|rd|th)|\b(?:Wall|Main|High|Downing|Oxford|Fleet)) $")
_DAY_AFTER = re.compile(r" [A-Z][a-z]{2,5}day\b")

_ROMAN = r"(?=[IVXL])(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})(?<=[IVXL])\b"
_AFTER_PRONOUN = re.compile(r"'| (?:was|am|have|had|think|know|knew)\b")
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50}
_COUNTED = (
    r"(?:War|Bowl|[Pp]art|[Pp]hase|[Ss]tage|Act|Chapter|Title|Grade|Class|Type|Division|Schedule|Article|Vatican)"
)
_CROWN = any_of(word_list("normalisation.crowns"))
_RULERS = (
    rf"(?:{_CROWN} \w+|Henry|Charles|Elizabeth|George|Edward"
    r"|James|William|Richard|Louis|Leo|Paul|Benedict|Pius|Napoleon|Felipe|Philip|Ramses)"
)
_THINGS = any_of(word_list("normalisation.numbered_things"))


def _title(match: Match) -> str:
    """In an address, "St" and "Dr" are streets, and are left for the next rule."""
    is_street = _STREET_BEFORE.search(match.string, max(0, match.start() - 24), match.start())
    if match[1] in _ENDINGS and (is_street or _DAY_AFTER.match(match.string, match.end())):
        return match[0]
    return _TITLES[match[1]]


def _value(numeral: str) -> str:
    values = [_ROMAN_VALUES[letter] for letter in numeral]
    signed = (-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
    return str(sum(signed))


def _numeral(match: Match) -> str:
    name, numeral = match.groups()
    is_pronoun = numeral == "I" and _AFTER_PRONOUN.match(match.string, match.end())
    if is_pronoun or numeral in ("L", "XL"):
        return match[0]
    if re.fullmatch(_COUNTED, name) or (len(numeral) > 1 and re.fullmatch(_THINGS, name)):
        return f"{name} {cardinal(_value(numeral))}"
    if re.fullmatch(_RULERS, name) or numeral in ("II", "III", "IV"):
        return f"{name} the {ordinal(_value(numeral)).title()}"
    return f"{name} {cardinal(_value(numeral))}" if len(numeral) > 2 else match[0]


worded = in_turn(
    (rf"\b([DRI])-({any_of(_STATES)})\b{_STOP}", lambda m: f"{_PARTIES[m[1]]} of {_STATES[m[2]]}"),
    (r"(?<=[(,] |.\()([DR])-(?=[A-Z])", lambda m: f"{_PARTIES[m[1]]} of "),
    (rf"(?<=[a-zA-Z], )({any_of(_STATES)})(?=\.){_STOP}", lambda m: _STATES[m[1]]),
    (rf"\b(?!Gen [XYZ]\b|Gen A[Il])({any_of(_TITLES)})\b\.?(?= [A-Z])", _title),
    (rf"\b({any_of(_ENDINGS)})\b{_STOP}", lambda m: _ENDINGS[m[1]]),
    (r"(?<![\w.'])([NSEW])\.?(?= (?:Korea|Africa|Ireland|Sudan|Carolina|Dakota))", lambda m: _POINTS[m[1]]),
    (r"\bCo\.(?= [a-z]|,)", "Company"),
    (r"\b(?:[Vv]s\b\.?|v\.?(?= [A-Z])(?<![^ ]v))(?= )", "versus"),
    (r"(?<=[a-z]{3})\.(?= [a-z])", ""),  # some other short form, whose stop would end the sentence
    (r"\b[Nn]o\. ?(?=\d)|\bNo ?(?=\d\d?\b(?![-%,.]\w))|#(?=\d)", "number "),
    (rf"\b((?:{_CROWN} )?[A-Z]\w{{1,15}}|part|phase|stage) ({_ROMAN})"
     r"(?![-.&]\w|\. [A-Z])", _numeral),
)  # fmt: skip
