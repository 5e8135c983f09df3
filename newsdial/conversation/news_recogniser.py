"""Tells the recogniser what the decoder can understand, what is in the news and where the dialogue stands."""

import gc
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from string import ascii_lowercase
from typing import Self

from newsdial.asr.biasing import MOST_STORIES, SUBJECT, BiasLists, Requests, Subjects, TurnBias, forms
from newsdial.asr.hypotheses import Recognition
from newsdial.asr.recogniser import Recogniser, Stream, recognise
from newsdial.asr.vosk.dual_decoding import VoskRecogniser
from newsdial.errors import explained
from newsdial.language import word_list
from newsdial.names import Name
from newsdial.news.edition import Edition, NewsSnapshot
from newsdial.news.newsroom import Newsroom
from newsdial.news.stories import Query
from newsdial.slu.acts import ActType, Context
from newsdial.slu.lexical_classes import ENTITIES, class_names, words_in_file
from newsdial.slu.model_io import sentences_to_expect
from newsdial.sound import Sound
from newsdial.text import Words, words

# Phrasings are sampled to teach every act, but a few acts are most of what people say.
_EVERYDAY, _EMPHASIS = (
    (
        ActType.LISTNEWS,
        ActType.READNEWS,
        ActType.STOP,
        ActType.NEXT,
        ActType.REPEAT,
        ActType.MORE,
        ActType.AFFIRM,
        ActType.NEGATE,
    ),
    3,
)
_OPEN = dict.fromkeys((*ENTITIES, "TOPIC", "OUTLET"), SUBJECT)
_NUMBERS = word_list("speech.numbers")
_ALPHABET = words(" ".join(word_list("speech.alphabet")))


class Repertoire:
    """What can be said whatever the news. `home` may hold the listener's own phrasings and names."""

    def __init__(self, home: Path | None) -> None:
        self._classes = class_names(home)
        self._function_words = words_in_file("function-words.txt")
        self._sentences: Counter[Words] = Counter()
        for (act, sentence), count in sentences_to_expect(home).items():
            tokens = tuple(_OPEN.get(token, token) for token in sentence)
            self._sentences[tokens] += count * _EMPHASIS if act in _EVERYDAY else count

    def bias_lists(self, edition: Edition) -> BiasLists:
        return BiasLists(self._requests(edition), self._subjects(edition))

    def _requests(self, edition: Edition) -> Requests:
        outlets = [Name("MAGAZINE", outlet) for outlet in edition.outlets]
        closed = {kind: names for kind, names in self._classes.items() if kind not in _OPEN}
        closed["MAGAZINE"] += tuple(outlets)
        classes = {kind: _spoken(forms(names)) for kind, names in closed.items()}
        return Requests(self._sentences, classes, self._function_words)

    def _subjects(self, edition: Edition) -> Subjects:
        known = [name for kind in ENTITIES for name in self._classes[kind]]
        leads = edition.search(Query(), MOST_STORIES).stories
        stories = [*leads, *(report for story in leads for report in edition.reports(story))][:MOST_STORIES]
        return Subjects.of(
            edition.names, known, [s.title for s in stories], [s.summary for s in stories], self._function_words
        )


@dataclass(frozen=True)
class NewsRecogniser:
    """A recogniser in the dialogue's terms, biased to one edition once it has been `adapted`."""

    recogniser: Recogniser
    repertoire: Repertoire
    edition: Edition | None = None

    @classmethod
    def load(cls, model: Path, home: Path | None = None) -> Self:
        return cls(VoskRecogniser(model), Repertoire(home))

    def adapted(self, edition: Edition) -> Self:
        """Slow for a new edition. `self` goes on working meanwhile, on another thread too."""
        if edition is self.edition:
            return self
        return replace(self, recogniser=self.recogniser.biased(self.repertoire.bias_lists(edition)), edition=edition)

    def listen(self, context: Context) -> Stream:
        return self.recogniser.listen(turn_bias(context))

    def spot(self, phrases: Sequence[str]) -> Stream:
        return self.recogniser.spot(phrases)

    def recognise(self, sound: Sound, context: Context) -> Recognition:
        return recognise(self.recogniser, sound, turn_bias(context))

    def verify(self, sound: Sound, phrases: Sequence[str]) -> Recognition:
        """Recognises in full, expecting one of the phrases about half of the time."""
        return recognise(
            self.recogniser, sound, TurnBias(answers=dict.fromkeys(map(words, phrases), 0.5 / len(phrases)))
        )


class NewsLearner:
    """Keeps a recogniser adapted to the newsroom's latest edition. Safe on several threads."""

    def __init__(self, newsroom: Newsroom, recogniser: NewsRecogniser) -> None:
        self._newsroom, self._recogniser = newsroom, recogniser
        self._lock = threading.Lock()

    def latest(self) -> tuple[NewsSnapshot, NewsRecogniser]:
        """Slow if the edition is new. If it cannot be learned, that is told, and the news still comes."""
        with self._lock:
            news = self._newsroom.snapshot
            if self._recogniser.edition not in (None, news.edition):
                gc.collect()  # what was learned from older editions is large, and its caches make cycles
            try:
                self._recogniser = self._recogniser.adapted(news.edition)
            except Exception as error:
                self._newsroom.notices.add(explained(error))
            return news, self._recogniser


def turn_bias(context: Context) -> TurnBias:
    """One word is too little sound to go on, so the likeliest one-word replies are expected by name."""
    choices = 3 if context.question == "choice" else len(context.titles)
    answers = dict.fromkeys(_NUMBERS[:choices], 0.05) | {"stop": 0.05}
    answers |= dict.fromkeys(("next", "pause", "more", "repeat", "back"), 0.01)
    answers |= dict.fromkeys(("yes", "no"), 0.4 if context.question == "yes_no" else 0.03)
    letters = (*ascii_lowercase, *_ALPHABET) if context.question == "spelling" else ()
    return TurnBias(
        tuple(map(words, filter(None, (*context.titles, context.story)))),
        {(word,): p for word, p in answers.items()},
        letters,
    )


def _spoken(members: Mapping[Words, float]) -> dict[Words, float]:
    """Without the forms in figures, which are for typing."""
    return {form: weight for form, weight in members.items() if not form[0][0].isdecimal()}
