"""Everything that is worked out ahead of the speech, once for each edition of the news."""

from functools import lru_cache
from itertools import chain

from newsdial.asr.english import English
from newsdial.asr.expectation import Expectation
from newsdial.asr.grammar import Grammar, about, background, prompted_by
from newsdial.asr.judge import Judge, UnguidedJudge
from newsdial.asr.matching import Matcher
from newsdial.asr.phonetics import dictionary
from newsdial.asr.requests import Moment, Requests
from newsdial.asr.soundalikes import SoundAlikes
from newsdial.asr.subjects import Subjects


class Briefing:
    def __init__(self, requests: Requests, subjects: Subjects, english: English, alikes: SoundAlikes) -> None:
        self._english, self._alikes, self._acronyms = english, alikes, subjects.acronyms
        self._sentences = about(requests, subjects) + background(english)
        self._grammar = Grammar(self._sentences, alikes, self._acronyms)
        self._expectation = Expectation(requests, subjects, english)
        self._matcher = Matcher(requests, subjects, english)
        self._grammar_at = lru_cache(maxsize=2)(self._grammar_for)

    def judge(self, moment: Moment) -> Judge:
        return Judge(self._english, self._grammar_at(moment), self._expectation, self._matcher, moment)

    def _grammar_for(self, moment: Moment) -> Grammar:
        """A new grammar is slow at first, so the standing one is kept if it can say all that is on offer."""
        wanted = prompted_by(moment)
        if not moment.letters and self._grammar.vocabulary.issuperset(chain.from_iterable(wanted)):
            return self._grammar
        return Grammar(self._sentences + wanted, self._alikes, self._acronyms)


class UnguidedBriefing:
    def __init__(self, requests: Requests, subjects: Subjects) -> None:
        self._judge = UnguidedJudge(Matcher(requests, subjects, dictionary()))

    def judge(self, moment: Moment) -> UnguidedJudge:
        return self._judge
