"""What a question is about, and what kind of answer it wants."""

import re
from dataclasses import dataclass

from newsdial.news.edition import shapes
from newsdial.news.edition.shapes import Shape
from newsdial.news.edition.terms import word_set
from newsdial.text import words

_IS = r"(?:'s| is| was| are| were)"
_MEASURES = "percentage|magnitude|temperature|speed|score|toll|rate|price|cost|size|number|amount|total|population"

# The first pattern that a question holds decides. What it matches is no part of the subject, but for `focus`:
# the word that the answer must stand beside.
_KINDS: tuple[tuple[str, Shape], ...] = (
    (r"how old|what age", shapes.AGE),
    (r"^when|(?:what|which) (?:day|date|year|month)|how (?:long ago|soon)", shapes.DATE),
    (r"how long|how many (?:hours|days|weeks|months|years)", shapes.DURATION),
    (r"how often", shapes.FREQUENCY),
    (r"what time", shapes.TIME),
    (r"how many(?: people)?(?: (?:were|was|have|has|are|been|did|got))*(?P<focus> \w+)?", shapes.COUNT),
    (r"how much(?: money)?", shapes.AMOUNT),
    (r"how (?:big|large|strong|powerful|fast|hot|cold|high|low|far|tall|deep|heavy|wide|close)", shapes.COUNT),
    (rf"what{_IS} the(?P<focus>(?: \w+){{0,2}}) (?:{_MEASURES})|what (?:{_MEASURES})", shapes.COUNT),
    (rf"what{_IS} the names? of(?: the)?(?P<focus> \w+)", shapes.NAME),
    (r"^where|(?:what|which) (?:country|countries|city|cities|state|states|town|village|place)", shapes.PLACE),
    (r"^who(?:'s|m|se)?", shapes.PERSON),
    (r"(?:called|named)$", shapes.NAME),
    (rf"^what (?:caused|started|sparked|led to)|^what{_IS} the cause|(?<=die) (?:of|from)$", shapes.CAUSE),
    (rf"^why|^what{_IS} the reason|^how come", shapes.REASON),
    (r"^(?:what|which) (?:kind|sort|type) of(?P<focus> \w+)", shapes.ANYTHING_NEW),
    (r"^(?:what|which)(?= (?!is|was|are|were|did|does|do|has|have|will|happen)(?P<category>\w+))", shapes.ANYTHING_NEW),
    (r"^(?:what|which|how)(?:'s)?", shapes.ANYTHING_NEW),
)
_OPENING = re.compile(
    r"^(?:(?:and|but|so|ok|okay|well|please|can|could|do|did|does|you|it|they|tell|me|know|say|i|wonder|in|at|by|for) )+"
    r"(?=(?:how|what|which|who|whom|whose|when|where|why)\b)"
)
_IDLE = word_set("will may might currently far exactly actually really altogether happen take place want wants set")


@dataclass(frozen=True)
class Question:
    text: str
    subject: str
    shape: Shape
    focus: str = ""
    category: str = ""  # "which airline?" can be answered without the word "airline"


def read_question(said: str) -> Question:
    text = _OPENING.sub("", " ".join(words(said)))
    for pattern, shape in _KINDS:
        if match := re.search(rf"\b(?:{pattern})\b", text):
            focus, category = (match.groupdict().get(part) or "" for part in ("focus", "category"))
            subject = f"{text[: match.start()]} {focus} {text[match.end() :]}".split()
            return Question(text, " ".join(word for word in subject if word not in _IDLE), shape, focus, category)
    return Question(text, text, shapes.ANYTHING_NEW)
