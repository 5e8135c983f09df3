"""What each kind of answer looks like in a sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from newsdial.news.search.terms import FUNCTION_WORDS, is_common, is_title_case, tokens

_FIGURE = (
    r"(?:\d[\d,.]*|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|"
    r"(?:twen|thir|for|fif|six|seven|eigh|nine)ty|dozen|hundred|thousand|million|billion)\b)"
)
_MONTH = r"\b(?-i:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b"
_PERIOD = r"(?:second|minute|hour|day|night|week|weekend|month|year|decade|century|centuries)s?\b"
_SEASON = r"(?:spring|summer|autumn|fall|winter|morning|evening)"
_UNITS = r"(?:m|km|cm|ft|kg|lb|feet|foot|inch|inches|sq|(?:kilo)?met(?:re|er)s?|(?:mile|acre|hectare|ton|tonne)s?)"
_CLOCK = r"\d ?[ap]\.?m\b|\d:\d\d|\b(?:noon|midnight)\b"
_CALENDAR = rf"{_MONTH}(?:\.? \d+)?|\d+ {_MONTH}|\b(?:19|20)\d\d\b|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b"
_CAPITALISED = r"\b(?-i:[A-ZÀ-Þ])[\w'’.-]*"
_CAUSED = r"because|due to|caus(?:ed|ing)|cause (?:was|is|of)|blam\w+|(?:sparked|triggered|started|driven) by|result of"


@dataclass(frozen=True)
class AnswerType:
    pattern: str
    unless: str = r"(?!)"  # lookalikes, which are skipped
    kinds: tuple[str, ...] = ()  # if the answer is a name, the kinds that it may be
    hints: str = r"(?!)"  # weaker signs of an answer
    after: str = ""  # what must come just before it

    def spans(self, sentence: str) -> Iterator[re.Match[str]]:
        for match in re.finditer(
            rf"(?:{self.unless})|(?P<answer>(?P<plain>{self.pattern})|{self.hints})", sentence, re.IGNORECASE
        ):
            is_placed = not self.after or re.search(rf"\b{self.after} $", sentence[: match.start()], re.IGNORECASE)
            if match["answer"] and is_placed and (not self.kinds or is_name(match)):
                yield match


def is_name(match: re.Match[str]) -> bool:
    found = [token for token in tokens(match[0]) if token[0].isupper() and token.lower() not in FUNCTION_WORDS]
    earned_its_capital = match.start() > 0 and not is_title_case(match.string)
    return any(earned_its_capital or not is_common(token) for token in found)


AGE = AnswerType(rf"{_FIGURE}[- ]years?[- ]old|\baged? (?:of )?\d+|, \d\d?,|\b(?:at|was|is|turns|now) \d\d\b")
DATE = AnswerType(
    rf"{_CALENDAR}|{_CLOCK}|\b(?:today|tonight|tomorrow|yesterday|ago|(?:this|next|last) (?:{_PERIOD}|{_SEASON}))"
)
DURATION = AnswerType(
    rf"(?:{_FIGURE}|\b(?:an?|several|for|\w+th))[- ]{_PERIOD}(?!.old)|\b(?:since|until)\b|{_FIGURE}.(?:mile|km)"
)
FREQUENCY = AnswerType(r"\b(?:once|twice|times|every|daily|weekly|monthly|yearly|annual\w*)\b")
TIME = AnswerType(_CLOCK)
COUNT = AnswerType(
    _FIGURE, rf"{_CALENDAR}|\d+(?:st|nd|rd|th|-year-old)", hints=r"\b(?:dozens|hundreds|thousands|millions)\b"
)
AMOUNT = AnswerType(
    rf"(?:[$£€₹]|\bRs )\s?\d+"
    rf"|{_FIGURE} ?(?:%|per ?cent|dollars|pounds|euros|[mb]illion|trillion|crore|lakh|ton|times)|\bfree\b"
)
TEMPERATURE = AnswerType(r"\d+ ?(?:°|degrees|[CF]\b|Celsius|Fahrenheit)")
FORCE = AnswerType(r"magnitude(?:.| of )\d|\d.magnitude|\b\d\.\d\b|category \w+|\d+.?(?:mph|km|kph|knots|miles)")
SIZE = AnswerType(rf"{_FIGURE}.?(?:%|per ?cent|points?|{_UNITS})(?![a-z])|magnitude.\d|\d.magnitude")
NAME = AnswerType(_CAPITALISED, _CALENDAR, ("PERSON", "ORGANIZATION", "PRODUCT", "EVENT"))
PERSON = AnswerType(_CAPITALISED, _CALENDAR, ("PERSON", "ORGANIZATION", "PRODUCT"))
PLACE = AnswerType(_CAPITALISED, _CALENDAR, ("LOCATION",))
WHERE = AnswerType(
    _CAPITALISED,
    _CALENDAR,
    ("LOCATION", "ORGANIZATION", "PRODUCT", "EVENT", "PERSON"),
    after=r"(?:in|at|near|on|from|to|off|across|between|into|outside|\w+ of)(?: the)?(?: \w+ern)?",
)
CAUSE = AnswerType(rf"\b(?:{_CAUSED}|after (?:being|it|he|she|they|\w+ing)|died? (?:of|from|after))\b")
REASON = AnswerType(
    rf"\b(?:{_CAUSED})\b",
    hints=r"\b(?:after|over|amid|as|citing|following|reasons?|which|to (?!the|an?\b)(?-i:[a-z]+)|for \w+ing)\b",
)
ANYTHING_NEW = AnswerType(r"[^\W_]{2,}", unless=rf"\b(?:{'|'.join(sorted(FUNCTION_WORDS))})\b")
