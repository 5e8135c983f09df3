"""Tells the recogniser what the decoder can understand, what is in the news and where the dialogue stands."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from string import ascii_lowercase

from newsdial.asr.ngrams import Words
from newsdial.asr.requests import SUBJECT, Moment, Requests
from newsdial.asr.subjects import MOST_STORIES, Subjects, forms
from newsdial.names import Name
from newsdial.news.edition.edition import Edition
from newsdial.news.stories import Query
from newsdial.slu.acts import Context
from newsdial.slu.classes import ENTITIES, class_names, word_list
from newsdial.slu.phrasings import read_phrasings
from newsdial.text import words

_SAMPLES = 16_000
# Phrasings are sampled to teach every act, but a few acts are most of what people say.
_EVERYDAY, _EMPHASIS = ("LISTNEWS", "READNEWS", "STOP", "NEXT", "REPEAT", "MORE", "AFFIRM", "NEGATE"), 3
_OPEN = dict.fromkeys((*ENTITIES, "TOPIC", "OUTLET"), SUBJECT)
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ALPHABET = words(
    "alpha bravo charlie delta echo foxtrot golf hotel india juliet kilo lima mike november oscar papa quebec romeo "
    "sierra tango uniform victor whiskey x-ray yankee zulu"
)


class Repertoire:
    """What can be said, whatever the news."""

    def __init__(self, home: Path | None) -> None:
        self._classes = class_names(home)
        self._function_words = word_list("function-words.txt")
        self._sentences: Counter[Words] = Counter()
        for (act, sentence), count in read_phrasings(home).sentences(_SAMPLES).items():
            self._sentences[tuple(_OPEN.get(token, token) for token in sentence)] += count * (
                _EMPHASIS if act in _EVERYDAY else 1
            )

    def requests(self, edition: Edition | None) -> Requests:
        outlets = [Name("MAGAZINE", outlet) for outlet in (edition.outlets if edition else ())]
        closed = {kind: names for kind, names in self._classes.items() if kind not in _OPEN}
        closed["MAGAZINE"] += tuple(outlets)
        classes = {kind: _spoken(forms(names)) for kind, names in closed.items()}
        return Requests(self._sentences, classes, self._function_words)

    def subjects(self, edition: Edition | None) -> Subjects:
        known = [name for kind in ENTITIES for name in self._classes[kind]]
        if edition is None:
            return Subjects.of((), known, (), (), ())
        leads = edition.search(Query(), MOST_STORIES).stories
        stories = [*leads, *(report for story in leads for report in edition.reports(story))][:MOST_STORIES]
        return Subjects.of(
            edition.names, known, [s.title for s in stories], [s.summary for s in stories], self._function_words
        )


def moment(context: Context) -> Moment:
    """One word is too little sound to go on, so the likeliest one-word replies are expected by name."""
    choices = 3 if context.question == "choice" else len(context.titles)
    answers = dict.fromkeys(_NUMBERS[:choices], 0.05) | {"stop": 0.05}
    answers |= dict.fromkeys(("next", "pause", "more", "repeat", "back"), 0.01)
    answers |= dict.fromkeys(("yes", "no"), 0.4 if context.question == "yes_no" else 0.03)
    letters = (*ascii_lowercase, *_ALPHABET) if context.question == "spelling" else ()
    return Moment(tuple(map(words, context.titles)), {(word,): p for word, p in answers.items()}, letters)


def _spoken(members: Mapping[Words, float]) -> dict[Words, float]:
    """Without the forms in figures, which are for typing."""
    return {form: weight for form, weight in members.items() if not form[0][0].isdecimal()}
