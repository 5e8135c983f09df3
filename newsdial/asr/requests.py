"""The shapes that a request takes, and what the dialogue makes likely just now."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from newsdial.asr.ngrams import Words

SUBJECT = "SUBJECT"  # the open class: a name, a topic or part of a title
# A speaker who stops after one of these is thinking what comes next.
HANGING = frozenset({"a", "about", "an", "and", "at", "for", "from", "in", "of", "on", "regarding", "the", "with"})


@dataclass(frozen=True)
class Requests:
    sentences: Mapping[Words, int]  # samples and their counts; a class stands in capitals
    classes: Mapping[str, Mapping[Words, float]]  # the members of each class but SUBJECT, with weights that sum to 1
    function_words: frozenset[str]  # no subject is made of these alone


@dataclass(frozen=True)
class Moment:
    titles: tuple[Words, ...] = ()  # on offer
    answers: Mapping[Words, float] = field(default_factory=dict, hash=False)  # whole replies, and the chance of each
    letters: tuple[str, ...] = ()  # the words to spell with, if a spelling was asked for
