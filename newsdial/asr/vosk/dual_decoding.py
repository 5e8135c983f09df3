"""Vosk as a `Recogniser`. Two decoders hear the same sound: one is free, and one is guided by today's news."""

import copy
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Self

from newsdial.asr.biasing import BiasLists, TurnBias
from newsdial.asr.domain_lm import ClassLM, TurnLM
from newsdial.asr.g2p import dictionary
from newsdial.asr.hypotheses import Recognition, ScoredPath
from newsdial.asr.phonetic_match import PhoneticMatcher
from newsdial.asr.recogniser import LONGEST_UTTERANCE
from newsdial.asr.rescoring import Scorer, nbest_of, rescored, with_names_by_sound
from newsdial.asr.vosk.kaldi import KaldiDecoder, VoskModel
from newsdial.asr.vosk.ngram_fst import NgramFst
from newsdial.asr.vosk.runtime_grammar import RuntimeGrammar, SoundAlikes, about, background, prompted_by
from newsdial.sound import SPEECH_RATE, Samples
from newsdial.text import words

_VOSK_LM_WEIGHT = 0.9  # Vosk's own, fixed in its source
_SPOTTED_COPIES = 100  # of each phrase in the grammar, beside a thousand common words

Paths = Sequence[ScoredPath]


class VoskStream:
    """Feeds one utterance to some decoders, and gives their paths, one list each, to `combine`."""

    def __init__(self, decoders: Sequence[KaldiDecoder], combine: Callable[..., Recognition]) -> None:
        self._decoders, self.combine = decoders, combine
        self._samples_left = int(LONGEST_UTTERANCE * SPEECH_RATE)

    def feed(self, samples: Samples) -> None:
        samples = samples[: self._samples_left]
        self._samples_left -= len(samples)
        if len(samples):
            for decoder in self._decoders:
                decoder.feed(samples)

    def finish(self) -> Recognition:
        return self.combine(*self.paths())

    def paths(self) -> list[Paths]:
        finishing = [decoder.finish() for decoder in self._decoders]  # side by side
        return [future.result() for future in finishing]


class Guidance:
    """What is worked out for one edition, ahead of any speech: the guided decoder's grammar, and the rescoring."""

    def __init__(self, lists: BiasLists, english: NgramFst, alikes: SoundAlikes) -> None:
        self._english, self._alikes, self._acronyms = english, alikes, lists.subjects.acronyms
        self._sentences = about(lists.requests, lists.subjects) + background(english)
        self._standing = RuntimeGrammar(self._sentences, alikes, self._acronyms)
        self._lm = ClassLM(lists.requests, lists.subjects, english)
        self.grammar = lru_cache(maxsize=2)(self._grammar)

    def rescore(self, turn: TurnBias, matcher: PhoneticMatcher, free: Paths, guided: Paths) -> Recognition:
        grammar = self.grammar(turn)
        guided = acoustic(guided, grammar.score)
        decoded = [acoustic(free, self._english.sentence), [*guided, *grammar.restored(guided)]]
        return rescored(decoded, cache(TurnLM(self._lm, turn).score), matcher)

    def _grammar(self, turn: TurnBias) -> RuntimeGrammar:
        """A new grammar is slow at first, so the standing one is kept if it can say all that is on offer."""
        wanted = prompted_by(turn)
        if not turn.letters and self._standing.vocabulary.issuperset(chain.from_iterable(wanted)):
            return self._standing
        return RuntimeGrammar(self._sentences + wanted, self._alikes, self._acronyms)


class VoskRecogniser:
    """A `Recogniser`. A model that takes no runtime grammar gets the free decoder alone, and names by their sound."""

    def __init__(self, folder: Path) -> None:
        model = VoskModel(folder)
        self._free, self._guided, self._spotter = (KaldiDecoder(model) for _ in range(3))
        self._free.warm()
        self._english = model.english
        self._alikes = SoundAlikes(model.english) if model.english else None
        self._spotting_grammar = lru_cache(maxsize=1)(self._grammar_of)
        self.guidance: Guidance | None = None
        self._matcher: PhoneticMatcher | None = None

    def biased(self, lists: BiasLists) -> Self:
        biased = copy.copy(self)  # shares the model and the decoders
        biased._matcher = PhoneticMatcher(lists.requests, lists.subjects, self._english or dictionary())
        if self._english and self._alikes:
            biased.guidance = Guidance(lists, self._english, self._alikes)
        return biased

    def listen(self, turn: TurnBias) -> VoskStream:
        self._free.begin()
        if not self._matcher:
            return VoskStream([self._free], nbest_of)
        if not self.guidance:
            return VoskStream([self._free], partial(with_names_by_sound, matcher=self._matcher))
        self._guided.begin(self.guidance.grammar(turn).sentences)
        return VoskStream([self._free, self._guided], partial(self.guidance.rescore, turn, self._matcher))

    def spot(self, phrases: Sequence[str]) -> VoskStream:
        if not (grammar := self._spotting_grammar(tuple(phrases))):
            return self.listen(TurnBias())
        self._spotter.begin(grammar.sentences)
        return VoskStream([self._spotter], lambda paths: nbest_of(grammar.restored(paths)))

    def _grammar_of(self, phrases: tuple[str, ...]) -> RuntimeGrammar | None:
        if not (self._english and self._alikes):
            return None
        sentences = Counter(dict.fromkeys(map(words, phrases), _SPOTTED_COPIES)) + background(self._english)
        return RuntimeGrammar(sentences, self._alikes, frozenset())


def acoustic(paths: Iterable[ScoredPath], lm: Scorer) -> list[ScoredPath]:
    """Vosk gives only a joint score. Taking out the language model that found a path leaves its acoustic score."""
    return [ScoredPath(path.words, path.score - _VOSK_LM_WEIGHT * lm(path.texts)) for path in paths]
