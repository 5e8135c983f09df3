"""Weighs what the decoders heard against what a listener would say about today's news."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from newsdial.asr.english import English
from newsdial.asr.evidence import acoustic, ranked, recognition
from newsdial.asr.expectation import Expectation, Prior
from newsdial.asr.grammar import Grammar
from newsdial.asr.hypotheses import Recognition
from newsdial.asr.matching import Matcher
from newsdial.asr.recogniser import Alternative
from newsdial.asr.requests import Moment

_MATCHED_PATHS = 4  # of each decoder
_NAME_CREDIT = 8.0  # how much likelier today's name is than the words that a general language model put in its place


@dataclass(frozen=True)
class Judge:
    english: English
    grammar: Grammar
    expectation: Expectation
    matcher: Matcher
    moment: Moment

    @property
    def sentences(self) -> tuple[str, ...]:
        return self.grammar.sentences

    def weigh(self, free: Iterable[Alternative], guided: Iterable[Alternative]) -> Recognition:
        """`free` are the paths of the open vocabulary, and `guided` those of the grammar."""
        prior = cache(Prior(self.expectation, self.moment).score)
        free = ranked(acoustic(free, self.english.sentence), prior)
        guided = acoustic(guided, self.grammar.score)
        guided = ranked([*guided, *self.grammar.restored(guided)], prior)
        # A score that was measured is better than one that is estimated.
        measured = {path.texts for path in (*free, *guided)}
        variants = self.matcher.variants([*free[:_MATCHED_PATHS], *guided[:_MATCHED_PATHS]])
        return recognition([*free, *guided, *(path for path in variants if path.texts not in measured)], prior)


@dataclass(frozen=True)
class UnguidedJudge:
    """For a model that takes no grammar. Its own scores stand, and today's names are found by sound alone."""

    matcher: Matcher
    sentences: tuple[str, ...] = ()

    def weigh(self, free: Iterable[Alternative], guided: Iterable[Alternative]) -> Recognition:
        free = list(free)
        heard = {path.texts for path in free[:1]}
        variants = (path for path in self.matcher.variants(free[:_MATCHED_PATHS]) if path.texts not in heard)
        return recognition([*free, *(Alternative(path.words, path.score + _NAME_CREDIT) for path in variants)])
