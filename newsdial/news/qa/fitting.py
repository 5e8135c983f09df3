"""Whether a sentence says what a question asks about, and holds something that could be the answer."""

import re
from statistics import fmean

from newsdial.news.entities.gazetteer import key, known_by_form
from newsdial.news.qa import answer_types
from newsdial.news.qa.questions import FactQuestion
from newsdial.news.search.query_terms import RELATED, SYNONYM, TermMatcher
from newsdial.news.search.relevance import RelevanceScorer
from newsdial.news.search.terms import is_common, terms

_BESIDE, _NEAR = 3, 8  # distances in words
# Set by hand; benchmarks.search shows the effect.
_MEMBER, _NAMED_MEMBER = 0.45, 0.36  # cosines with a category
_ADJECTIVE_ENDINGS = ("an", "ese", "ish", "li", "ic")
_NAMING = re.compile(r"\b(?:identified as|named|called|known as)\b")
_LISTED_PLACES = ("country", "countries", "state", "states")
_HINT = 0.3  # what a weak sign of an answer is worth


class Fitting:
    """How well a sentence holds the kind of answer that one question asks for."""

    def __init__(self, question: FactQuestion, clues: list[TermMatcher], scorer: RelevanceScorer) -> None:
        self._question, self._clues, self._scorer = question, clues, scorer
        self._focus = [clue for clue in clues if clue.query_term.said in question.focus and not clue.query_term.vague][
            :1
        ]
        self._category = next((clue for clue in clues if clue.query_term.said == question.category), None)
        forms = (form for clue in clues for form in clue.query_term.forms)
        self._asked = {*terms(question.text), *(term for form in forms for term in terms(form))}

    def fit(self, sentence: str) -> float:
        """From 0 to 1: how good the best thing in it is as an answer, and how near the question's words it stands."""
        if sentence.endswith("?") and ", " not in sentence:
            return 0
        spans = (
            span
            for span in self._question.answer_type.spans(sentence)
            if not self._asked.issuperset(terms(span[0]) or "-")
        )
        return max((self._worth(span) * (1 + self._nearness(span)) / 2 for span in spans), default=0)

    @property
    def wants_a_name(self) -> bool:
        return self._question.answer_type in (answer_types.PERSON, answer_types.NAME)

    def _nearness(self, span: re.Match[str]) -> float:
        return fmean([clue.worth_in(_around(span, _NEAR)) for clue in self._clues] or [0])

    def _worth(self, span: re.Match[str]) -> float:
        answer_type = self._question.answer_type
        if not self._is_in_focus(span):
            return 0
        if answer_type.kinds:
            worth = self._as_name(span, answer_type.kinds)
            return worth if worth > _HINT or self._nearness(span) >= 0.5 else 0
        if self._category:
            return self._as_member(span, self._category)
        if answer_type is answer_types.REASON:
            return self._as_reason(span)
        return 1 if span["plain"] else _HINT

    def _is_in_focus(self, span: re.Match[str]) -> bool:
        """Nearness in meaning will not do here: "injured" is near "killed"."""
        if self._question.answer_type is answer_types.NAME and self._focus:
            before = " ".join(span.string[: span.start()].split()[-2:])
            return bool(_NAMING.search(before)) or self._focus[0].worth_in(before) == 1
        return all(clue.worth_in(_around(span, _NEAR)) >= RELATED for clue in self._focus)

    def _as_name(self, span: re.Match[str], kinds: tuple[str, ...]) -> float:
        """The first of the kinds is the likeliest. A name that the ontology lists is often only background."""
        own = set(terms(span[0]))
        name = next(
            (c for c in self._scorer.query_terms([_around(span, 2)]) if c.kind and own & set(terms(c.said))), None
        )
        if name is None:
            return 0 if is_common(span[0]) or span[0].endswith(_ADJECTIVE_ENDINGS) else _HINT
        listed = known_by_form().get(key(name.said))
        if name.kind == "LOCATION" and listed and key(listed[0].value) != key(name.said) and not name.said.isupper():
            return 0  # "Greek" is no place
        if name.kind not in kinds:
            # The kind of a name of one word is only a guess.
            return _HINT if not listed and len(key(name.said)) == 1 else 0
        return (1 if name.kind == kinds[0] else 0.5) * (
            0.5 if listed and self._question.category not in _LISTED_PLACES else 1
        )

    def _as_member(self, span: re.Match[str], category: TermMatcher) -> float:
        """Of a category, as Delta is of "airline" and a zebra is of "animal"."""
        embeddings = self._scorer.embeddings()
        cosine = (
            float(embeddings.model.vector(span[0].lower()) @ embeddings.model.vector(category.query_term.said))
            if embeddings
            else 0
        )
        if not answer_types.is_name(span):
            return cosine if _MEMBER < cosine < SYNONYM and is_common(span[0]) else 0
        belongs = category.worth_in(_around(span, _BESIDE)) > 0 or cosine > _NAMED_MEMBER
        return float(belongs and all(name.kind != "LOCATION" for name in known_by_form().get(key(span[0]), ())))

    def _as_reason(self, span: re.Match[str]) -> float:
        """What is asked about comes before the reason, or in an earlier sentence."""
        if span["plain"]:
            return 1
        before = span.string[: span.start()]
        return (
            _HINT
            if fmean([clue.worth_in(before) for clue in self._clues] or [0]) >= 0.6
            and len(span.string[span.end() :].split()) > 2
            else 0
        )


def _around(span: re.Match[str], reach: int) -> str:
    before, after = span.string[: span.start()].split(), span.string[span.end() :].split()
    return " ".join([*before[-reach:], span[0], *after[:reach]])
