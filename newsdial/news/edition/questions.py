"""What a question is about, and what kind of answer it wants."""

import re
from dataclasses import dataclass

from newsdial.news.edition import shapes
from newsdial.news.edition.shapes import Shape
from newsdial.news.edition.terms import word_set
from newsdial.news.edition.topics import Concept
from newsdial.text import words

_IS = r"(?:'s| is| was| are| were)"
_PLACES = "country|countries|city|cities|state|states|town|village|place|islands?|region|county|seat|street"
_VERBS = r"is|was|are|were|did|does|do|has|have|had|will|would|can|could|should|happen\w*|else|about|of"
_MEASURES = "percentage|magnitude|temperature|speed|score|toll|rate|price|cost|size|number|amount|total|population"

# The first pattern that a question holds decides. What it matches is no part of the subject, but for its groups.
_KINDS: tuple[tuple[str, Shape], ...] = (
    (r"how old|what age", shapes.AGE),
    (r"^when|(?:what|which) (?:day|date|year|month)|how (?:long ago|soon)", shapes.DATE),
    (r"how long|how many (?:hours|days|weeks|months|years)", shapes.DURATION),
    (r"how often", shapes.FREQUENCY),
    (r"what time", shapes.TIME),
    (r"how many(?: people)?(?: (?:were|was|have|has|are|been|did|got))*(?P<focus> \w+)?", shapes.COUNT),
    (r"how much(?: money)?(?P<kept>.*?)(?: (?:costs?|worth)\b|$)", shapes.AMOUNT),
    (r"how (?:hot|cold|warm)|what temperature", shapes.TEMPERATURE),
    (r"how (?:strong|powerful|fast)|what (?:magnitude|speed)", shapes.FORCE),
    (r"how (?:big|large|high|low|far|tall|deep|heavy|wide|close)", shapes.SIZE),
    (rf"what{_IS} the(?P<kept>(?: \w+){{0,3}})(?P<focus> (?:{_MEASURES}))|what (?:{_MEASURES})", shapes.COUNT),
    (rf"what{_IS} the names? of(?: the)?(?P<focus> \w+)", shapes.NAME),
    (r"^where", shapes.WHERE),
    (rf"^(?:what|which)(?P<category> (?:{_PLACES}))", shapes.PLACE),
    (r"^who(?:'s|m|se)?", shapes.PERSON),
    (r"(?:called|named)$", shapes.NAME),
    (
        rf"^what (?:caused|started|sparked|led to)|^what{_IS} the cause"
        r"|(?<=die) (?:of|from)$|^how(?= did .* (?:die|start|happen)$)",
        shapes.CAUSE,
    ),
    (rf"^why|^what{_IS} the reason|^how come", shapes.REASON),
    (r"^(?:what|which) (?:kind|sort|type) of(?P<category> \w+)", shapes.ANYTHING_NEW),
    (rf"^(?:what|which)(?! (?:{_VERBS})\b)(?P<category> \w+)(?:'s)?", shapes.ANYTHING_NEW),
    (r"^(?:what|which|how)(?:'s)?", shapes.ANYTHING_NEW),
)
_OPENING = re.compile(
    r"^(?:(?:and|but|so|ok|okay|well|please|can|could|do|did|does|you|it|they|tell|me|know|say|i|wonder"
    r"|in|at|by|for) )+"
    r"(?=(?:how|what|which|who|whom|whose|when|where|why)\b)"
)
_VERB_ENDINGS = ("ing", "ed", "wn")
_LIGHT = 0.5
_IDLE = word_set("will may might currently far exactly actually really altogether happen take place want wants set")


@dataclass(frozen=True)
class Question:
    text: str
    subject: str
    shape: Shape
    focus: str = ""  # the answer must stand beside this
    category: str = ""  # "which airline?" can be answered without the word "airline"

    def weight(self, concept: Concept) -> float:
        """How much it matters that the news says this. It often puts a verb in other words."""
        if re.match(rf"(?:who|(?:what|which) \w+) {re.escape(concept.said)}\b", self.text):
            return 1  # "who made it?" asks for nothing but the maker
        if concept.vague or concept.said == self.category:
            return _LIGHT
        ends_it = re.search(rf"\b(?:did|does|do) \w+ .*\b{re.escape(concept.said)}(?: in| on| at| from)?$", self.text)
        is_verb = not concept.named and concept.said != self.focus and (ends_it or concept.said.endswith(_VERB_ENDINGS))
        return _LIGHT if is_verb and self.shape not in (shapes.DATE, shapes.REASON) else 1


def read_question(said: str) -> Question:
    text = _OPENING.sub("", " ".join(words(said)))
    for pattern, shape in _KINDS:
        if match := re.search(rf"\b(?:{pattern})\b", text):
            focus, category, kept = (match.groupdict().get(part) or "" for part in ("focus", "category", "kept"))
            subject = f"{text[: match.start()]}{kept}{focus}{category} {text[match.end() :]}".split()
            subject = [word for word in subject if word not in _IDLE]
            return Question(text, " ".join(subject), shape, focus.strip(), category.strip())
    return Question(text, text, shapes.ANYTHING_NEW)
