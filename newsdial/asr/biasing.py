"""Contextual biasing: the requests, names and headlines that a recogniser is told to expect."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from newsdial.language import word_set
from newsdial.names import Name
from newsdial.text import Words, words

SUBJECT = "SUBJECT"  # the open class: a name, a topic or part of a title
HANGING = word_set("speech.hanging")

# Only the most prominent are listened for, so that ten times the news costs no more.
MOST_NAMES = 1500
MOST_STORIES = 400
_MOST_TOPIC_WORDS = 3000
_FEWEST_NAMES = 500  # thin news does not make each of its names likelier
_LONGEST_NAME = 5  # words
_CAPITALS = re.compile(r"\b[A-Z]{2,5}\b")


@dataclass(frozen=True)
class Requests:
    """The shapes that a request takes."""

    sentences: Mapping[Words, int]  # samples and their counts; a class stands in capitals
    classes: Mapping[str, Mapping[Words, float]]  # the members of each class but SUBJECT, with weights that sum to 1
    function_words: frozenset[str]  # no subject is made of these alone


@dataclass(frozen=True)
class TurnBias:
    """What the dialogue makes likely just now."""

    titles: tuple[Words, ...] = ()  # on offer
    answers: Mapping[Words, float] = field(default_factory=dict, hash=False)  # whole replies, and the chance of each
    letters: tuple[str, ...] = ()  # the words to spell with, if a spelling was asked for


@dataclass(frozen=True)
class Subjects:
    """What a request may be about. Each table's weights sum to 1 at most."""

    names: Mapping[Words, float]  # in today's news, by prominence
    known: Mapping[Words, float]  # in the ontology; listening for them keeps Gambia from becoming today's Zambia
    topics: Mapping[Words, float]  # single words of today's stories
    headlines: Sequence[Words]
    acronyms: frozenset[str]  # words that were written in capitals, and so may be said as letters

    @classmethod
    def of(
        cls,
        names: Sequence[Name],
        known: Sequence[Name],
        headlines: Sequence[str],
        summaries: Sequence[str],
        ignored: Container[str],
    ) -> Self:
        names = names[:MOST_NAMES]
        written = " ".join([*(form for name in (*names, *known) for form in name.forms), *headlines])
        return cls(
            forms(names, _FEWEST_NAMES),
            forms(known),
            _topics(headlines, summaries, ignored),
            tuple(map(words, headlines)),
            frozenset(map(str.lower, _CAPITALS.findall(written.replace(".", "")))),
        )


@dataclass(frozen=True)
class BiasLists:
    """All that a recogniser is told about one edition of the news."""

    requests: Requests
    subjects: Subjects


def forms(names: Iterable[Name], least: float = 0) -> dict[Words, float]:
    """A name in nine stories is asked for more than a name in one, but not nine times as much."""
    weights: dict[Words, float] = defaultdict(float)
    for name in names:
        for form in dict.fromkeys(map(words, name.forms)):
            if 0 < len(form) <= _LONGEST_NAME:
                weights[form] = max(weights[form], max(name.mentions, 1) ** 0.5)
    return _normalised(weights, least)


def _topics(headlines: Sequence[str], summaries: Sequence[str], ignored: Container[str]) -> dict[Words, float]:
    counts: Counter[str] = Counter()
    for text in (*headlines, *headlines, *headlines, *summaries):  # a word in a headline counts for three
        counts.update(
            dict.fromkeys((word.removesuffix("'s") for word in words(text) if len(word) > 2 and word not in ignored), 1)
        )
    return _normalised({(word,): min(count, 12) for word, count in counts.most_common(_MOST_TOPIC_WORDS)})


def _normalised(weights: Mapping[Words, float], least: float = 0) -> dict[Words, float]:
    total = max(sum(weights.values()), least)
    return {phrase: weight / total for phrase, weight in weights.items()}
