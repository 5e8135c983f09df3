"""What a question is about, and what kind of answer it wants."""

import re
from dataclasses import dataclass

from newsdial.language import word_set
from newsdial.news.qa import answer_types
from newsdial.news.qa.answer_types import AnswerType
from newsdial.news.search.query_terms import QueryTerm
from newsdial.text import words

_IS = r"(?:'s| is| was| are| were)"
_PLACES = "country|countries|city|cities|state|states|town|village|place|islands?|region|county|seat|street"
_VERBS = r"is|was|are|were|did|does|do|has|have|had|will|would|can|could|should|happen\w*|else|about|of"
_MEASURES = "percentage|magnitude|temperature|speed|score|toll|rate|price|cost|size|number|amount|total|population"

# The first pattern that a question holds decides. What it matches is no part of the subject, but for its groups.
_KINDS: tuple[tuple[str, AnswerType], ...] = (
    (r"how old|what age", answer_types.AGE),
    (r"^when|(?:what|which) (?:day|date|year|month)|how (?:long ago|soon)", answer_types.DATE),
    (r"how long|how many (?:hours|days|weeks|months|years)", answer_types.DURATION),
    (r"how often", answer_types.FREQUENCY),
    (r"what time", answer_types.TIME),
    (r"how many(?: people)?(?: (?:were|was|have|has|are|been|did|got))*(?P<focus> \w+)?", answer_types.COUNT),
    (r"how much(?: money)?(?P<kept>.*?)(?: (?:costs?|worth)\b|$)", answer_types.AMOUNT),
    (r"how (?:hot|cold|warm)|what temperature", answer_types.TEMPERATURE),
    (r"how (?:strong|powerful|fast)|what (?:magnitude|speed)", answer_types.FORCE),
    (r"how (?:big|large|high|low|far|tall|deep|heavy|wide|close)", answer_types.SIZE),
    (rf"what{_IS} the(?P<kept>(?: \w+){{0,3}})(?P<focus> (?:{_MEASURES}))|what (?:{_MEASURES})", answer_types.COUNT),
    (rf"what{_IS} the names? of(?: the)?(?P<focus> \w+)", answer_types.NAME),
    (r"^where", answer_types.WHERE),
    (rf"^(?:what|which)(?P<category> (?:{_PLACES}))", answer_types.PLACE),
    (r"^who(?:'s|m|se)?", answer_types.PERSON),
    (r"(?:called|named)$", answer_types.NAME),
    (
        rf"^what (?:caused|started|sparked|led to)|^what{_IS} the cause"
        r"|(?<=die) (?:of|from)$|^how(?= did .* (?:die|start|happen)$)",
        answer_types.CAUSE,
    ),
    (rf"^why|^what{_IS} the reason|^how come", answer_types.REASON),
    (r"^(?:what|which) (?:kind|sort|type) of(?P<category> \w+)", answer_types.ANYTHING_NEW),
    (rf"^(?:what|which)(?! (?:{_VERBS})\b)(?P<category> \w+)(?:'s)?", answer_types.ANYTHING_NEW),
    (r"^(?:what|which|how)(?:'s)?", answer_types.ANYTHING_NEW),
)
_OPENING = re.compile(
    r"^(?:(?:and|but|so|ok|okay|well|please|can|could|do|did|does|you|it|they|tell|me|know|say|i|wonder"
    r"|in|at|by|for) )+"
    r"(?=(?:how|what|which|who|whom|whose|when|where|why)\b)"
)
_VERB_ENDINGS = ("ing", "ed", "wn")
_LIGHT = 0.5
_IDLE = word_set("search.idle_in_questions")


@dataclass(frozen=True)
class FactQuestion:
    text: str
    subject: str
    answer_type: AnswerType
    focus: str = ""  # the answer must stand beside this
    category: str = ""  # "which airline?" can be answered without the word "airline"

    def weight(self, query_term: QueryTerm) -> float:
        """How much it matters that the news says this. It often puts a verb in other words."""
        if re.match(rf"(?:who|(?:what|which) \w+) {re.escape(query_term.said)}\b", self.text):
            return 1  # "who made it?" asks for nothing but the maker
        if query_term.vague or query_term.said == self.category:
            return _LIGHT
        ends_it = re.search(
            rf"\b(?:did|does|do) \w+ .*\b{re.escape(query_term.said)}(?: in| on| at| from)?$", self.text
        )
        is_verb = (
            not query_term.named
            and query_term.said != self.focus
            and (ends_it or query_term.said.endswith(_VERB_ENDINGS))
        )
        return _LIGHT if is_verb and self.answer_type not in (answer_types.DATE, answer_types.REASON) else 1


def read_question(said: str) -> FactQuestion:
    text = _OPENING.sub("", " ".join(words(said)))
    for pattern, answer_type in _KINDS:
        if match := re.search(rf"\b(?:{pattern})\b", text):
            focus, category, kept = (match.groupdict().get(part) or "" for part in ("focus", "category", "kept"))
            subject = f"{text[: match.start()]}{kept}{focus}{category} {text[match.end() :]}".split()
            subject = [word for word in subject if word not in _IDLE]
            return FactQuestion(text, " ".join(subject), answer_type, focus.strip(), category.strip())
    return FactQuestion(text, text, answer_types.ANYTHING_NEW)
