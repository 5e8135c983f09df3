"""Whether a span is of the kind that a question asks for. The reader alone will give a crowd for "how many?"."""

import re

from newsdial.language import word_set
from newsdial.news.events.tolls import FATES
from newsdial.text import words

_QUANTITIES, _TIMES = word_set("answers.quantities"), word_set("answers.times")
_HOW_MUCH = re.compile(r"\bhow (?:many|much|old|long|big|far|hot|high)\b|\btoll\b|\bnumber of\b")
_WHEN = re.compile(r"\bwhen\b|\bwhat (?:year|day|date|time)\b")
_WHO_IS = re.compile(r"\bwho(?:'s| is| was) (?:he|she|that|this)$")
_AGAIN = re.compile(r"\b(?:again|you say|was that|was it)\b")
_NAME = re.compile(r"\b(?:name|named|called|which)\b")


def wants_figure(question: str) -> bool:
    return bool(_HOW_MUCH.search(question.lower()))


def asks_again(question: str) -> bool:
    return bool(_AGAIN.search(question.lower()))


def is_misfit(question: str, span: str) -> bool:
    question, said = question.lower(), set(words(span))
    has_figure = any(map(str.isdigit, span))
    if wants_figure(question):
        return not (has_figure or said & _QUANTITIES)
    if _WHEN.search(question):
        return not (has_figure or said & _TIMES)
    if _WHO_IS.search(question):
        return not span.rpartition(" ")[2].istitle()
    return bool(_NAME.search(question)) and span[1:].islower() and not has_figure and " " in span


def fates(question: str, sentence: str) -> float:
    """For a toll: 1 if the sentence tells of the fate asked about, and -1 if only of another, as "hurt" to "died"."""
    asked, told = fates_counted(question), _fates_in(sentence)
    if not (asked and told):
        return 0
    return -1 if asked.isdisjoint(told) else 1


def fates_counted(question: str) -> set[str]:
    """Those whose toll it asks for."""
    return _fates_in(question) if wants_figure(question) else set()


def _fates_in(text: str) -> set[str]:
    return {FATES[word] for word in words(text) if word in FATES}
